"""From an alignment to mistakes: separate ones stay apart, and what only makes sense together is one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from lexiboost_inference.correction.alignment import Step, align, are_joined, are_related, letters
from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.tokens import Token, WordClass
from lexiboost_lexicon import Lexicon

LONGEST_MOVE = 7
"""Words that a content word may jump. Farther apart, its removal and its addition are two matters."""
LONGEST_GRAMMAR_MOVE = 3
"""The same for pronouns and auxiliaries, which recur in a sentence by chance."""
WELL_KNOWN_RANK = 5000
"""Names up to this rank are vocabulary (Monday, English), and so have a right spelling."""


def changes_between(text: Sequence[Token], rewrite: Sequence[Token], lexicon: Lexicon) -> list[Change]:
    steps = align(text, rewrite)
    changes = [Change(lexicon, text, rewrite, step.old, step.new) for step in steps if not step.is_match]
    changes = merged(_with_moves([change for change in changes if not _is_style(change)]), _belong_together)
    changes = [change for change in changes if not _is_style(change)]
    touched = {token.word for change in changes for token in change.removed}
    changes += [
        change
        for change in _missing_apostrophes(Change(lexicon, text, rewrite, range(0), range(0)), steps)
        if change.removed[0].word not in touched
    ]
    return sorted(changes, key=lambda change: (change.old.start, change.new.start))


def is_reordering(change: Change) -> bool:
    old, new = ([min(token.readings) for token in side] for side in (change.removed, change.added))
    return old != new and Counter(old) == Counter(new)


def is_respacing(change: Change) -> bool:
    fewer, more = sorted((len(change.old), len(change.new)))
    return fewer == 1 and more > 1 and are_joined(change.removed, change.added)


def _missing_apostrophes(blank: Change, steps: Sequence[Step]) -> list[Change]:
    """ "Dont" matches "don't" token by token, so the alignment shows no difference there."""
    matches = [replace(blank, old=step.old, new=step.new) for step in steps if step.is_match]
    words = (list(parts) for _, parts in groupby(matches, lambda match: match.removed[0].word))
    return [
        parts[0].through(parts[1])
        for parts in words
        if len(parts) == 2
        and parts[0].new.stop == parts[1].new.start
        and parts[0].removed[0].lacks_apostrophe
        and not parts[0].added[0].lacks_apostrophe
    ]


def _is_style(change: Change) -> bool:
    removed, added = change.removed, change.added
    if removed and all(token.is_filler for token in removed):
        return True
    if any(token.is_filler for token in added) and not is_reordering(change) and len(added) == 1:
        return True
    if len(removed) == 1 and added and removed[0].is_chat and removed[0].parts == 1:
        return True
    if len(removed) == 1 and len(added) == 1 and (removed[0].has_digit or added[0].has_digit):
        return True
    old, new = " ".join(change.old_words), " ".join(change.new_words)
    if "-" in old + new and old.count("'") == new.count("'") and letters(old) == letters(new):
        return True
    return change.pair is not None and _respells_name(*change.pair, change.lexicon)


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
    return (is_capitalised(old) and not lexicon.is_word(old.plain)) or (is_capitalised(new) and not is_well_known(new))


def merged(changes: Sequence[Change], belong_together: Callable[[Change, Change], bool]) -> list[Change]:
    groups: list[Change] = []
    for change in changes:
        while groups and belong_together(groups[-1], change):
            change = groups.pop().through(change)
        groups.append(change)
    return groups


def _with_moves(changes: Sequence[Change]) -> list[Change]:
    """Joins the removal of a word to its addition nearby, with all that lies between."""
    groups: list[Change] = []
    reach = -1
    for place, change in enumerate(changes):
        if place <= reach:
            groups[-1] = groups[-1].through(change)
        else:
            groups.append(change)
        ahead = range(place + 1, min(len(changes), place + 1 + 2 * LONGEST_MOVE))
        reach = max(reach, next((later for later in ahead if _is_move(change, changes[later])), -1))
    return groups


def _is_move(first: Change, second: Change) -> bool:
    if any(change.pair and are_related(*change.pair) for change in (first, second)):
        return False
    if any(token.opens_sentence for token in first.through(second).removed[1:]):
        return False
    jumped = min(second.old.start - first.old.stop, second.new.start - first.new.stop)
    crossings = ((first.removed, second.added), (second.removed, first.added))
    return any(_has_moved(old, new, jumped) for olds, news in crossings for old in olds for new in news)


def _has_moved(old: Token, new: Token, jumped: int) -> bool:
    if old.word_class in (WordClass.ARTICLE, WordClass.PREPOSITION):
        return old.matches(new) and jumped <= 1
    if old.word_class in (WordClass.PRONOUN, WordClass.AUXILIARY):
        return old.matches(new) and jumped <= LONGEST_GRAMMAR_MOVE
    return (old.matches(new) or not old.lemmas.isdisjoint(new.lemmas)) and jumped <= LONGEST_MOVE


def _belong_together(first: Change, second: Change) -> bool:
    if first.old.stop != second.old.start or first.new.stop != second.new.start:
        return False
    if first.old and second.old and second.removed[0].follows_mark:
        return False
    if first.new and second.new and second.added[0].opens_sentence:
        return False
    if not (first.old or second.old) or not (first.new or second.new):
        return True
    if _stands_alone(first) or _stands_alone(second):
        return False
    # An article is a mistake of its own beside a word that is replaced, but it goes with a preposition.
    return not (first.classes == {WordClass.ARTICLE} and second.pair and second.classes == {WordClass.CONTENT})


def _stands_alone(change: Change) -> bool:
    if change.pair:
        is_swap = change.classes in ({WordClass.PRONOUN}, {WordClass.ARTICLE})
        return is_swap or (are_related(*change.pair) and change.classes != {WordClass.PREPOSITION})
    return is_respacing(change) or is_reordering(change)
