"""Importing, listing and refusing, on a real Redis."""

import asyncio
import io
import time
import zipfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from statistics import median

import zstandard

from benchmarks.practice.scratch import scratch_tutor
from lexiboost.tutor import Tutor
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.vocabulary.files import MAX_FILE_BYTES, BadFile
from lexiboost_lexicon import lexicon_for, mark

SMALL = 500
"""Words: a beginner's whole vocabulary."""
MEDIUM = 5000
"""An exam list."""
LARGE = 50_000
"""Ten times as many, to show how the time grows."""
SENTENCE = "The children gave up and went back to the harbour, because it didn't stop raining."


def word_file(count: int) -> bytes:
    lexicon = lexicon_for("en")
    forms = dict.fromkeys(form for lemma in lexicon.most_frequent(count) for form in lexicon.forms(lemma))
    return "\n".join(["word,translation", *(f"{word},слово" for word in list(forms)[:count])]).encode()


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def longest_wait(tutor: Tutor, work: Awaitable[object]) -> float:
    """The slowest that another learner's read and write of the store get, while the work goes on."""
    other = await tutor.learners.get("other")
    task, waits = asyncio.ensure_future(work), []
    while not task.done():
        # The pause is inside the timing, so that a blocked event loop is seen wherever it strikes.
        start = time.perf_counter()
        await asyncio.sleep(0.005)
        await tutor.words.add(other, "apple")
        waits.append(time.perf_counter() - start - 0.005)
    await task
    return max(waits)


async def report_imports(tutor: Tutor) -> dict[int, Learner]:
    times, learners = {}, {}
    for count in (SMALL, MEDIUM, LARGE):
        data, runs = word_file(count), []
        for run in range(3):
            learners[count] = await tutor.learners.get(f"{count}-{run}")
            runs.append(await seconds(tutor.import_export.import_file(learners[count], data)))
        times[count] = median(runs)
        stored = (await tutor.words.page(learners[count], "known")).counts["known"]
        print(f"Import of {stored:,} words: {times[count]:.2f} s")
    print(f"Ten times the words: {times[LARGE] / times[MEDIUM]:.1f} times as long")
    busy = await tutor.learners.get("busy")
    for name, work in {
        "nothing": lambda: asyncio.sleep(2),
        "the import": lambda: tutor.import_export.import_file(busy, data),
        "the first read of the words": lambda: tutor.words.vocabulary(busy),
        "the export": lambda: tutor.import_export.export(busy),
        "the undoing": lambda: tutor.import_export.undo(busy),
    }.items():
        print(f"Another learner's longest wait during {name}: {1000 * await longest_wait(tutor, work()):.0f} ms")
    return learners


async def report_look_ups(tutor: Tutor, small: Learner, large: Learner) -> None:
    async def check(learner: Learner) -> None:
        mark(SENTENCE, await tutor.words.vocabulary(learner))

    look_ups: dict[str, Callable[[Learner], Awaitable[object]]] = {
        "Autocomplete, first letter": lambda learner: tutor.words.complete_listed(learner, "s"),
        "Autocomplete, three letters": lambda learner: tutor.words.complete_listed(learner, "con"),
        "A page of the list": lambda learner: tutor.words.page(learner, "known", 5),
        "Checking a sentence": check,
    }
    for name, look_up in look_ups.items():
        pairs = [(await seconds(look_up(small)), await seconds(look_up(large))) for _ in range(300)]
        few, many = (1000 * median(times) for times in zip(*pairs, strict=True))
        print(f"{name}: {few:.2f} ms with {SMALL} words, {many:.2f} ms with {LARGE:,} ({many / few:.2f} times)")


async def report_refusals(tutor: Tutor, learner: Learner) -> None:
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("collection.anki21b", zstandard.compress(bytes(2**30)))
    for name, data in {"A file past the limit": bytes(MAX_FILE_BYTES + 1), "A 1 GB deck": bomb.getvalue()}.items():
        start = time.perf_counter()
        with suppress(BadFile):
            await tutor.import_export.import_file(learner, data)
            raise AssertionError(f"{name} was taken")
        print(f"{name} is refused in {time.perf_counter() - start:.2f} s")


async def report() -> None:
    async with scratch_tutor() as tutor:
        learners = await report_imports(tutor)
        await report_look_ups(tutor, learners[SMALL], learners[LARGE])
        await report_refusals(tutor, learners[SMALL])
