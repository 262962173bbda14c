"""The "to" before a verb: missing, needless, or in the place of -ing."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import (
    are_one_verb,
    is_form_of,
    listed,
    tags,
    takes_preposition,
    usual_part,
)
from lexiboost_inference.correction.reasons import Reason, reason


def infinitive(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    if old == ["to"] and not new:
        return _needless_to(change)
    if old[:1] == ["that"] and "to" in new and is_form_of(change.previous, "verbs_before_to"):
        return reason("verb form", "to_not_that", word=change.previous)
    if new == ["to"] and old in ([], ["for"]):
        return _with_to(change, change.following) if _is_base_form_next(change) else None
    is_one_verb = old and new and are_one_verb(old[-1], new[-1])
    if not is_one_verb or not all(map(syntax.is_preposition, (*old[:-1], *new[:-1]))):
        return None
    if new[:-1] == ["to"] and "VB" in tags(new[-1]):
        return _with_to(change, new[-1])
    if old[:-1] != ["to"]:
        return None
    if len(new) > 1:
        return reason("verb form", "words", new=" ".join(new))
    if "VBG" not in tags(new[0]):
        word = syntax.governor(change.before)
        return reason("verb form", "base_after", word=word, new=new[0]) if word in listed("modals") else None
    if syntax.is_preposition(change.previous) or is_form_of(change.previous, "verbs_before_ing"):
        return reason("verb form", "ing_after", word=change.previous)
    return reason("verb form", "ing", new=new[0])


def _is_base_form_next(change: Change) -> bool:
    """And not a noun, as in "go to work"."""
    word, previous = change.following, change.previous
    if "VB" not in tags(word):
        return False
    if is_form_of(previous, "verbs_before_to", "verbs_before_either") or previous in listed("question_words", "modals"):
        return True
    is_after_adjective = usual_part(previous) == "ADJ" and not takes_preposition(previous, "to")
    return is_after_adjective or (syntax.is_verb(word) and word not in listed("bare_nouns"))


def _with_to(change: Change, verb: str) -> Reason:
    if is_form_of(change.previous, "verbs_before_to"):
        return reason("verb form", "to_after", word=change.previous)
    return reason("verb form", "to", new=f"to {verb}")


def _needless_to(change: Change) -> Reason | None:
    if "VB" not in tags(change.following):
        return None
    if (word := syntax.governor(change.before)) in listed("modals"):
        return reason("verb form", "no_to_after", word=word)
    lead = next((word for word in change.before[1:3] if is_form_of(word, "verbs_before_base")), None)
    if lead and not syntax.is_verb(change.previous):
        return reason("verb form", "no_to_after_object", word=lead)
    return reason("verb form", "no_to") if _is_base_form_next(change) else None
