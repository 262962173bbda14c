"""How well the English levels match the CEFR-J Wordlist, and how much of beginners' texts they know.

Each figure is set beside that of a learner who knows as many words, but the most frequent ones.
"""

import csv
from collections import Counter, defaultdict
from pathlib import Path

from lexiboost_lexicon import Vocabulary, level_sizes, lexicon_for, mark
from lexiboost_lexicon.marking import is_free

SIZES = level_sizes("en")
TEXTS = Path(__file__).with_name("beginner-texts.txt")
"""Model-written, without sight of the order or its lists."""


def both_orders(size: int) -> tuple[Vocabulary, Vocabulary]:
    return Vocabulary("en", size), Vocabulary("en", known=frozenset(lexicon_for("en").most_frequent(size)))


def read_wordlist(file: Path) -> dict[str, list[str]]:
    """Each level's headwords. A word counts once, in its first spelling and at its lowest level."""
    with file.open(encoding="utf-8", newline="") as rows:
        listed = sorted(((row["CEFR"], row["headword"].split("/")[0]) for row in csv.DictReader(rows)), reverse=True)
    by_level = defaultdict(list)
    for word, level in {word.lower(): level for level, word in listed}.items():
        by_level[level].append(word)
    return by_level


def report_wordlist(file: Path) -> None:
    lexicon = lexicon_for("en")
    print("CEFR-J: level, its words, known at that level, known by frequency, our lemmas that it lists higher")
    by_level = read_wordlist(file)
    for level, words in sorted(by_level.items()):
        ours, frequent = (sum(map(known.knows, words)) / len(words) for known in both_orders(SIZES[level]))
        higher = {word for other in by_level if other > level for word in by_level[other]}
        early = len(higher.intersection(lexicon.ranked(1, SIZES[level])))
        print(f"{level:8}{len(words):>8,}{ours:>8.1%}{frequent:>8.1%}{early:>8,}")
    print()


def report_texts(file: Path) -> None:
    lexicon, text = lexicon_for("en"), file.read_text(encoding="utf-8")
    count = sum(not is_free(word, lexicon) for word in lexicon.split(text))
    print(f"Texts of {count:,} words, without names and numbers: level, known, known by frequency")
    for level in ("Starter", "A1", "A2"):
        ours, frequent = (1 - len(mark(text, known)) / count for known in both_orders(SIZES[level]))
        print(f"{level:8}{ours:>8.1%}{frequent:>8.1%}")
    unknown = Counter(lexicon.lemma(found.word) for found in mark(text, Vocabulary("en", SIZES["A1"])))
    print("Unknown at A1:", *(word for word, _ in unknown.most_common()), end="\n\n")
