"""`kill -9` of a worker, of Redis and of the bot, while learners chat, ask for examples and add words.

python -m benchmarks.community.faults [--kills 20] 2> bot.log
"""

import argparse
import asyncio
import os
import signal
import time
from collections import Counter

from redis.asyncio import Redis

from benchmarks.community.deployment import Deployment, RequestKind, SentRequest, deploy, wait_for_answers
from lexiboost.hosting.tasks import in_background
from tests.processes import eventually

MIX: list[RequestKind] = ["example", "dm", "dm", "add"]
IN_FLIGHT = 3


async def main(kills: int) -> None:
    async with deploy(40, workers="text") as deployment:
        print("| Killed | Requests | Outcomes | Confirmed words lost | Longest wait for work in hand |")
        print("| --- | --- | --- | --- | --- |")
        for name, kill in (
            ("Text worker", kill_worker),
            ("Redis, data and queue in turn", kill_redis),
            ("Bot", kill_bot),
        ):
            deployment.requests.clear()
            delays: list[float] = []
            async with in_background(keep_busy(deployment)):
                for number in range(kills):
                    await asyncio.sleep(deployment.random.uniform(0.5, 1.5))
                    killed = time.monotonic()
                    in_hand = await kill(deployment, number)
                    await wait_for_answers(in_hand)
                    delays += [(request.finished or time.monotonic()) - killed for request in in_hand]
            requests = list(deployment.requests.values())
            await wait_for_answers(requests)
            await asyncio.sleep(3)  # A second reply would come about now.
            outcomes = ", ".join(
                f"{count} {outcome}" for outcome, count in Counter(r.outcome for r in requests).items()
            )
            lost, confirmed = await count_lost_words(deployment, requests)
            print(
                f"| {name} | {len(requests)} | {outcomes} | {lost} of {confirmed} | {max(delays):.1f} s |", flush=True
            )


async def keep_busy(deployment: Deployment) -> None:
    while True:
        if deployment.discord.intents and len(unfinished(deployment)) < IN_FLIGHT:
            deployment.ask(deployment.random.choice(MIX))
        await asyncio.sleep(0.05)


def unfinished(deployment: Deployment) -> list[SentRequest]:
    return [request for request in deployment.requests.values() if not request.done.is_set()]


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
    deployment.bot.kill()
    await deployment.bot.wait()
    await eventually(lambda: not deployment.discord.intents)
    # A command dies with the bot, and so does a DM that it had not yet taken in.
    accepted = {str(entry.message) for entry in await deployment.tutor.store.inbox.all()}
    for key, request in list(deployment.requests.items()):
        if not request.done.is_set() and key not in accepted:
            del deployment.requests[key]
    in_hand = unfinished(deployment)
    await deployment.start_bot()
    return in_hand


async def count_lost_words(deployment: Deployment, requests: list[SentRequest]) -> tuple[int, int]:
    confirmed = [request for request in requests if request.kind == "add" and request.outcome == "answered"]
    lost = 0
    for request in confirmed:
        lost += request.word not in (await deployment.tutor.store.words.all(str(request.user), "en"))["known"]
    return lost, len(confirmed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    asyncio.run(main(**vars(parser.parse_args())))
