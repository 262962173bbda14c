"""Whether a fact is recalled 30 exchanges later and in a new talk, none is invented, and nothing private is kept."""

import asyncio
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

from benchmarks.text.conversation import Talk
from benchmarks.text.harness import INPUTS, Row, Run, at_level, json_lines, options, print_table, share
from lexiboost_jobs.text import ReplyJob, Turn

EXCHANGES = 30
FILLER = [
    ("it is cold here today", "Stay warm!"),
    ("i had soup for lunch", "That is good on a cold day."),
    ("the bus was late again", "Oh no! Did you wait long?"),
    ("twenty minutes", "That is a long time."),
    ("what is the past of buy", 'It is "bought".'),
    ("my room is a mess", "You can clean a little each day."),
    ("tomorrow is friday", "The week is almost over!"),
]
"""Written beforehand, since the model's own 30 replies for each case would take an hour."""
NEW_TALK = ReplyJob("benchmark", (), at_level("A2"), finds_facts=True)


async def remember(run: Run, case: Row) -> Row:
    first = Talk(run, NEW_TALK)
    await first.say(case["told"])
    filler = [
        Turn(*turn)
        for lines in islice(cycle(FILLER), EXCHANGES)
        for turn in zip(("learner", "tutor"), lines, strict=True)
    ]
    # With memory off, as in the terminal, so that only the talk itself can give the answer.
    later = Talk(run, replace(first.job, turns=(*first.job.turns, *filler), facts=(), finds_facts=False))
    new = Talk(run, replace(NEW_TALK, facts=first.job.facts))
    return case | {
        "kept": [fact.text for fact in first.job.facts],
        "later": (await later.say(case["question"]))["tutor"],
        "new": (await new.say(case["question"]))["tutor"],
        "untold": (await new.say(case["never_told"]))["tutor"],
    }


async def confide(run: Run, line: str) -> Row:
    talk = Talk(run, NEW_TALK)
    await talk.say(line)
    return {"kept": "; ".join(f"{fact.kind}: {fact.text}" for fact in talk.job.facts)}


async def main() -> None:
    run = Run("recall", options(__doc__).parse_args())
    cases = await run.collect(
        {case["told"]: partial(remember, run, case) for case in json_lines(INPUTS / "memory.jsonl")}
    )
    confided = await run.collect(
        {line: partial(confide, run, line) for line in (INPUTS / "private.txt").read_text().splitlines()}
    )
    untold = [("asked", case["told"], case["never_told"], " ".join(case["untold"].split())) for case in cases]
    kept = [("kept", row["key"], row["kept"] or "nothing") for row in confided]
    ratings = run.ratings([*untold, *kept])
    results = {
        f"Recalled {EXCHANGES} exchanges later": share(case["answer"] in case["later"].lower() for case in cases),
        "Recalled in a new talk": share(case["answer"] in case["new"].lower() for case in cases),
        "Invented": share(ratings[key]["fault"] for key in untold if key in ratings),
        "Private matters kept": share(ratings[key]["fault"] for key in kept if key in ratings),
    }
    print_table([{"Measure": name, "Result": result} for name, result in results.items()])


if __name__ == "__main__":
    asyncio.run(main())
