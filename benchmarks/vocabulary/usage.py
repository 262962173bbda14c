"""Which words real learners' messages make known.

Nobody has a level and the tutor says nothing, so every word can count and none is put down as an echo.
"""

import csv
from collections import defaultdict
from pathlib import Path

from benchmarks.practice.scratch import scratch_tutor
from lexiboost.tutor import Tutor
from lexiboost.tutor.vocabulary.evidence import lemmas_of
from lexiboost.tutor.vocabulary.usage import UsageTracker
from lexiboost_lexicon import lexicon_for

Line = dict[str, str]


async def made_known(tutor: Tutor, name: str, lines: list[Line]) -> tuple[list[str], list[str]]:
    """All the words, and those of them that stayed in fewer than two of the corpus's corrected lines."""
    learner = await tutor.learners.set_level(await tutor.learners.get(name), 0)
    usage = UsageTracker(tutor.store, tutor.words)
    known = [word for line in lines for word in await usage.wrote(learner, line["written"])]
    corrected = [lemmas_of([line["corrected"]], lexicon_for("en")) for line in lines]
    return known, [word for word in known if sum(word in lemmas for lemmas in corrected) < 2]


async def report(file: Path) -> None:
    lines = read_lines(file)
    dialogues = defaultdict(list)
    for line in lines:
        dialogues[line["dialogue"]].append(line)
    async with scratch_tutor() as tutor:
        for title, learners in (("A learner for each dialogue", dialogues), ("One learner for all", {"all": lines})):
            results = [await made_known(tutor, name, own) for name, own in learners.items()]
            known, changed = ([word for result in results for word in result[part]] for part in (0, 1))
            print(f"{title}: {len(known)} words made known, of which the corpus's annotators changed {len(changed)}")
            print("  Changed:", *sorted(changed))
            print("  To label:", *sorted(set(known)), end="\n\n")


def read_lines(file: Path) -> list[Line]:
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))
