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

from benchmarks.community.stage import Action, Request, Stage, open_stage, settle
from lexiboost.hosting.tasks import in_background
from tests.processes import eventually

MIX: list[Action] = ["example", "dm", "dm", "add"]
IN_FLIGHT = 3


async def main(kills: int) -> None:
    async with open_stage(40, workers="text") as stage:
        print("| Killed | Requests | Outcomes | Confirmed words lost | Longest wait for work in hand |")
        print("| --- | --- | --- | --- | --- |")
        for name, kill in (
            ("Text worker", kill_worker),
            ("Redis, data and queue in turn", kill_redis),
            ("Bot", kill_bot),
        ):
            stage.requests.clear()
            delays: list[float] = []
            async with in_background(keep_busy(stage)):
                for number in range(kills):
                    await asyncio.sleep(stage.random.uniform(0.5, 1.5))
                    killed = time.monotonic()
                    in_hand = await kill(stage, number)
                    await settle(in_hand)
                    delays += [(request.finished or time.monotonic()) - killed for request in in_hand]
            requests = list(stage.requests.values())
            await settle(requests)
            await asyncio.sleep(3)  # A second reply would come about now.
            outcomes = ", ".join(
                f"{count} {outcome}" for outcome, count in Counter(r.outcome for r in requests).items()
            )
            lost, confirmed = await count_lost_words(stage, requests)
            print(
                f"| {name} | {len(requests)} | {outcomes} | {lost} of {confirmed} | {max(delays):.1f} s |", flush=True
            )


async def keep_busy(stage: Stage) -> None:
    while True:
        if stage.discord.intents and len(unfinished(stage)) < IN_FLIGHT:
            stage.ask(stage.random.choice(MIX))
        await asyncio.sleep(0.05)


def unfinished(stage: Stage) -> list[Request]:
    return [request for request in stage.requests.values() if not request.done.is_set()]


async def kill_worker(stage: Stage, _: int) -> list[Request]:
    [worker] = await eventually(lambda: stage.processes("text"))
    worker.kill()
    return unfinished(stage)


async def kill_redis(stage: Stage, number: int) -> list[Request]:
    socket = stage.tutor.settings.data_dir / ("queue.sock" if number % 2 else "data.sock")
    async with Redis.from_url(f"unix://{socket}") as redis:
        os.kill((await redis.info())["process_id"], signal.SIGKILL)
    return unfinished(stage)


async def kill_bot(stage: Stage, _: int) -> list[Request]:
    stage.bot.kill()
    await stage.bot.wait()
    await eventually(lambda: not stage.discord.intents)
    # A command dies with the bot, and so does a DM that it had not yet taken in.
    accepted = {str(entry.message) for entry in await stage.tutor.store.inbox.all()}
    for key, request in list(stage.requests.items()):
        if not request.done.is_set() and key not in accepted:
            del stage.requests[key]
    in_hand = unfinished(stage)
    await stage.start_bot()
    return in_hand


async def count_lost_words(stage: Stage, requests: list[Request]) -> tuple[int, int]:
    confirmed = [request for request in requests if request.action == "add" and request.outcome == "answered"]
    lost = 0
    for request in confirmed:
        lost += request.word not in (await stage.tutor.store.words.all(str(request.user), "en"))["known"]
    return lost, len(confirmed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    asyncio.run(main(**vars(parser.parse_args())))
