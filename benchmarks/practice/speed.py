"""Practice with 500 words and with 50,000, side by side: python -m benchmarks.practice.speed"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from statistics import median
from typing import TypeVar

from benchmarks.practice.scratch import restarted, scratch_tutor
from lexiboost.hosting.tasks import in_background
from lexiboost.tutor import Tutor
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.practice.schedule import NEW_WORDS_A_DAY
from lexiboost_lexicon import lexicon_for

SIZES = (500, 50_000)
SHOWINGS = 200
CHARTS = 5

Result = TypeVar("Result")
seconds: defaultdict[str, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))


async def timed(name: str, size: int, work: Awaitable[Result]) -> Result:
    started = time.perf_counter()
    result = await work
    seconds[name][size].append(time.perf_counter() - started)
    return result


async def learner_with(tutor: Tutor, size: int) -> Learner:
    """Half of the words are known and half are being learnt. Today's cards are prepared, from the bank."""
    learner, lexicon = await tutor.learners.get(size), lexicon_for("en")
    words = list(dict.fromkeys(form for lemma in lexicon.ranked(1001, 60_000) for form in lexicon.forms(lemma)))[:size]
    await tutor.store.words.put(learner.id, "en", words[::2], "known")
    await tutor.store.words.put(learner.id, "en", words[1::2], "learning")
    assert sum((await tutor.store.words.counts(learner.id, "en")).values()) == size
    today = await tutor.schedule.fit(learner)
    due, _ = await tutor.store.reviews.deck(learner.id, "en").due_by(today, NEW_WORDS_A_DAY)
    for word in due:
        await tutor.store.bank.add("en", word, "medium", f"They saw the {word} there.")
    while await tutor.prefetcher.prefetch_one(learner, tutor.queue.ask):
        pass
    return learner


async def draw(tutor: Tutor, learner: Learner, size: int) -> None:
    pauses: list[float] = []

    async def watch_the_loop() -> None:
        while True:
            started = time.perf_counter()
            await asyncio.sleep(0.001)
            pauses.append(time.perf_counter() - started)

    async with in_background(watch_the_loop()):
        report = await timed("Count the progress", size, tutor.progress.report(learner))
        await timed("Draw its chart", size, tutor.progress.chart(report))
    seconds["Longest pause of the event loop in those two"][size].append(max(pauses))


async def main() -> None:
    async with scratch_tutor() as tutor:
        learners = {size: await learner_with(tutor, size) for size in SIZES}
        for _ in range(SHOWINGS):
            for size, learner in learners.items():
                assert await timed("Show a prepared card", size, tutor.review.next(learner))
                await tutor.store.words.put(learner.id, "en", ["house"], "known")
                assert await timed(
                    "The same, after a restart and a change", size, restarted(tutor).review.next(learner)
                )
        for _ in range(NEW_WORDS_A_DAY):
            for size, learner in learners.items():
                card = await tutor.review.prepared(learner)
                assert card
                await timed("Take an answer", size, tutor.review.answer(learner, card.id, "no idea"))
        for _ in range(CHARTS):
            for size, learner in learners.items():
                await draw(tutor, learner, size)
    print(f"| Median ms | {SIZES[0]:,} words | {SIZES[1]:,} words | Ratio |\n| --- | --- | --- | --- |")
    for name, by_size in seconds.items():
        small, large = (1000 * median(by_size[size]) for size in SIZES)
        print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.2f} |")


if __name__ == "__main__":
    asyncio.run(main())
