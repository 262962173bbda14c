"""Whether examples for a learner at A1 are clean, are good, and give a clue to the meaning."""

import asyncio
from functools import partial

from benchmarks.text.harness import INPUTS, Row, Run, at_level, options, print_table, share
from lexiboost_jobs.text import ExampleJob
from lexiboost_lexicon import mark

VOCABULARY = at_level("A1")


async def write(run: Run, word: str) -> Row:
    return {"text": await run.text(ExampleJob(word, VOCABULARY))}


async def main() -> None:
    run = Run("clues", options(__doc__).parse_args())
    rows = await run.collect(
        {word: partial(write, run, word) for word in (INPUTS / "words.txt").read_text().splitlines()}
    )
    ratings = run.ratings((row["key"], row["text"]) for row in rows).values()
    result = {
        "Clean": share(
            [found.kind for found in mark(row["text"], VOCABULARY, row["key"])] == ["target"] for row in rows
        ),
        "Good": share(rating["good"] for rating in ratings),
        "Good, with a clue": share(rating["good"] * rating["clue"] for rating in ratings),
    }
    print_table([result])


if __name__ == "__main__":
    asyncio.run(main())
