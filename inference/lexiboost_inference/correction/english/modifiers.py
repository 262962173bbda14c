"""Comparison, and one word of a family for another: quick and quickly, bored and boring."""

from rapidfuzz.distance import Prefix

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import lemmas, listed, misformed_lemma, shared_lemma, tags, usual_part
from lexiboost_inference.correction.reasons import Reason, reason

SHORTEST_STEM = 3
"""Letters that two words of one family start with, as in "sad" and "sadness"."""
_DEGREES = {"more": frozenset({"JJR", "RBR"}), "most": frozenset({"JJS", "RBS"})}
_ADVERB_ENDINGS = {"": "ly", "y": "ily", "le": "ly", "ll": "lly", "ue": "uly", "ic": "ically"}
_PART_NAMES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


def degree_of(word: str) -> str | None:
    """What its ending stands for: "more" in a comparative, and "most" in a superlative."""
    return next((degree for degree, marks in _DEGREES.items() if marks & tags(word) and word not in _DEGREES), None)


def adjective_of(old: str, new: str) -> str | None:
    """The adjective or adverb of which both are degrees."""
    return (
        shared_lemma(old, new, "ADJ") or shared_lemma(old, new, "ADV") or misformed_lemma(old, new, "ADJ", "er", "est")
    )


def comparison(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    follows_comparative = any(degree_of(word) == "more" or word in ("more", "less") for word in change.before)
    if change.pair and new == ["than"] and follows_comparative:
        return reason("comparison", "than", old=old[0])
    if change.pair and {*old, *new} == set(_DEGREES):
        return reason("comparison", "general", new=new[0])
    if change.pair and old == ["very"] and new == ["much"] and degree_of(change.following) == "more":
        return reason("comparison", "much", word=change.following)
    if not (old and new) or any(word not in (*_DEGREES, "the") for word in (*old[:-1], *new[:-1])):
        return None
    lemma, degree = adjective_of(old[-1], new[-1]), degree_of(new[-1])
    if not lemma:
        return None
    if degree and old == [degree, *new]:
        return reason("comparison", "twice", new=new[-1], degree=degree, lemma=lemma)
    if degree and old[-2:] == [degree, lemma]:
        return reason("comparison", "ending", new=new[-1], old=" ".join(old[-2:]))
    if degree and not tags(old[-1]):
        return reason("comparison", "ending", new=new[-1], old=old[-1])
    if degree == "more" and "than" in change.after:
        return reason("comparison", "before_than", new=new[-1])
    if degree or degree_of(old[-1]) or (len(new) > 1 and new[-2] in _DEGREES):
        return reason("comparison", "general" if degree or len(new) > 1 else "plain", new=" ".join(new))
    return None


def feeling(change: Change) -> Reason | None:
    if not change.pair:
        return None
    [old], [new] = change.old_words, change.new_words
    if shared_lemma(old, new, "VERB") not in listed("feelings"):
        return None
    if old.endswith("ing") and new.endswith("ed") and not syntax.subject_pronoun(change.before):
        return reason("word form", "feeling", old=old, new=new)
    if (
        old.endswith("ed")
        and new.endswith("ing")
        and syntax.governor(change.before) in listed("be", "degree_words", "determiners")
    ):
        return reason("word form", "cause", old=old, new=new)
    return None


def word_form(change: Change) -> Reason | None:
    if not change.pair or not all(map(syntax.is_content, (*change.old_words, *change.new_words))):
        return None
    [old], [new] = change.old_words, change.new_words
    if _is_adverb_of(new, old):
        return reason("word form", "part", part="adverb", old=old, new=new)
    if _is_adverb_of(old, new):
        is_adjective = not lemmas(new, "ADV") or syntax.governor(change.before) in listed("be", "determiners")
        return reason("word form", "part" if is_adjective else "instead", part="adjective", old=old, new=new)
    stem = Prefix.similarity(old, new)
    endings = {old[stem:], new[stem:]} - {""}
    if stem < SHORTEST_STEM or not endings <= listed("suffixes") or not (tags(old) and tags(new)):
        return None
    part = usual_part(new)
    is_participle = part == "VERB" and not tags(new).isdisjoint({"VBG", "VBN"})
    if part in _PART_NAMES and not lemmas(old, part) and not is_participle:
        return reason("word form", "part", part=_PART_NAMES[part], old=old, new=new)
    # Two nouns may only look alike, as "plan" and "plant" do.
    is_other_part = usual_part(old) != part or not part
    return reason("word form", "instead", old=old, new=new) if is_other_part else None


def _is_adverb_of(adverb: str, adjective: str) -> bool:
    spellings = {adjective.removesuffix(old) + new for old, new in _ADVERB_ENDINGS.items() if adjective.endswith(old)}
    is_regular = adverb in spellings and "JJ" in tags(adjective) and "JJ" not in tags(adverb)
    return is_regular or (adverb, adjective) == ("well", "good")
