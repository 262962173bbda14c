"""From an alignment to mistakes: separate ones stay apart, and what only makes sense together is one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from lexiboost_inference.correction.alignment import Step, align, are_related
from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.style import is_style
from lexiboost_inference.correction.tokens import Token, WordClass
from lexiboost_lexicon import Lexicon

LONGEST_MOVE = 7
"""Words that a content word may jump. Farther apart, its removal and its addition are two matters."""
LONGEST_GRAMMAR_MOVE = 3
"""The same for pronouns and auxiliaries, which recur in a sentence by chance."""
MOST_ENCLOSED = 2
"""Other changes that may lie between two that belong together, as "better" does in "(a) better jobs"."""


def changes_between(text: Sequence[Token], rewrite: Sequence[Token], lexicon: Lexicon) -> list[Change]:
    steps = align(text, rewrite)
    changes = [Change(lexicon, text, rewrite, step.old, step.new) for step in steps if not step.is_match]
    changes = merged(_with_moves([change for change in changes if not is_style(change)]), _belong_together)
    changes = [change for change in changes if not is_style(change)]
    touched = {token.word for change in changes for token in change.removed}
    changes += [
        change
        for change in _missing_apostrophes(Change(lexicon, text, rewrite, range(0), range(0)), steps)
        if change.removed[0].word not in touched
    ]
    return sorted(changes, key=lambda change: (change.old.start, change.new.start))


def _missing_apostrophes(blank: Change, steps: Sequence[Step]) -> list[Change]:
    """The alignment shows no difference between "dont" and "don't", whose tokens match."""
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


def merged(changes: Sequence[Change], belong_together: Callable[[Change, Change], bool]) -> list[Change]:
    groups: list[Change] = []
    for change in changes:
        while places := [
            place for place in range(len(groups))[-1 - MOST_ENCLOSED :] if belong_together(groups[place], change)
        ]:
            change = groups[places[0]].through(change)
            del groups[places[0] :]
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
    if first.pair and second.pair and (jumped > 1 or WordClass.PREPOSITION in first.classes):
        # In "did a mistake and made my homework", two words are replaced and none moves.
        return False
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
    if _is_elision(first):
        return True
    if _stands_alone(first) or _stands_alone(second):
        return False
    # An article or a subject is a mistake of its own before a content word, but an article goes with a preposition.
    is_small = first.classes in ({WordClass.ARTICLE}, {WordClass.PRONOUN})
    return not (is_small and second.pair and second.classes == {WordClass.CONTENT})


def _is_elision(change: Change) -> bool:
    """Whether it is "je" for "j'" or the like, which depends on the next word."""
    return not change.lexicon.rules.elisions.keys().isdisjoint((*change.old_words[-1:], *change.new_words[-1:]))


def _stands_alone(change: Change) -> bool:
    if not change.pair:
        return change.is_respacing or change.is_reordering
    if change.classes in ({WordClass.PRONOUN}, {WordClass.ARTICLE}):
        return True
    if change.classes <= {WordClass.PREPOSITION, WordClass.ARTICLE}:
        return False
    # Common short words such as "got" and "not" look alike by chance.
    is_chance = len(change.classes) > 1 and len(change.old_words[0]) == len(change.new_words[0])
    return change.is_inflection or (
        are_related(*change.pair) and not (is_chance and change.lexicon.rank(change.old_words[0]))
    )
