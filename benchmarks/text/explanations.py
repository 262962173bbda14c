"""Explains unseen words as a learner meets them: in the published sentences of the examples benchmark."""

import asyncio
import json
from functools import partial

from benchmarks.text.examples import OURS, PAPER_WORDS
from benchmarks.text.harness import PUBLISHED, Row, Run, options, print_table, share, unknown_words, unseen_words
from lexiboost_jobs.text import ExplainJob
from lexiboost_lexicon import Vocabulary

VOCABULARY = Vocabulary("en", PAPER_WORDS)


async def explain(run: Run, word: str, context: str) -> Row:
    return {"word": word, "context": context, "text": await run.text(ExplainJob(word, context, VOCABULARY))}


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--targets", type=int, default=40)
    arguments = parser.parse_args()
    run = Run("explanations", arguments)
    published = map(json.loads, (PUBLISHED / "examples.jsonl").read_text().splitlines())
    contexts = {row["word"]: row["text"] for row in published if (row["method"], row["top"]) == (OURS, PAPER_WORDS)}
    words = unseen_words(arguments.targets)
    rows = await run.collect({word: partial(explain, run, word, contexts[word]) for word in words})
    ratings = run.ratings((row["word"], row["context"], row["text"]) for row in rows)
    unknown = [len(unknown_words(row["text"], VOCABULARY, row["word"])) for row in rows]
    result = {
        "Right": share(rating["right"] for rating in ratings.values()),
        "No unknown word": share(count == 0 for count in unknown),
        "At most one": share(count <= 1 for count in unknown),
    }
    print_table([result])


if __name__ == "__main__":
    asyncio.run(main())
