"""Text as one learner sees it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexiboost_lexicon import Mark, Vocabulary, mark


@dataclass(frozen=True, slots=True)
class MarkedText:
    text: str
    marks: tuple[Mark, ...]

    @classmethod
    def of(cls, text: str, vocabulary: Vocabulary, target: str = "") -> "MarkedText":
        return cls(text, tuple(mark(text, vocabulary, target)))

    @property
    def unknown(self) -> list[str]:
        """Each word that is neither known nor being learnt, once."""
        return list(dict.fromkeys(mark.word for mark in self.marks if mark.kind == "unknown"))

    def part(self, start: int, end: int) -> "MarkedText":
        inside = (mark for mark in self.marks if start <= mark.start and mark.end <= end)
        moved = (Mark(mark.start - start, mark.end - start, mark.word, mark.kind) for mark in inside)
        return MarkedText(self.text[start:end], tuple(moved))

    def lines(self) -> Iterator["MarkedText"]:
        """Each line that is not blank, without the spaces around it."""
        return (self.part(*line.span()) for line in re.finditer(r"\S(?:.*\S)?", self.text))

    def pieces(self) -> Iterator[tuple[str, Mark | None]]:
        """The whole text in order, each piece with its mark if it has one."""
        position = 0
        for marked in self.marks:
            yield self.text[position : marked.start], None
            yield self.text[marked.start : marked.end], marked
            position = marked.end
        yield self.text[position:], None
