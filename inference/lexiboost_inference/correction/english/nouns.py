"""Singular and plural."""

import re
from itertools import takewhile

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import (
    can_be_noun,
    differ_in_number,
    is_plural,
    lemmas,
    listed,
    misformed_lemma,
    shared_lemma,
    tags,
)
from lexiboost_inference.correction.reasons import Reason, quoted, reason

_DEMONSTRATIVES = ({"this", "these"}, {"that", "those"})
_NO_COUNT = re.compile(r"one|1|\d{4}")
"""Numbers that ask for no plural. Four digits are mostly a year."""


def possessive(change: Change) -> Reason | None:
    if not change.pair or not syntax.head_noun(change.after):
        return None
    [old], [new] = change.old_words, change.new_words
    is_possessive = new in (old + "'s", old.removesuffix("s") + "'s")
    return reason("apostrophe", "possessive", new=quoted(change.added)) if is_possessive else None


def number(change: Change) -> Reason | None:
    if not change.pair:
        return _of_phrase(change)
    [old], [new] = change.old_words, change.new_words
    if {old, new} in _DEMONSTRATIVES:
        return reason("number", "for_plural" if new in ("these", "those") else "for_singular", old=old, new=new)
    role = syntax.noun_or_verb(new, change) if shared_lemma(old, new, "VERB") else "NOUN"
    if role == "VERB":
        return None
    has_needless_s = old in (new + "s", new + "es")
    if has_needless_s and (found := _needless_s(change, new, is_noun=role == "NOUN")):
        return found
    lemma = misformed_lemma(old, new, "NOUN", "s", "es") or ("person" if (old, new) == ("persons", "people") else None)
    if lemma and is_plural(new) and syntax.noun_or_verb(new, change) == "NOUN":
        return reason("number", "plural_of", lemma=lemma, new=new)
    if not differ_in_number(old, new):
        return None
    if role != "NOUN":
        return reason("word form", "no_s" if has_needless_s else "replace", new=new)
    return _plural(change, new) if is_plural(new) else _singular(change, new)


def _needless_s(change: Change, new: str, *, is_noun: bool) -> Reason | None:
    if new in listed("uncountable"):
        return reason("number", "no_plural", new=new)
    if is_plural(new):
        return reason("number", "already_plural", new=new)
    if new in listed("same_plural") and syntax.is_number(change.previous):
        return reason("number", "plural_of", lemma=new, new=new)
    if new in listed("big_numbers") and syntax.is_number(change.previous):
        return reason("number", "after_number", new=new)
    if not is_noun or "JJ" not in tags(new) or change.old_words[0] in listed("uncountable"):
        return None
    if syntax.is_content(change.following) and can_be_noun(change.following):
        return reason("number", "before_noun", new=new)
    return None if lemmas(new, "NOUN") else reason("number", "adjective")


def _plural(change: Change, new: str) -> Reason:
    word = change.previous
    if word not in listed("plural_quantifiers"):
        word = syntax.first(syntax.past_adjectives(change.before))
    if word in listed("plural_quantifiers") or (syntax.is_number(word) and not _NO_COUNT.fullmatch(word)):
        return reason("number", "plural_after", word=word, new=new)
    phrase = list(
        takewhile(lambda word: word in listed("determiners", "degree_words") or syntax.is_content(word), change.before)
    )
    if change.before[len(phrase) :][:2] == ["of", "one"]:
        return reason("number", "plural_after", word="one of", new=new)
    if change.before[:3] == ["of", "lot", "a"]:
        return reason("number", "plural_after_here", word="a lot of", new=new)
    return reason("number", "plural", new=new)


def _singular(change: Change, new: str) -> Reason:
    if syntax.is_noun(change.following) and change.following not in listed("times"):
        return reason("number", "singular", new=new)
    word = syntax.first(syntax.past_adjectives(change.before))
    if word in listed("singular_quantifiers"):
        return reason("number", "singular_after", word=word, new=new)
    return reason("number", "not_counted" if new in listed("mass_nouns") else "singular", new=new)


def _of_phrase(change: Change) -> Reason | None:
    """A noun that changes its number with its determiner or its verb: "a car", "this thing is"."""
    if syntax.is_auxiliary(syntax.first(change.old_words)) and change.previous != "there":
        return None
    numbered = listed("singular_quantifiers", "finite_be") | {"the", "some", "that", "these", "those", "has", "have"}
    old, new = ([word for word in words if word not in numbered] for words in (change.old_words, change.new_words))
    differing = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
    if len(old) != len(new) or not differing or not differ_in_number(*differing[0]):
        return None
    if not all(shared_lemma(*pair, "VERB") for pair in differing[1:]):
        return None
    return reason("number", "plural" if is_plural(differing[0][1]) else "singular", new=" ".join(change.new_words))
