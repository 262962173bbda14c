"""Changes that leave the word the same: its letters, accents, spaces and apostrophes."""

from rapidfuzz.distance import OSA

from lexiboost_inference.correction.alignment import letters, likeness
from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.reasons import Reason, quoted, reason
from lexiboost_inference.correction.tokens import CONTRACTIONS, WordClass
from lexiboost_lexicon.splitting import without_accents

MISSPELT_LIKENESS = 0.5
"""A word that no dictionary has is a misspelling of one that shares this much with it."""
MOST_SLIPS = 2
"""With more wrong letters, the learner may have meant another word."""
RARE_ZIPF = 3.5
"""Dictionaries hold many a slip (ther, posses) as a word, but as one rarer than three in a million."""
FAR_COMMONER = 1.5
"""On the Zipf scale: about 30 times as frequent."""


def apostrophe_or_spacing(change: Change) -> Reason | None:
    if not (change.old and change.new) or change.removed[0].part or not change.removed[-1].is_last_part:
        return None
    new = change.new_words
    written = change.lexicon.normalise(" ".join(token.word.text for token in change.removed if not token.part))
    short = CONTRACTIONS.get((new[0], new[1]), "") if len(new) == 2 else ""
    if short and written != short and letters(written) == letters(short):
        return _contraction(change, short)
    if change.is_respacing and letters(written) != letters("".join(new)):
        return reason("spelling", "other_word", old=written, new=short or quoted(change.added))
    if letters(written) != letters("".join(new)):
        return None
    had, has = "'" in written, "'" in "".join(new)
    if (written, new) == ("it's", ["its"]):
        return reason("apostrophe", "its")
    if had or has:
        return reason("apostrophe", "moved" if had and has else "general" if has else "none", new=quoted(change.added))
    if len(change.old) == len(new):
        return None
    return reason("spelling", "one_word" if len(new) == 1 else "apart", new=quoted(change.added))


def misspelling(change: Change) -> Reason | None:
    if len(change.old) != 1 or len({token.word for token in change.added}) != 1:
        return None
    lexicon, old, right = change.lexicon, change.old_words[0], quoted(change.added)
    new = lexicon.normalise(right)
    if without_accents(old) == without_accents(new):
        return reason("spelling", "accent", new=right)
    if (
        lexicon.rules.elisions.get(new)
        and change.removed[0].word_class is change.added[0].word_class
        and old[:-1] == new[:-1]
    ):
        return reason("spelling", "elision", old=old, new=right)
    if change.pair and (change.is_inflection or _are_one_class(change)):
        return None
    slips = OSA.distance(old, new)
    is_alike = slips == 1 or likeness(old, new) >= MISSPELT_LIKENESS
    is_rare = lexicon.zipf(old) < min(RARE_ZIPF, lexicon.zipf(new) - FAR_COMMONER)
    if is_alike and (not lexicon.rank(old) or (is_rare and slips <= MOST_SLIPS) or not lexicon.zipf(old)):
        return reason("spelling", "general" if slips <= MOST_SLIPS else "replace", old=old, new=right)
    # Letters that are swapped or doubled make another real word by chance: form, from; fell, feel.
    if slips == 1 and set(old) == set(new):
        return reason("spelling", "other_word", old=old, new=right)
    return None


def _are_one_class(change: Change) -> bool:
    return len(change.classes) == 1 and WordClass.CONTENT not in change.classes


def _contraction(change: Change, short: str) -> Reason:
    full = "cannot" if short == "can't" else " ".join(change.new_words)
    # 's and 'd also stand for "has" and "had", and only a participle after them could show it.
    could_be_perfect = change.following in ("been", "got", "had") or any(
        word.endswith(("ed", "en", "ne")) or (change.lexicon.lemma(word) != word and not word.endswith(("ing", "s")))
        for word in change.after[:2]
    )
    if short.endswith("'d") or (change.new_words[1] == "is" and could_be_perfect):
        return reason("apostrophe", "general", new=short)
    return reason("apostrophe", "short_for", new=short, full=full)
