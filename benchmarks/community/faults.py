"""`kill -9` of a worker, of Redis and of the bot, while learners chat, ask for examples and add words.

python -m benchmarks.community.faults [--kills 20] [--only bot] 2> bot.log
"""

import argparse
import asyncio
import os
import signal
import time
from collections.abc import Awaitable, Callable

from redis.asyncio import Redis

from benchmarks.community.deployment import (
    Deployment,
    RequestKind,
    SentRequest,
    count_outcomes,
    deploy,
    wait_for_answers,
)
from lexiboost.hosting.supervisor import STABLE_SECONDS
from lexiboost.hosting.tasks import in_background
from tests.processes import eventually

MIX: list[RequestKind] = ["example", "dm", "dm", "add"]
LEARNERS = 40
IN_FLIGHT = 3
"""Enough that every kill meets work in hand, and few enough that waits are not the queue's."""

Kill = Callable[[Deployment, int], Awaitable[list[SentRequest]]]
"""Kills one part, and returns the requests that the bot should still answer."""


async def main(kills: int, only: str | None) -> None:
    async with deploy(LEARNERS, workers="text") as deployment:
        print("| Killed | DMs | Slash commands | Confirmed words lost | Longest time from a kill to the answer |")
        print("| --- | --- | --- | --- | --- |")
        for part, kill in KILLS.items():
            if only in (None, part):
                print(f"| {part} | {await measure(deployment, kill, kills)} |", flush=True)


async def measure(deployment: Deployment, kill: Kill, kills: int) -> str:
    """Every request that was sent is counted, whatever became of it."""
    earlier = len(deployment.requests)
    delays = [0.0]
    async with in_background(keep_busy(deployment)):
        for number in range(kills):
            if kill is kill_worker:
                await wait_for_a_stable_worker(deployment)
            await asyncio.sleep(deployment.random.uniform(0.5, 1.5))
            killed = time.monotonic()
            in_hand = await kill(deployment, number)
            await wait_for_answers(in_hand)
            delays += [request.finished - killed for request in in_hand if request.finished]
            for request in in_hand:
                request.done.set()
    requests = list(deployment.requests.values())[earlier:]
    await wait_for_answers(requests)
    await asyncio.sleep(3)  # A second reply would come about now.
    messages = count_outcomes(request for request in requests if request.kind == "dm")
    commands = count_outcomes(request for request in requests if request.kind != "dm")
    lost, confirmed = await count_lost_words(deployment, requests)
    return f"{messages} | {commands} | {lost} of {confirmed} | {max(delays):.1f} s"


async def keep_busy(deployment: Deployment) -> None:
    while True:
        if deployment.discord.intents and len(unfinished(deployment)) < IN_FLIGHT:
            deployment.ask(deployment.random.choice(MIX))
        await asyncio.sleep(0.05)


def unfinished(deployment: Deployment) -> list[SentRequest]:
    return [request for request in deployment.requests.values() if not request.done.is_set()]


async def wait_for_a_stable_worker(deployment: Deployment) -> None:
    """Workers that die sooner are taken for a crash loop, and the next is started after a growing pause."""
    [worker] = await eventually(lambda: deployment.processes("text"))
    await asyncio.sleep(worker.create_time() + STABLE_SECONDS + 1 - time.time())


async def kill_worker(deployment: Deployment, _: int) -> list[SentRequest]:
    [worker] = await eventually(lambda: deployment.processes("text"))
    worker.kill()
    return unfinished(deployment)


async def kill_redis(deployment: Deployment, number: int) -> list[SentRequest]:
    socket = deployment.tutor.settings.data_dir / ("queue.sock" if number % 2 else "data.sock")
    async with Redis.from_url(f"unix://{socket}") as redis:
        os.kill((await redis.info())["process_id"], signal.SIGKILL)
    return unfinished(deployment)


async def kill_bot(deployment: Deployment, _: int) -> list[SentRequest]:
    deployment.discord.intents = None  # Nobody writes to a bot that is shown as offline.
    deployment.bot.kill()
    await deployment.bot.wait()
    # A command dies with the bot, and so does a DM that it had not yet recorded. They count, but are not waited for.
    recorded = {str(entry.message) for entry in await deployment.tutor.store.inbox.all()}
    for key, request in deployment.requests.items():
        if key not in recorded:
            request.done.set()
    in_hand = unfinished(deployment)
    await deployment.start_bot()
    return in_hand


async def count_lost_words(deployment: Deployment, requests: list[SentRequest]) -> tuple[int, int]:
    confirmed = [request for request in requests if request.kind == "add" and request.outcome == "answered"]
    lost = 0
    for request in confirmed:
        lost += request.word not in (await deployment.tutor.store.words.all(str(request.user), "en"))["known"]
    return lost, len(confirmed)


KILLS: dict[str, Kill] = {"worker": kill_worker, "redis": kill_redis, "bot": kill_bot}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--only", choices=KILLS)
    asyncio.run(main(**vars(parser.parse_args())))
