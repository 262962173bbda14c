"""Differences that are no mistake: chat words, digits, hyphens and names."""

from lexiboost_inference.correction.alignment import letters
from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.tokens import Token, WordClass
from lexiboost_lexicon import Lexicon

WELL_KNOWN_RANK = 5000
"""Names up to this rank are vocabulary (Monday, English), and so have a right spelling."""


def is_style(change: Change) -> bool:
    """Whether a change can be left out, whatever is changed beside it."""
    if (side := change.removed or change.added) and all(token.is_filler for token in side):
        return True
    old, new = " ".join(change.old_words), " ".join(change.new_words)
    if "-" in old + new and old.count("'") == new.count("'") and letters(old) == letters(new):
        return True
    if not change.pair:
        return False
    return any(token.has_digit for token in change.pair) or _respells_name(*change.pair, change.lexicon)


def restyles(change: Change) -> bool:
    """Whether a whole change takes away a chat word or a number in digits, or puts words inside "gotta"."""
    if _continues_number(change) or _follows_than(change):
        return True
    if not change.old:
        following = change.text[change.old.start : change.old.start + 1]
        return any(token.is_chat and token.part for token in following)
    if change.new and all(token.has_digit for token in change.removed):
        return not any(map(change.removed[0].matches, change.added))

    def is_kept(token: Token) -> bool:
        # "He wanna" does need "wants".
        return any(token.matches(new) or (token.parts > 1 and token.lemmas & new.lemmas) for new in change.added)

    return any(token.is_chat and not token.is_filler and not is_kept(token) for token in change.removed)


def _follows_than(change: Change) -> bool:
    """Whether it makes "taller than me" into "taller than I am". Both are right."""
    before = [token.plain for token in change.text[max(change.old.start - 2, 0) : change.old.stop]]
    is_last = change.old.stop == len(change.text)
    return is_last and before[-2:-1] == ["than"] and before[-1] in ("me", "him", "her", "us", "them")


def _continues_number(change: Change) -> bool:
    """Whether it is the rest of a long number in words, whose first or last word stands for the digits."""
    if change.old and change.new:
        return False
    words, other, place = (
        (change.added, change.text, change.old.start)
        if change.new
        else (change.removed, change.rewrite, change.new.start)
    )
    is_number = any(token.is_number for token in words) and all(
        token.is_number or token.word_class is not WordClass.CONTENT for token in words
    )
    return is_number and any(token.has_digit for token in other[max(0, place - 1) : place + 1])


def _respells_name(old: Token, new: Token, lexicon: Lexicon) -> bool:
    def is_well_known(token: Token) -> bool:
        return (lexicon.rank(token.plain) or WELL_KNOWN_RANK) < WELL_KNOWN_RANK

    def is_capitalised(token: Token) -> bool:
        return token.word.text[0].isupper() and not token.word.opens_sentence

    if is_well_known(old) or letters(old.plain).removesuffix("s") == letters(new.plain).removesuffix("s"):
        return False
    if lexicon.is_name(new.plain):
        return not is_well_known(new)
    if lexicon.rules.capitalises_nouns:
        return not lexicon.is_word(new.plain)
    if is_capitalised(new):
        return not is_well_known(new)
    return is_capitalised(old) and not lexicon.is_word(old.plain)
