"""A, an and the."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import is_plural, listed, tags
from lexiboost_inference.correction.reasons import Reason, plain_reason, quoted, reason
from lexiboost_inference.correction.tokens import WordClass

_INDEFINITE = (["a"], ["an"])
_DEFINING = ("of", "that", "which", "who")
"""Words that open a phrase which says which one is meant."""


def article(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    if not change.after:
        return None
    noun = syntax.head_noun(change.after)
    if old in _INDEFINITE and new in _INDEFINITE:
        return reason("article", "vowel_sound" if new == ["an"] else "consonant_sound")
    if old in _INDEFINITE and new in ([], ["some"]) and noun:
        if noun in listed("uncountable"):
            return reason("article", "uncountable", noun=noun, old=old[0])
        if is_plural(noun):
            return reason("article", "plural", old=old[0])
        if noun in listed("mass_nouns"):
            return reason("article", "not_counted", noun=noun, old=old[0])
    if new in _INDEFINITE and old in ([], ["one"]):
        if change.following in listed("amounts") and (change.following != "little" or not noun):
            return reason("article", "phrase", phrase=f"a {change.following}")
        return reason("article", "singular", noun=noun, new=new[0]) if noun and not is_plural(noun) else None
    if new == ["the"] and (not old or old in _INDEFINITE):
        return _definite(change, noun)
    if old == ["the"] and not new:
        return _not_definite(change, noun)
    words = {*old, *new}
    is_for_determiner = WordClass.ARTICLE in change.classes and words <= listed("determiners", "singular_quantifiers")
    return plain_reason("article", change) if change.pair and is_for_determiner else None


def _next_word(change: Change) -> str:
    return quoted(change.rewrite[change.new.stop : change.new.stop + 1])


def _definite(change: Change, noun: str | None) -> Reason | None:
    word = change.following
    if "JJS" in tags(word) or (word == "most" and "JJ" in tags(syntax.first(change.after[1:]))):
        return reason("article", "superlative", word=word)
    if word in listed("day_parts") and change.previous == "in":
        return reason("article", "phrase", phrase=f"in the {word}")
    is_head = word == noun or not syntax.is_content(syntax.first(change.after[1:]))
    if word in ("same", "first", "only") or (word in listed("with_the", "instruments") and is_head):
        return reason("article", "phrase_here", phrase=f"the {_next_word(change)}")
    if noun and not change.old:
        if _word_after(noun, change) in _DEFINING:
            return reason("article", "defined", noun=noun)
        # In "go to the cinema" and "all the time", no particular one is meant.
        is_particular = change.previous not in ("to", "all") and noun not in listed("mass_nouns", "generic_nouns")
        return reason("article", "known" if is_particular and not is_plural(noun) else "the_before", noun=noun)
    return None


def _word_after(noun: str, change: Change) -> str:
    return syntax.first(change.after[change.after.index(noun) + 1 :])


def _not_definite(change: Change, noun: str | None) -> Reason | None:
    word, token = change.following, change.rewrite[change.new.stop]
    if word in listed("possessives"):
        return reason("article", "none_before", word=word)
    if change.previous == "by" and word in listed("vehicles"):
        return reason("article", "phrase", phrase=f"by {word}")
    if word == noun and word in listed("games"):
        return reason("article", "games")
    if (token.word.text.istitle() and change.lexicon.is_name(word)) or word in ("next", "last", "most"):
        return reason("article", "none_before_here", word=_next_word(change))
    if word == noun and word in listed("bare_nouns") and change.previous:
        return reason("article", "none_before_here", word=word)
    if not noun:
        return None
    later = _word_after(noun, change)
    is_defined = syntax.is_preposition(later) or later in _DEFINING
    is_general = (is_plural(noun) and noun not in ("others", "ones")) or noun in listed("uncountable", "mass_nouns")
    if is_general and not is_defined and not syntax.is_number(word) and change.previous not in ("all", "both"):
        return reason("article", "in_general", noun=noun)
    return reason("article", "none_before_here", word=_next_word(change))
