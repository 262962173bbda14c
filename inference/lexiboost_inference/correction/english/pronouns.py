"""Pronouns in the wrong form, left out or said twice."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import groups, is_form_of, listed
from lexiboost_inference.correction.reasons import Reason, plain_reason, reason

_RELATIVES = frozenset({"who", "whom", "which", "that", "what"})


def pronoun(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    verb = syntax.first(syntax.past_adverbs(change.after))
    has_verb = syntax.is_finite(verb) and (syntax.is_verb(verb) or not change.before)
    if change.pair:
        return _replaced(change, old[0], new[0], has_verb)
    if len(old) + len(new) != 1:
        return None
    [word], previous = old or new, change.previous
    if word in listed("subjects") and has_verb:
        if old:
            return reason("extra word", "subject", old=word) if syntax.is_noun(previous) else None
        is_opening = syntax.opens_clause(change.before) or previous in listed("clause_verbs")
        return reason("missing word", "subject", new=word) if is_opening else None
    follows_verb = syntax.is_content(previous) and (
        syntax.is_verb(previous) or is_form_of(previous, "transitive_verbs")
    )
    if new and word in listed("objects") and follows_verb and not syntax.is_content(change.following):
        return reason("missing word", "object", verb=previous, new=word)
    return None


def _replaced(change: Change, old: str, new: str, has_verb: bool) -> Reason | None:
    if {old, new} <= _RELATIVES:
        return reason("pronoun", "who", old=old) if (old, new) == ("which", "who") else plain_reason("pronoun", change)
    person = next((forms for forms in groups("persons") if old in forms and new in forms), None)
    if not person:
        if {old, new} in ({"he", "she"}, {"him", "her"}, {"his", "her"}):
            return reason("pronoun", "female" if new in ("she", "her") else "male", new=new)
        if (old, new) in (("it", "they"), ("it", "them"), ("its", "their")):
            return reason("pronoun", "plural", old=old, new=new)
        return None
    subject, as_object, possessive, alone, _ = person
    if new == subject and new != as_object and has_verb:
        return reason("pronoun", "subject", old=old, new=new)
    if new == possessive and syntax.head_noun(change.after):
        return reason("pronoun", "possessive", old=old, new=new)
    if (
        new == as_object
        and old == subject
        and (syntax.is_preposition(change.previous) or syntax.is_verb(change.previous))
    ):
        return reason("pronoun", "object", word=change.previous, old=old, new=new)
    if new == alone and old == possessive:
        return reason("pronoun", "alone", old=old, new=new)
    return None
