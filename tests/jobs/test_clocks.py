import asyncio
import time
from functools import partial

from lexiboost_jobs.queue import InLine
from tests.jobs.errands import Errand, begin, release
from tests.processes import eventually

HOUR = 3600


async def test_workers_with_wrong_clocks_are_counted_and_take_over_from_each_other(queue, start_worker):
    async def counts(workers):
        return await queue.workers("text") == workers

    fast = start_worker(clock_skew=HOUR)
    await eventually(partial(counts, 1), 30)
    [asked] = await begin(queue, Errand("one", "go"))
    slow = start_worker(clock_skew=-HOUR)
    await eventually(partial(counts, 2), 30)
    fast.kill()
    fast.wait()
    release("go")
    assert await asked == "one"
    await eventually(partial(counts, 1), 30)
    assert await queue.ask(Errand("two")) == "two"
    slow.terminate()
    await eventually(partial(counts, 0), 30)


async def test_an_asker_with_a_fast_clock_takes_nobodys_place(queue, worker, monkeypatch):
    running = await begin(queue, Errand("a", "go"), Errand("b", "go"))
    waiting = [await join_line(queue, "c", place=1)]
    later = time.time() + HOUR
    monkeypatch.setattr(time, "time", lambda: later)
    waiting.append(await join_line(queue, "d", place=2))
    release("go")
    assert await asyncio.gather(*running, *waiting) == ["a", "b", "c", "d"]


async def join_line(queue, name, place):
    heard = []
    asked = asyncio.create_task(queue.ask(Errand(name), heard.append))
    assert await eventually(lambda: heard) == [InLine(place)]
    return asked
