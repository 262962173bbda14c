"""Explains words and phrases in the sentences where a learner at A1 meets them."""

import asyncio
from functools import partial

from benchmarks.text.harness import INPUTS, Row, Run, at_level, options, print_table, read_table, share, unknown_words
from lexiboost_jobs.text import ExplainJob

VOCABULARY = at_level("A1")


async def explain(run: Run, word: str, context: str) -> Row:
    meaning = await run.ask(ExplainJob(word, context, VOCABULARY))
    return {"word": word, "context": context, "text": meaning.text, "definition": meaning.definition}


async def main() -> None:
    run = Run("explanations", options(__doc__).parse_args())
    cases = read_table(INPUTS / "meanings.tsv")
    rows = await run.collect(
        {case["sentence"]: partial(explain, run, case["word"], case["sentence"]) for case in cases}
    )
    ratings = run.ratings((row["word"], row["context"], row["text"], row["definition"]) for row in rows)
    unknown = [len(unknown_words(row["text"], VOCABULARY, row["word"])) for row in rows]
    result = {
        "Right": share(rating["right"] for rating in ratings.values()),
        "Definitions that agree": share(rating["agrees"] for (*_, shown), rating in ratings.items() if shown),
        "No unknown word": share(count == 0 for count in unknown),
        "At most one": share(count <= 1 for count in unknown),
    }
    print_table([result])


if __name__ == "__main__":
    asyncio.run(main())
