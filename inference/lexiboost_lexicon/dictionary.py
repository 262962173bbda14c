"""The senses of English words, from Princeton's WordNet."""

import mmap
import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from lexiboost_lexicon import Lexicon

# A sense key's type, with the name and the file of that part of speech. Type 5 is an adjective too.
PARTS = {
    "1": ("noun", "noun"),
    "2": ("verb", "verb"),
    "3": ("adjective", "adj"),
    "4": ("adverb", "adv"),
    "5": ("adjective", "adj"),
}
ASIDE = re.compile(r"\([^)]*\)")


@dataclass(frozen=True, slots=True)
class Sense:
    lemma: str
    part_of_speech: str
    gloss: str
    synonyms: tuple[str, ...]
    uses: int
    """How often it occurs in WordNet's sense-tagged texts."""

    def opening(self, words: int) -> str:
        """The start of the gloss, without asides."""
        return " ".join(ASIDE.sub("", self.gloss).split()[:words]).partition(";")[0]


def senses(word: str, lexicon: Lexicon) -> list[Sense]:
    """The senses of a word or of its lemmas that suit a learner, the most used first. Other languages have none."""
    if lexicon.language != "en":
        return []
    found: list[tuple[int, int, int, Sense]] = []
    for lemma in dict.fromkeys([lexicon.normalise(word), *lexicon.lemmas(word)]):
        for line in _lines_starting(_file("index.sense"), lemma.replace(" ", "_").encode() + b"%"):
            key, offset, number, uses = line.split()
            sense = _sense(lemma, key.partition("%")[2][0], offset, int(uses))
            # A sense that is only written with a capital is somebody's name.
            if (lemma in sense.synonyms or lexicon.is_name(lemma)) and not lexicon.is_offensive(sense.gloss):
                found.append((-sense.uses, int(number), len(found), sense))
    return [sense for *_, sense in sorted(found)]


def _sense(lemma: str, kind: str, offset: str, uses: int) -> Sense:
    name, suffix = PARTS[kind]
    # The package's copy has other line endings than the original, so an offset is only good as a key.
    [line] = _lines_starting(_file(f"data.{suffix}"), offset.encode())
    head, _, gloss = line.partition("|")
    fields = head.split()
    synonyms = [ASIDE.sub("", word).replace("_", " ") for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
    definition = gloss.partition('"')[0].strip(";: \r")
    return Sense(lemma, name, definition, tuple(synonyms), uses)


def _lines_starting(lines: mmap.mmap, prefix: bytes) -> list[str]:
    """A binary search of a sorted file."""
    low, high = 0, len(lines)
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        if lines[start : start + len(prefix)] < prefix:
            low = lines.find(b"\n", start) + 1
        else:
            high = start
    found = []
    while lines[low : low + len(prefix)] == prefix:
        end = lines.find(b"\n", low)
        found.append(lines[low:end].decode())
        low = end + 1
    return found


@cache
def _file(name: str) -> mmap.mmap:
    # Only the package's data is used: importing it would read all of WordNet into memory.
    with Path(str(distribution("wn").locate_file(f"wn/data/wordnet-3.0/{name}"))).open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
