"""Kinds and reasons that hold in any language."""

from dataclasses import replace

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.reasons import Reason, plain_reason, quoted, reason
from lexiboost_inference.correction.spelling import apostrophe_or_spacing, misspelling
from lexiboost_inference.correction.tokens import WordClass

LONGEST_CHOICE = 2
"""Words on either side. More is a rewording."""
LONGEST_QUOTE = 5
"""Words that a reason repeats. The edit itself shows the rest."""
_MEANINGFUL = frozenset({WordClass.CONTENT, WordClass.AUXILIARY, WordClass.OTHER_GRAMMAR})


def repeated_word(change: Change) -> Reason | None:
    is_repeated = not change.new and change.old_words in ([change.previous], [change.following])
    return reason("extra word", "twice", old=quoted(change.removed)) if is_repeated else None


def general_reason(change: Change) -> Reason:
    if found := apostrophe_or_spacing(change) or repeated_word(change):
        return found
    change = _without_elision(change)
    if change.is_reordering or _moves_main_words(change):
        return reason("word order", "general" if len(change.new) <= LONGEST_QUOTE else "long", new=quoted(change.added))
    if max(len(change.old), len(change.new)) > LONGEST_CHOICE:
        return reason("rewording", "long" if change.old and change.new else "more" if change.new else "fewer")
    if found := misspelling(change):
        return found
    classes = change.classes
    if classes == {WordClass.ARTICLE}:
        return plain_reason("article", change)
    if classes - {WordClass.ARTICLE} == {WordClass.PREPOSITION}:
        return plain_reason("preposition", change)
    if not (change.old and change.new):
        return plain_reason("missing word" if change.new else "extra word", change)
    if classes == {WordClass.PRONOUN}:
        return plain_reason("pronoun", change)
    if classes == {WordClass.AUXILIARY} and change.lexicon.language != "en":
        return plain_reason("verb form", change)
    if change.is_inflection:
        return plain_reason("word form", change)
    return plain_reason("word choice" if _is_choice(change) else "rewording", change)


def _is_choice(change: Change) -> bool:
    old, new = ({token.word_class for token in side} for side in (change.removed, change.added))
    if WordClass.CONTENT in old & new:
        return True
    return change.pair is not None and old | new <= _MEANINGFUL and (old == new or WordClass.CONTENT in old | new)


def _moves_main_words(change: Change) -> bool:
    """Whether the order changes, and with it only an article or a preposition: "explain me this", "this to me"."""
    small = (WordClass.ARTICLE, WordClass.PREPOSITION)
    old, new = (
        [token.plain for token in side if token.word_class not in small] for side in (change.removed, change.added)
    )
    return old != new and sorted(old) == sorted(new)


def _without_elision(change: Change) -> Change:
    """In "j'ai" for "je suis", the first word changes only because the second does."""
    if change.pair or not (change.old and change.new):
        return change
    old, new = change.old_words[0], change.new_words[0]
    if old == new or not change.lexicon.rules.elisions or change.lexicon.stem(old) != change.lexicon.stem(new):
        return change
    return replace(change, old=change.old[1:], new=change.new[1:])
