"""What every format is turned into before its words are picked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from lexiboost_lexicon.vocabulary import Status

Cells = Sequence[str]


class Skip(StrEnum):
    """Why something in a file was left out, in words for the learner."""

    HEADING = "a title or a heading"
    NOT_A_WORD = "not a word that I know"
    TOO_LONG = "a sentence, not a word"
    NO_WORD = "a row with no word"
    REPEATED = "in the file more than once"
    OTHER_LANGUAGE = "in another language"
    NOT_STUDIED = "not studied yet"
    SUSPENDED = "suspended in Anki"
    IGNORED = "marked as ignored"
    ODD_STATUS = "a status that I do not understand"
    ALREADY_THERE = "already on your list"
    SET_BY_LEARNER = "you set it yourself before"


class Row(NamedTuple):
    cells: Cells
    verdict: Status | Skip | None = None
    """None leaves it to the learner."""


@dataclass(slots=True)
class Table:
    """Rows whose cells line up, such as one sheet, or the notes of one Anki note type."""

    rows: list[Row]
    header: Sequence[str] = ()
    column: int | None = None
    """Where the words are, if the format says."""
    headings: list[str] = field(default_factory=list)
    exact: bool = False
    """Whether each cell is one entry as it stands, with nothing to clean away."""


@dataclass(frozen=True, slots=True)
class Document:
    format: str
    tables: list[Table]
