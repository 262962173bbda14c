"""500 learners against one bot: idle, at its capacity, and at 70% and 300% of that.

python -m benchmarks.community.load [--minutes 10] [--overload-minutes 2] 2> bot.log
"""

import argparse
import asyncio
import time

import numpy as np
import psutil

from benchmarks.community.deployment import (
    Deployment,
    RequestKind,
    SentRequest,
    count_outcomes,
    deploy,
    wait_for_answers,
)

MIX: list[RequestKind] = [*["example", "dm"] * 9, "voice", "voice"]  # type: ignore[list-item]
LEARNERS = 500
SATURATING_LEARNERS = 16
"""More than a worker takes at once, so that it is never idle."""


async def main(minutes: float, overload_minutes: float) -> None:
    async with deploy(LEARNERS) as deployment:
        print("| Load | Requests | Outcomes | Median wait | 95th percentile | Slowest acknowledgement | Memory |")
        print("| --- | --- | --- | --- | --- | --- | --- |")
        await closed_loop(deployment, 4, seconds=5)
        report("One at a time", deployment, await closed_loop(deployment, 1, seconds=30))
        started = time.monotonic()
        saturated = await closed_loop(deployment, SATURATING_LEARNERS, seconds=40)
        capacity = len(saturated) / (time.monotonic() - started)
        report(f"Capacity, {capacity:.2f} a second", deployment, saturated)
        for share, length in ((0.7, minutes), (3, overload_minutes)):
            memory: list[float] = []
            requests = await open_loop(deployment, share * capacity, 60 * length, memory)
            report(f"{share:.0%} for {length:g} min", deployment, requests, memory)


async def closed_loop(deployment: Deployment, learners: int, seconds: float) -> list[SentRequest]:
    """Each asks again as soon as it is answered."""
    requests: list[SentRequest] = []
    deadline = time.monotonic() + seconds

    async def keep_asking() -> None:
        while time.monotonic() < deadline:
            requests.append(request := deployment.ask(deployment.random.choice(MIX)))
            await asyncio.wait_for(request.done.wait(), 180)

    await asyncio.gather(*(keep_asking() for _ in range(learners)))
    return requests


async def open_loop(deployment: Deployment, rate: float, seconds: float, memory: list[float]) -> list[SentRequest]:
    """Requests come at random, however the bot is doing. Memory is noted at each quarter."""
    requests: list[SentRequest] = []
    started, moment = time.monotonic(), 0.0
    while (moment := moment + deployment.random.expovariate(rate)) < seconds:
        await asyncio.sleep(started + moment - time.monotonic())
        requests.append(deployment.ask(deployment.random.choice(MIX)))
        if len(memory) < 4 * moment / seconds:
            memory.append(megabytes(deployment))
    await wait_for_answers(requests)
    memory.append(megabytes(deployment))
    return requests


def megabytes(deployment: Deployment) -> float:
    processes = [psutil.Process(deployment.bot.pid), *deployment.processes("worker")]
    return sum(process.memory_info().rss for process in processes) / 1e6


def report(name: str, deployment: Deployment, requests: list[SentRequest], memory: list[float] | None = None) -> None:
    outcomes = count_outcomes(requests)
    median, tail = np.percentile([request.wait for request in requests if request.outcome == "answered"], [50, 95])
    slowest = max((r.acknowledged or np.inf) - r.sent for r in requests if r.kind == "example")
    sizes = ", ".join(f"{size:,.0f}" for size in memory or [megabytes(deployment)])
    print(
        f"| {name} | {len(requests)} | {outcomes} | {median:.2f} s | {tail:.2f} s | {slowest:.2f} s | {sizes} MB |",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--overload-minutes", type=float, default=2)
    asyncio.run(main(**vars(parser.parse_args())))
