"""500 learners against one bot: idle, at its capacity, and at 70% and 300% of that.

python -m benchmarks.community.load [--minutes 10] [--overload-minutes 2] 2> bot.log
"""

import argparse
import asyncio
import time
from collections import Counter

import numpy as np
import psutil

from benchmarks.community.stage import Action, Request, Stage, open_stage, settle

MIX: list[Action] = [*["example", "dm"] * 9, "voice", "voice"]  # type: ignore[list-item]
LEARNERS = 500
SATURATING_LEARNERS = 16


async def main(minutes: float, overload_minutes: float) -> None:
    async with open_stage(LEARNERS) as stage:
        print("| Load | Requests | Outcomes | Median wait | 95th percentile | Slowest acknowledgement | Memory |")
        print("| --- | --- | --- | --- | --- | --- | --- |")
        await closed_loop(stage, 4, seconds=5)
        report("One at a time", stage, await closed_loop(stage, 1, seconds=30))
        started = time.monotonic()
        saturated = await closed_loop(stage, SATURATING_LEARNERS, seconds=40)
        capacity = len(saturated) / (time.monotonic() - started)
        report(f"Capacity, {capacity:.2f} a second", stage, saturated)
        for share, length in ((0.7, minutes), (3, overload_minutes)):
            memory: list[float] = []
            requests = await open_loop(stage, share * capacity, 60 * length, memory)
            report(f"{share:.0%} for {length:g} min", stage, requests, memory)


async def closed_loop(stage: Stage, learners: int, seconds: float) -> list[Request]:
    """Each asks again as soon as it is answered."""
    requests: list[Request] = []
    deadline = time.monotonic() + seconds

    async def keep_asking() -> None:
        while time.monotonic() < deadline:
            requests.append(request := stage.ask(stage.random.choice(MIX)))
            await asyncio.wait_for(request.done.wait(), 180)

    await asyncio.gather(*(keep_asking() for _ in range(learners)))
    return requests


async def open_loop(stage: Stage, rate: float, seconds: float, memory: list[float]) -> list[Request]:
    """Requests come at random, however the bot is doing. Memory is noted at each quarter."""
    requests: list[Request] = []
    started, moment = time.monotonic(), 0.0
    while (moment := moment + stage.random.expovariate(rate)) < seconds:
        await asyncio.sleep(started + moment - time.monotonic())
        requests.append(stage.ask(stage.random.choice(MIX)))
        if len(memory) < 4 * moment / seconds:
            memory.append(megabytes(stage))
    await settle(requests)
    memory.append(megabytes(stage))
    return requests


def megabytes(stage: Stage) -> float:
    processes = [psutil.Process(stage.bot.pid), *stage.processes("worker")]
    return sum(process.memory_info().rss for process in processes) / 1e6


def report(name: str, stage: Stage, requests: list[Request], memory: list[float] | None = None) -> None:
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in Counter(r.outcome for r in requests).most_common())
    median, tail = np.percentile([request.wait for request in requests if request.outcome == "answered"], [50, 95])
    slowest = max((r.acknowledged or np.inf) - r.sent for r in requests if r.action == "example")
    sizes = ", ".join(f"{size:,.0f}" for size in memory or [megabytes(stage)])
    print(
        f"| {name} | {len(requests)} | {outcomes} | {median:.2f} s | {tail:.2f} s | {slowest:.2f} s | {sizes} MB |",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--overload-minutes", type=float, default=2)
    asyncio.run(main(**vars(parser.parse_args())))
