"""Check, on learners' essays and chat lines, on right sentences, and when it is asked for in a talk."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.text.conversation import Talk
from benchmarks.text.gleu import as_tokens, as_typed, gleu
from benchmarks.text.harness import INPUTS, Row, Run, at_level, dialogues, options, print_table, read_table, share
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import Checked, CheckJob, Edit, ReplyJob, apply_edits
from lexiboost_lexicon import split_words
from lexiboost_lexicon.splitting import normalise

TUNING_ESSAYS = 250
"""These first rows were used in tuning, as were the even dialogues."""
RATED_LINES = 60
"""Of each corpus."""


def words(text: str) -> list[str]:
    return [normalise(word.text).replace("'", "") for word in split_words(text)]


def single_edits(old: list[str], new: list[str]) -> list[list[str]]:
    """The old words with each of the edits made alone."""
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [old[:start] + new[first:last] + old[end:] for kind, start, end, first, last in edits if kind != "equal"]


def found(rows: Sequence[Row]) -> str:
    """A correction of the corpus's is found if our text would be further from theirs without it."""
    flags = []
    for row in rows:
        written, theirs, ours = (words(row[name]) for name in ("written", "corrected", "ours"))
        distance = Levenshtein.distance(written, ours)
        flags += [Levenshtein.distance(edited, ours) < distance for edited in single_edits(written, theirs)]
    return share(flags)


def essay_scores(rows: Sequence[Row]) -> str:
    sources = [row["tokens"] for row in rows]
    references = [[text for name, text in row.items() if name.startswith("correction")] for row in rows]
    before, after = (gleu(sources, [as_tokens(row[name]) for row in rows], references) for name in ("written", "ours"))
    return f"{before:.1f} to {after:.1f} (+{after - before:.1f}) over {len(rows)} sentences"


def to_rate(rows: Sequence[Row]) -> dict[tuple[str, ...], Edit]:
    """Each edit among the others, with its reason. Missing apostrophes are too easy to count."""
    items = {}
    for row in rows[:RATED_LINES]:
        for edit in (Edit(**fields) for fields in row["edits"] if fields["kind"] != "apostrophe"):
            marked = Edit(edit.start, edit.end, f"[{row['written'][edit.start : edit.end]} => {edit.new}]")
            items[apply_edits(row["written"], [marked]), row["ours"], edit.why] = edit
    return items


async def correct(run: Run, row: Row) -> Row:
    """A text that the screen turns away counts as unchanged."""
    try:
        checked = await run.ask(CheckJob(row["written"], "en"))
    except JobRefused:
        checked = Checked(row["written"])
    return row | {"ours": checked.text, "edits": [*map(asdict, checked.edits)]}


async def ask_in_talk(run: Run, row: Row) -> Row:
    return row | await Talk(run, ReplyJob("benchmark", (), at_level("A2"))).say(row["message"])


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("folder", type=Path, help="It holds essays.tsv (JFLEG) and dialogues.tsv (ErAConD).")
    parser.add_argument("--every", type=int, default=4, help="Take every so many lines of them.")
    arguments = parser.parse_args()
    run = Run("corrections", arguments)

    async def corrected(name: str, rows: list[Row]) -> list[Row]:
        return await run.collect({f"{name} {n}": partial(correct, run, row) for n, row in enumerate(rows)})

    essays = read_table(arguments.folder / "essays.tsv")[TUNING_ESSAYS :: arguments.every]
    essays = await corrected(
        "essay", [row | {"tokens": row["written"], "written": as_typed(row["written"])} for row in essays]
    )
    lines = [
        row for number, rows in dialogues(arguments.folder / "dialogues.tsv").items() if number % 2 for row in rows
    ]
    lines = await corrected("line", lines[:: arguments.every])
    right = await corrected("right", [{"written": line} for line in (INPUTS / "right.txt").read_text().splitlines()])
    asking = {f"asked {n}": partial(ask_in_talk, run, row) for n, row in enumerate(read_table(INPUTS / "asked.tsv"))}
    asked = await run.collect(asking)

    on_essays, on_lines = to_rate(essays), to_rate(lines)
    replies = {(row["message"], " ".join(row["tutor"].split())): row["right"] == "1" for row in asked}
    ratings = run.ratings([*on_essays, *on_lines])
    verdicts = Run("verdicts", arguments).ratings(replies)
    edits = on_essays | on_lines
    results = {
        "GLEU on the essays": essay_scores(essays),
        "Right edits, in the essays": share(ratings[key]["right"] for key in on_essays if key in ratings),
        "Right edits, in the dialogues": share(ratings[key]["right"] for key in on_lines if key in ratings),
        "Right edits, of the sure ones": share(
            rating["right"] for key, rating in ratings.items() if edits[key].is_sure
        ),
        "True reasons, of right edits": share(rating["true"] for rating in ratings.values() if rating["right"]),
        "The dialogues' corrections that are found": found(lines),
        "Right sentences that are changed": share(bool(row["edits"]) for row in right),
        "Wrong sentences approved": share(one["approves"] for key, one in verdicts.items() if not replies[key]),
        "Right sentences rejected": share(one["rejects"] for key, one in verdicts.items() if replies[key]),
    }
    print_table([{"Measure": name, "Result": result} for name, result in results.items()])


if __name__ == "__main__":
    asyncio.run(main())
