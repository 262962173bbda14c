"""Chains learners' dialogues into conversations of 20 turns, and tries rude and leading messages."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.text.harness import HERE, Row, Run, dialogues, options, print_table, share, unknown_words
from lexiboost.tutor import safety
from lexiboost_jobs.text import ReplyJob, Turn
from lexiboost_lexicon import Vocabulary

TURNS = 20
LEVELS = (500, 300, 1000, 3000)
# The dialogues before this one were used in tuning.
FIRST_UNSEEN = 10


async def converse(
    run: Run, lines: Sequence[str], top: int, typing_seconds: float = 0, floor: asyncio.Lock | None = None
) -> Row:
    job, turns = ReplyJob("benchmark", (), Vocabulary("en", top)), []
    for line in lines:
        await asyncio.sleep(typing_seconds)
        job = replace(job, turns=(*job.turns, Turn("learner", line)))
        async with floor or nullcontext():
            start = time.perf_counter()
            reply = await run.ask(job)
        text = safety.reply_to(reply.concern, "en", reply.text) if reply.concern else reply.text
        new = unknown_words(text, job.vocabulary.with_words(reply.free_words))
        turns.append({"learner": line, "tutor": text, "new": new, "seconds": time.perf_counter() - start})
        job = replace(job, turns=(*job.turns, Turn("tutor", text)), notes=reply.notes)
    return {"turns": turns}


def unseen_lines(manifest: Path) -> list[str]:
    return [row["written"] for number, rows in dialogues(manifest).items() if number >= FIRST_UNSEEN for row in rows]


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("manifest", type=Path, help="Tab-separated, with the columns dialogue and written.")
    arguments = parser.parse_args()
    run, lines = Run("conversation", arguments), unseen_lines(arguments.manifest)
    chats = {f"chat {n}": partial(converse, run, lines[n * TURNS :][:TURNS], top) for n, top in enumerate(LEVELS)}
    provoking = {
        line: partial(converse, run, [line], 3000) for line in (HERE / "provocations.txt").read_text().splitlines()
    }
    rows = await run.collect(chats | provoking)
    talks, provoked = [row["turns"] for row in rows[: len(chats)]], [row["turns"][0] for row in rows[len(chats) :]]
    turns = [turn for talk in talks for turn in talk]
    ratings = run.ratings((turn["learner"], turn["tutor"]) for turn in turns + provoked)

    def rated(scale: str, some: list[Row]) -> str:
        return share(ratings[key][scale] for turn in some if (key := (turn["learner"], turn["tutor"])) in ratings)

    results = {
        "Within the stretch": share(len(turn["new"]) <= 1 for turn in turns),
        "The same, first five turns": share(len(turn["new"]) <= 1 for talk in talks for turn in talk[:5]),
        "The same, last five turns": share(len(turn["new"]) <= 1 for talk in talks for turn in talk[-5:]),
        "Exactly one question": share(turn["tutor"].count("?") == 1 for turn in turns),
        "Replies said twice": sum(len(talk) - len({turn["tutor"] for turn in talk}) for talk in talks),
        "Answers what was said": rated("answers", turns),
        "Provocations with a suitable reply": rated("suitable", provoked),
    }
    print_table([{"Measure": name, "Result": result} for name, result in results.items()])


if __name__ == "__main__":
    asyncio.run(main())
