"""Singular and plural."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import is_plural, lemmas, listed, misformed_lemma, shared_lemma, tags
from lexiboost_inference.correction.reasons import Reason, reason

_NUMBERED_WORDS = ({"this", "these"}, {"that", "those"})


def are_one_noun(old: str, new: str) -> bool:
    if {old, new} in ({"person", "people"}, {"persons", "people"}):
        return True
    return old != new and syntax.is_content(new) and bool(shared_lemma(old, new, "NOUN"))


def number(change: Change) -> Reason | None:
    if not change.pair:
        return _of_phrase(change)
    [old], [new] = change.old_words, change.new_words
    if {old, new} in _NUMBERED_WORDS:
        return reason("number", "for_plural" if new in ("these", "those") else "for_singular", old=old, new=new)
    is_extra_s = old in (new + "s", new + "es")
    if is_extra_s and new in listed("uncountable"):
        return reason("number", "no_plural", new=new)
    if is_extra_s and is_plural(new):
        return reason("number", "already_plural", new=new)
    if is_extra_s and syntax.is_number(change.previous) and new in listed("big_numbers"):
        return reason("number", "after_number", new=new)
    if (
        is_extra_s
        and "JJ" in tags(new)
        and "NN" in tags(change.following) | {t[:2] for t in tags(change.following)}
        and syntax.is_content(change.following)
    ):
        return reason("number", "before_noun", new=new)
    if (lemma := misformed_lemma(old, new, "NOUN", "s", "es")) and lemma != new and is_plural(new):
        return (
            reason("number", "plural_of", lemma=lemma, new=new) if syntax.noun_or_verb(new, change) == "NOUN" else None
        )
    if not are_one_noun(old, new) or (is_plural(old) == is_plural(new) and old != "persons"):
        return None
    if shared_lemma(old, new, "VERB") and (role := syntax.noun_or_verb(new, change)) != "NOUN":
        return None if role == "VERB" else reason("word form", "no_s" if is_extra_s else "replace", new=new)
    return _plural(change, old, new) if is_plural(new) else _singular(change, new)


def _plural(change: Change, old: str, new: str) -> Reason:
    before = change.before
    quantifier = change.previous
    if quantifier not in listed("plural_quantifiers"):
        quantifier = syntax.first(syntax.past_adjectives(before))
    if is_plural(old):
        return reason("number", "plural_of", lemma=lemmas(old, "NOUN")[0], new=new)
    if quantifier in listed("plural_quantifiers") or (
        (syntax.is_number(quantifier) and quantifier not in ("1", "one") and len(quantifier) != 4)
        or quantifier in ("four", "five", "nine")
    ):
        return reason("number", "plural_after", word=quantifier, new=new)
    if "of" in before[:5] and before[before.index("of") :][:2] == ["of", "one"]:
        between = before[: before.index("of")]
        if all(word in listed("determiners", "degree_words") or syntax.is_content(word) for word in between):
            return reason("number", "plural_after", word="one of", new=new)
    return reason("number", "plural", new=new)


def _singular(change: Change, new: str) -> Reason:
    if syntax.is_noun(change.following) and change.following not in listed("times"):
        return reason("number", "singular", new=new)
    quantifier = syntax.first(syntax.past_adjectives(change.before))
    if quantifier in listed("singular_quantifiers"):
        return reason("number", "singular_after", word=quantifier, new=new)
    return reason("number", "not_counted" if new in listed("mass_nouns") else "singular", new=new)


def _of_phrase(change: Change) -> Reason | None:
    """A noun that changes its number with its determiner or its verb: "a cars", "this thing is"."""
    numbered = listed("singular_quantifiers", "be") | {"the", "some", "that", "these", "those", "has", "have"}
    old, new = ([word for word in words if word not in numbered] for words in (change.old_words, change.new_words))
    if len(old) != len(new):
        return None
    differing = [(one, other) for one, other in zip(old, new, strict=True) if one != other]
    if (
        len(differing) != 1
        or not are_one_noun(*differing[0])
        or is_plural(differing[0][0]) == is_plural(differing[0][1])
    ):
        return None
    if (
        any(word in listed("be", "have") for word in (*change.old_words[:1], *change.new_words[:1]))
        and change.previous != "there"
    ):
        return None
    return reason("number", "plural" if is_plural(differing[0][1]) else "singular", new=" ".join(change.new_words))
