"""Compares corrections with a corpus's, case and punctuation aside. Tuning used only the even dialogues."""

import asyncio
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.text.harness import Row, Run, dialogues, options, print_table, share
from lexiboost_jobs.text import CheckJob
from lexiboost_lexicon import split_words
from lexiboost_lexicon.splitting import normalise


def words(text: str, apostrophes: bool) -> list[str]:
    return [normalise(word.text).replace("'", "'" * apostrophes) for word in split_words(text)]


def single_edits(old: list[str], new: list[str]) -> list[list[str]]:
    """The old words with each of the edits made alone."""
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [old[:start] + new[first:last] + old[end:] for kind, start, end, first, last in edits if kind != "equal"]


def summary(rows: list[Row], apostrophes: bool) -> Row:
    """An edit is right if it brings the text nearer to the corpus's correction."""
    right, wanted, touched = [], 0, []
    for row in rows:
        written, theirs, ours = (words(row[name], apostrophes) for name in ("written", "corrected", "ours"))
        distance = Levenshtein.distance(written, theirs)
        right += [Levenshtein.distance(edited, theirs) < distance for edited in single_edits(written, ours)]
        wanted += len(single_edits(written, theirs))
        if words(row["written"], True) == words(row["corrected"], True):
            touched.append(ours != written)
    return {
        "Apostrophes": "count as spelling" if apostrophes else "are ignored",
        "Precision": share(right),
        "Recall": f"{sum(right)} of {wanted} ({sum(right) / wanted:.0%})",
        "Right lines touched": share(touched),
    }


def read_blind(run: Run, rows: list[Row]) -> Row:
    """The corpus leaves many mistakes alone, so each edit is also rated. Those of apostrophes alone are left out."""
    lines = [[words(row[name], True) for name in ("written", "corrected", "ours")] for row in rows]
    edits = [(" ".join(old), " ".join(edited)) for old, _, ours in lines for edited in single_edits(old, ours)]
    ratings = run.ratings(edit for edit in edits if words(edit[0], False) != words(edit[1], False))
    spoilt = {written for (written, _), rating in ratings.items() if not rating["right"]}
    flawless = [" ".join(old) for old, theirs, _ in lines if old == theirs and ratings]
    return {
        "Edits that are right": share(rating["right"] for rating in ratings.values()),
        "Right lines with a wrong edit": share(line in spoilt for line in flawless),
    }


async def correct(run: Run, row: Row) -> Row:
    return row | {"ours": await run.text(CheckJob(row["written"], "en"))}


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("manifest", type=Path, help="Tab-separated, with the columns dialogue, written and corrected.")
    parser.add_argument("--every", type=int, default=3, help="Take every so many lines.")
    arguments = parser.parse_args()
    run = Run("corrections", arguments)
    lines = [row for number, rows in dialogues(arguments.manifest).items() if number % 2 for row in rows]
    rows = await run.collect(
        {str(n): partial(correct, run, row) for n, row in list(enumerate(lines))[:: arguments.every]}
    )
    print_table([summary(rows, True), summary(rows, False)])
    print()
    print_table([read_blind(run, rows)])


if __name__ == "__main__":
    asyncio.run(main())
