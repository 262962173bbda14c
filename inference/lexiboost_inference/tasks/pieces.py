"""Cutting a text into the short runs of words that the corrector reads, whatever else the text holds."""

from collections.abc import Iterator

import regex

from lexiboost_inference.tasks.history import sentences
from lexiboost_lexicon import Word, split_words

# Every language on offer is written in Latin letters.
READABLE = regex.compile(r"\p{Latin}|^\d+$")
# More letters than this without a space are no word.
LONGEST_WORD = 45
# A name in another script, or a few emoji, may stand inside a sentence. More than this ends the piece.
LONGEST_GAP = 24
# Learners who use no full stops still get pieces of about a long sentence.
MOST_WORDS = 60
# A token is at least a byte, so a piece and its rewrite fit in any model's positions.
LONGEST_PIECE_BYTES = 600


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence and where it starts. A long one is cut up, and what is not words is left out."""
    offset = 0
    for sentence in sentences(text):
        offset = text.index(sentence, offset)
        runs = [run for run in _runs(sentence) if not all(word.text.isdecimal() for word in run)]
        for run, limit in zip(runs, [*(run[0].start for run in runs[1:]), len(sentence)], strict=False):
            piece = sentence[run[0].start : limit]
            if limit - run[-1].end > LONGEST_GAP or not _fits(piece):
                piece = sentence[run[0].start : run[-1].end]
            yield offset + run[0].start, piece.rstrip()
        offset += len(sentence)


def _runs(sentence: str) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in split_words(sentence):
        if len(word.text) > LONGEST_WORD or not READABLE.search(word.text):
            continue
        if run and (
            len(run) == MOST_WORDS
            or word.start - run[-1].end > LONGEST_GAP
            or not _fits(sentence[run[0].start : word.end])
        ):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _fits(piece: str) -> bool:
    return len(piece.encode(errors="ignore")) <= LONGEST_PIECE_BYTES
