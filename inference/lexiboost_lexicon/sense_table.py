"""The senses of English words, kept in the same SQLite file as the English word table."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from lexiboost_lexicon.table import WordTable

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE senses (lemma TEXT, part_of_speech TEXT, gloss TEXT, synonyms TEXT, uses INTEGER, number INTEGER);
CREATE INDEX senses_by_lemma ON senses (lemma);
"""
_ASIDE = re.compile(r"\([^)]*\)")


@dataclass(frozen=True, slots=True)
class Sense:
    lemma: str
    part_of_speech: str
    gloss: str
    synonyms: tuple[str, ...]
    uses: int
    """How often it occurs in WordNet's sense-tagged texts."""
    number: int
    """Its place among the senses of its lemma and part of speech, from 1."""

    def opening(self, words: int) -> str:
        """The start of the gloss, without asides."""
        return " ".join(_ASIDE.sub("", self.gloss).split()[:words]).partition(";")[0]


class SenseTable(WordTable):
    def senses(self, lemma: str) -> list[Sense]:
        if not lemma.isprintable():
            return []
        rows = self._ask("SELECT * FROM senses WHERE lemma = ? ORDER BY rowid", lemma)
        return [
            Sense(lemma, part_of_speech, gloss, tuple(synonyms.split("\t")), uses, number)
            for _, part_of_speech, gloss, synonyms, uses, number in rows
        ]


def write_senses(path: Path, senses: Iterable[Sense]) -> None:
    rows = (
        (sense.lemma, sense.part_of_speech, sense.gloss, "\t".join(sense.synonyms), sense.uses, sense.number)
        for sense in senses
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO senses VALUES (?, ?, ?, ?, ?, ?)", rows)
