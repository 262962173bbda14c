"""Repeats the paper's experiment beside the word-level boost, and gives a table and a plot."""

import asyncio
import math
from functools import partial
from pathlib import Path
from statistics import mean, median

from benchmarks.text.harness import Row, Run, most_frequent, options, print_table, share, unknown_words, unseen_words
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_inference.tasks.paper import instructions, paper_example
from lexiboost_jobs.text import ExampleJob
from lexiboost_lexicon import mark, split_words

PAPER_WORDS = 500
OURS = "Lexiboost"
LISTED = "Word list in the prompt"
BOOSTS = {f"Paper, b = {boost}": boost for boost in (0, 2, 4, 8, 16)}
SCALES = ("mechanics", "semantics", "context")


async def write(run: Run, method: str, word: str, seed: int) -> Row:
    vocabulary = most_frequent(PAPER_WORDS)
    job = ExampleJob(word, vocabulary, "paper", BOOSTS.get(method, 0), seed=seed)
    if method == LISTED:
        listing = f"Use only these other words: {' '.join(vocabulary.lexicon.most_frequent(PAPER_WORDS))}"
        fixed = (Message("system", f"{instructions('English')[0].content} {listing}"),)
        search = paper_example(run.service.model, job, fixed)
        text = (await asyncio.wrap_future(run.service.scheduler.submit(search))).text
    else:
        text = await run.text(ExampleJob(word, vocabulary) if method == OURS else job)
    return {"method": method, "word": word, "text": text}


def summary(rows: list[Row]) -> Row:
    vocabulary = most_frequent(PAPER_WORDS)
    listed = vocabulary.known
    for row in rows:
        marks = mark(row["text"], vocabulary, row["word"])
        words = [word.text.lower() for word in split_words(row["text"])]
        row["words"], row["unknown"] = len(words), len(unknown_words(row["text"], vocabulary, row["word"]))
        row["clean"] = [found.kind for found in marks] == ["target"]
        row["exact"] = row["clean"] and set(words) - listed <= {row["word"]}
    rated = [row for row in rows if "good" in row]
    return {
        "Method": rows[0]["method"],
        "Unknown": f"{sum(row['unknown'] for row in rows) / sum(row['words'] for row in rows):.1%}",
        "Clean": share(row["clean"] for row in rows),
        "Clean, exact forms": f"{mean(row['exact'] for row in rows):.0%}",
        "Clean and good": share(row["clean"] * row["good"] for row in rated),
        "Words": f"{median(row['words'] for row in rows):g}",
        **{scale.title(): f"{mean(row[scale] for row in rated):.2f}" if rated else "" for scale in SCALES},
        "Perplexity": f"{math.exp(mean(row['loss'] for row in rows if row['text'])):.0f}",
        "Guessed": f"{mean(row['guessed'] for row in rows):.0%}",
    }


def plot(table: list[Row], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    points = {
        row["Method"]: (float(row["Unknown"].rstrip("%")), mean(float(row[scale.title()]) for scale in SCALES))
        for row in table
    }
    axes.plot(*zip(*(points[method] for method in BOOSTS), strict=True), color="grey", zorder=1)
    for method, point in points.items():
        axes.scatter(*point, color="tab:blue" if method == OURS else "grey", s=90 if method == OURS else 36)
        offset = (-6, -14) if method == LISTED else (6, 6)
        axes.annotate(method.removeprefix("Paper, "), point, xytext=offset, textcoords="offset points")
    axes.set(xlabel=f"Unknown words, % (a learner of {PAPER_WORDS} words)", ylabel="Quality, 0 to 5 (model-labelled)")
    axes.margins(0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--targets", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="Any but 0 draws new targets.")
    arguments = parser.parse_args()
    run, words = Run("examples", arguments), unseen_words(arguments.targets, arguments.seed)
    methods = (*BOOSTS, LISTED, OURS)
    rows = await run.collect(
        {
            f"{method}/{word}": partial(write, run, method, word, seed)
            for method in methods
            for seed, word in enumerate(words)
        },
        at_once=8,
    )
    ratings = run.ratings((row["word"], row["text"]) for row in rows)

    from benchmarks.text.judges import Judges

    judges = Judges()
    measuring = {row["key"]: partial(judges.measure, row["text"], row["word"]) for row in rows}
    measures = await Run("examples-measures", arguments).collect(measuring, at_once=1)
    by_key = {
        row["key"]: row | measured | ratings.get((row["word"], row["text"]), {})
        for row, measured in zip(rows, measures, strict=True)
    }
    table = [summary([by_key[f"{method}/{word}"] for word in words]) for method in methods]
    print_table(table)
    if all(row["Context"] for row in table):
        plot(table, arguments.out / "quality.png")


if __name__ == "__main__":
    asyncio.run(main())
