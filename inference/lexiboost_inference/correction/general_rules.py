"""Kinds and reasons that hold in any language."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from lexiboost_inference.correction.alignment import letters, likeness
from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.grouping import is_reordering, is_respacing
from lexiboost_inference.correction.reasons import EditKind, Reason, reason
from lexiboost_inference.correction.tokens import CONTRACTIONS, Token, WordClass
from lexiboost_lexicon.splitting import without_accents

LONGEST_CHOICE = 2
"""Words on either side. More is a rewording."""
LONGEST_QUOTE = 5
"""Words that a reason repeats. The edit itself shows the rest."""
MISSPELT_LIKENESS = 0.5
"""A word that no dictionary has is a misspelling of one that shares this much with it."""


def quoted(tokens: Sequence[Token]) -> str:
    """The tokens in full, with the capitals of names and German nouns."""
    words = (token.plain if token.parts > 1 or token.word.opens_sentence else token.word.text for token in tokens)
    return " ".join(words).replace("' ", "'")


def plain_reason(kind: EditKind, change: Change) -> Reason:
    """Says only what to add, remove or replace."""
    name = "add" if not change.old else "replace" if change.new else "remove"
    return reason(kind, name, old=quoted(change.removed), new=quoted(change.added))


def apostrophe_or_spacing(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    short = CONTRACTIONS.get((new[0], new[1])) if len(new) == 2 else None
    if short and (
        old == new
        or old == [letters(short)]
        or (
            change.removed
            and change.removed[0].lacks_apostrophe
            and all(map(Token.matches, change.removed, change.added))
            and len(old) == 2
        )
    ):
        if new[1] in ("is", "would"):
            # The same letters can stand for "has" and "had".
            return reason("apostrophe", "general", new=short)
        return reason("apostrophe", "short_for", new=short, full="cannot" if short == "can't" else " ".join(new))
    if not (change.pair or is_respacing(change)):
        return None
    before, after = " ".join(token.word.text for token in change.removed if not token.part), quoted(change.added)
    if letters(before.lower()) != letters("".join(new)):
        return None if change.pair else reason("spelling", "other_word", old=before, new=short or after)
    had, has = "'" in change.lexicon.normalise(before), "'" in "".join(new)
    if had or has:
        return reason("apostrophe", "moved" if had and has else "general" if has else "none", new=after)
    return reason("spelling", "one_word" if len(new) == 1 else "apart", new=after)


def general_reason(change: Change) -> Reason:
    if is_reordering(change):
        return reason("word order", "general" if len(change.new) <= LONGEST_QUOTE else "long", new=quoted(change.added))
    if max(len(change.old), len(change.new)) > LONGEST_CHOICE:
        return reason("rewording", "add" if not change.old else "general" if change.new else "remove")
    if change.pair and (found := _same_word(change, *change.pair)):
        return found
    classes = change.classes
    if classes == {WordClass.ARTICLE}:
        return plain_reason("article", change)
    if classes - {WordClass.ARTICLE} == {WordClass.PREPOSITION}:
        return plain_reason("preposition", change)
    if not change.old:
        return plain_reason("missing word", change)
    if not change.new:
        if change.old_words in ([change.previous], [change.following]):
            return reason("extra word", "twice", old=quoted(change.removed))
        return plain_reason("extra word", change)
    if classes == {WordClass.PRONOUN}:
        return plain_reason("pronoun", change)
    if classes == {WordClass.AUXILIARY} and change.lexicon.language != "en":
        return plain_reason("verb form", change)
    has_content = [any(t.word_class is WordClass.CONTENT for t in side) for side in (change.removed, change.added)]
    if all(has_content) or (change.pair and (len(classes) == 1 or any(has_content))):
        return plain_reason("word choice", change)
    return reason("rewording", "general")


def _same_word(change: Change, old: Token, new: Token) -> Reason | None:
    lexicon, right = change.lexicon, quoted(change.added)
    if without_accents(old.plain) == without_accents(new.plain):
        return reason("spelling", "accent", new=right)
    if old.word_class is new.word_class is not WordClass.CONTENT:
        return None
    if not old.lemmas.isdisjoint(new.lemmas):
        return plain_reason("word form", change)
    if not lexicon.rank(old.plain) and not lexicon.is_name(old.plain):
        is_alike = likeness(old.plain, new.plain) >= MISSPELT_LIKENESS or OSA.distance(old.plain, new.plain) == 1
        return reason("spelling", "general", new=right) if is_alike else None
    return None
