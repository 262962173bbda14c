"""Which of the learner's words became which of the rewrite's: an edit distance with linguistic costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product

from rapidfuzz.distance import OSA

from lexiboost_inference.correction.tokens import CONTRACTIONS, Token, WordClass
from lexiboost_lexicon.splitting import without_accents

ANCHOR_WORDS = 3
"""So many equal words in a row are no accident. Only what lies between such runs is searched."""
MOST_JOINED = 3
"""Tokens that one written word can stand for: "never the less", "forty five thousand"."""
SAME_SPELLING = 0.6
"""Two spellings that share this much may be one word with a slip in it."""
_GAP_COST = 1.0
"""Of a word that is added or removed. The other costs are measured against it."""
_RELATED_COST = 0.6
"""Of another form or spelling of a word. With the letters' share it stays well under any unrelated pair."""
_SAME_CLASS_COST = 1.1
"""Above one gap, so that two swapped words are a move and not two replacements."""
_UNRELATED_COST = 1.55
"""With the letters' share it stays under two gaps, so a word in another's place is a replacement."""
_LETTERS_COST = 0.4
"""Of having no letter in common. It decides between pairings of one sort."""
_JOIN_COST = 0.3
"""Under a gap, so that "every day" for "everyday" beats any other reading."""
_SOUND_ALIKES = {"you're": "your", "they're": "their there", "who's": "whose", "there's": "theirs"}


@dataclass(frozen=True, slots=True)
class Step:
    """Tokens of the text, and those of the rewrite that take their place."""

    old: range
    new: range
    is_match: bool = False


def align(old: Sequence[Token], new: Sequence[Token]) -> list[Step]:
    """Steps that cover both sequences in order."""
    runs = SequenceMatcher(None, [t.plain for t in old], [t.plain for t in new], autojunk=False).get_matching_blocks()
    steps: list[Step] = []
    old_done = new_done = 0
    for old_start, new_start, size in runs:
        if size >= ANCHOR_WORDS or not size:
            # A run's outer words are searched too, as they may belong to a joined word beside it.
            inner = range(1, size - 1)
            margin = min(size, 1)
            steps += _cheapest(old, new, range(old_done, old_start + margin), range(new_done, new_start + margin))
            steps += [Step(_one(old_start + place), _one(new_start + place), is_match=True) for place in inner]
            old_done, new_done = old_start + size - 1, new_start + size - 1
    return steps


def are_related(one: Token, other: Token) -> bool:
    """Whether they look like forms or spellings of one word."""
    return not one.lemmas.isdisjoint(other.lemmas) or likeness(one.plain, other.plain) >= SAME_SPELLING


def likeness(one: str, other: str) -> float:
    return OSA.normalized_similarity(without_accents(one), without_accents(other))


def are_joined(old: Sequence[Token], new: Sequence[Token]) -> bool:
    """Whether one token is the other side's several, written or heard as one word."""
    [whole], parts = sorted((old, new), key=len)
    if any(token.follows_mark for token in parts[1:]):
        return False
    words = tuple(token.plain for token in parts)
    short = CONTRACTIONS.get((words[0], words[1]), "") if len(words) == 2 else ""
    heard = _SOUND_ALIKES.get(short, "").split()
    return letters(whole.plain) in (letters("".join(words)), letters(short), *heard)


def letters(word: str) -> str:
    return "".join(filter(str.isalnum, word))


def _one(place: int) -> range:
    return range(place, place + 1)


def _cheapest(old: Sequence[Token], new: Sequence[Token], olds: range, news: range) -> list[Step]:
    best: dict[tuple[int, int], tuple[float, int, int, bool]] = {(olds.start, news.start): (0.0, 0, 0, False)}
    for i, j in product(range(olds.start, olds.stop + 1), range(news.start, news.stop + 1)):
        if (i, j) not in best:
            last_old, last_new = old[max(olds.start, i - MOST_JOINED) : i], new[max(news.start, j - MOST_JOINED) : j]
            best[i, j] = min(
                (best[i - removed, j - added][0] + cost, removed, added, not cost)
                for cost, removed, added in _last_steps(last_old, last_new)
            )
    steps = []
    i, j = olds.stop, news.stop
    while (i, j) != (olds.start, news.start):
        _, removed, added, is_match = best[i, j]
        steps.append(Step(range(i - removed, i), range(j - added, j), is_match))
        i, j = i - removed, j - added
    return steps[::-1]


def _last_steps(old: Sequence[Token], new: Sequence[Token]) -> Iterator[tuple[float, int, int]]:
    """The cost of each step that can end both sequences, and how many tokens of each it takes."""
    if old:
        yield _GAP_COST, 1, 0
    if new:
        yield _GAP_COST, 0, 1
    if not (old and new):
        return
    yield _replacement_cost(old[-1], new[-1]), 1, 1
    for removed, added in [*((n, 1) for n in range(2, len(old) + 1)), *((1, n) for n in range(2, len(new) + 1))]:
        ours, theirs = old[-removed:], new[-added:]
        if _is_same_in_style(ours, theirs):
            yield 0.0, removed, added
        elif are_joined(ours, theirs):
            yield _JOIN_COST, removed, added


def _is_same_in_style(old: Sequence[Token], new: Sequence[Token]) -> bool:
    """A number in digits and in words, or "Tom's" and "Tom is"."""
    whole, parts = (old[0], new) if len(old) == 1 else (new[0], old)
    if whole.has_digit:
        return all(token.is_number and not token.has_digit for token in parts)
    return (
        len(parts) == 2
        and "'" in whole.plain
        and parts[1].word_class is WordClass.AUXILIARY
        and whole.plain in {f"{parts[0].plain}'{parts[1].plain[-size:]}" for size in (1, 2)}
    )


def _replacement_cost(old: Token, new: Token) -> float:
    if old.matches(new):
        return 0.0
    if are_related(old, new):
        cost = _RELATED_COST
    else:
        cost = _SAME_CLASS_COST if old.word_class is new.word_class else _UNRELATED_COST
    return cost + _LETTERS_COST * (1 - likeness(old.plain, new.plain))
