import asyncio
import random
from types import SimpleNamespace

import pytest
from redis.asyncio import Redis
from redis.exceptions import ResponseError

from lexiboost.hosting.runtime import open_tutor
from lexiboost.hosting.servers import redis_url
from lexiboost.tutor.session import MAX_WAITING, TERMINAL_LEARNER, Forgotten, Sessions, TooFast
from lexiboost_storage.erasure import RewriteFailed
from lexiboost_storage.inbox import Unanswered
from tests.processes import eventually


async def test_one_learners_requests_wait_in_order_and_hold_up_nobody_else(store):
    sessions, release, order = Sessions(store, 100), asyncio.Event(), []

    async def ask(learner, name):
        async with sessions.request(learner):
            order.append(name)
            if learner == "flood":
                await release.wait()

    flood = [asyncio.create_task(ask("flood", number)) for number in range(MAX_WAITING)]
    await eventually(lambda: order)
    with pytest.raises(TooFast):
        await ask("flood", "one too many")
    await ask("other", "other")
    release.set()
    await asyncio.gather(*flood)
    assert order == [0, "other", *range(1, MAX_WAITING)]


async def test_the_rate_is_for_each_learner_and_each_minute(store, monkeypatch):
    sessions, now = Sessions(store, 2), [0.0]
    monkeypatch.setattr("lexiboost.tutor.session.time", SimpleNamespace(monotonic=lambda: now[0]))
    for learner in ["1", "1", "2", *[TERMINAL_LEARNER] * 5]:
        sessions.count(learner)
    with pytest.raises(TooFast):
        sessions.count("1")
    now[0] = 61
    sessions.count("1")


@pytest.mark.parametrize("seed", range(5))
async def test_messages_keep_their_order_however_long_each_takes_to_admit(store, seed):
    sessions, chance, answered = Sessions(store, 100), random.Random(seed), []
    admitted = [chance.random() < 0.7 for _ in range(MAX_WAITING)]

    async def receive(number):
        async def admit():
            await asyncio.sleep(chance.random() / 50)
            return admitted[number]

        async def answer():
            async with sessions.request("1"):
                answered.append(number)

        await sessions.receive(Unanswered(number, 7, "1"), admit, answer)

    await asyncio.gather(*map(receive, range(MAX_WAITING)))
    assert answered == [number for number in range(MAX_WAITING) if admitted[number]]
    assert not await store.inbox.all()


def on_disk(settings):
    return b"".join(file.read_bytes() for file in settings.data_dir.rglob("*.aof"))


@pytest.mark.parametrize("work", ["reply", "example"])
async def test_an_erasure_from_another_process_outlasts_the_work_in_hand(
    text_worker, settings, tutor, monkeypatch, work
):
    learner, ask = await tutor.learners.get(987654321), tutor.queue.ask
    await tutor.chat.reply(learner, "I like tea.")

    async def erased_meanwhile(*job, **options):
        async with open_tutor(settings) as other:
            await other.learners.forget(learner)
        return await ask(*job, **options)

    monkeypatch.setattr(tutor.queue, "ask", erased_meanwhile)
    first = tutor.chat.reply(learner, "And you?") if work == "reply" else tutor.examples.write(learner, "ladder")
    outcomes = await asyncio.gather(first, tutor.chat.reply(learner, "Hello?"), return_exceptions=True)
    assert not await tutor.store.export(learner.id)
    assert learner.id.encode() not in on_disk(settings)
    assert list(map(type, outcomes)) == [Forgotten, Forgotten]

    monkeypatch.setattr(tutor.queue, "ask", ask)
    await tutor.chat.reply(learner, "I am back.")
    assert (await tutor.store.conversations.get(learner.id)).turns[0].text == "I am back."


async def test_what_a_learner_sends_after_their_own_erasure_is_a_new_start(text_worker, tutor, learner):
    await asyncio.gather(
        tutor.chat.reply(learner, "I like tea."), tutor.learners.forget(learner), tutor.chat.reply(learner, "Hello!")
    )
    turns = (await tutor.store.conversations.get(learner.id)).turns
    assert [turn.text for turn in turns if turn.speaker == "learner"] == ["Hello!"]


@pytest.fixture
async def rewrites(settings, tutor):
    async with redis_url(settings, "data") as url, Redis.from_url(url) as redis:

        async def count():
            return (await redis.info("commandstats")).get("cmdstat_bgrewriteaof", {"calls": 0})["calls"]

        yield count


async def test_erasing_nothing_rewrites_nothing(tutor, learner, rewrites):
    for _ in range(3):
        await tutor.learners.forget(learner)
    assert await rewrites() == 0


async def test_erasures_that_come_together_share_a_rewrite(settings, tutor, rewrites):
    learners = [await tutor.learners.set_level(await tutor.learners.get(7770000 + place), "B1") for place in range(12)]
    assert b"7770011" in on_disk(settings)
    await asyncio.gather(*map(tutor.learners.forget, learners))
    assert await rewrites() <= 2
    assert b"77700" not in on_disk(settings)


async def test_a_conversation_that_was_reset_is_erased_from_the_files(text_worker, settings, tutor):
    learner = await tutor.learners.get(987654321)
    await tutor.chat.start(learner)
    await tutor.chat.reset(learner)
    assert learner.id.encode() in on_disk(settings)
    await tutor.learners.forget(learner)
    assert learner.id.encode() not in on_disk(settings)


async def test_a_rewrite_that_cannot_start_is_reported_and_tried_again(settings, tutor, monkeypatch):
    async def cannot_fork(_):
        raise ResponseError("Can't execute an AOF background rewriting.")

    learner = await tutor.learners.set_level(await tutor.learners.get(987654321), "B1")
    with monkeypatch.context() as patch:
        patch.setattr(Redis, "bgrewriteaof", cannot_fork)
        with pytest.raises(RewriteFailed):
            await tutor.learners.forget(learner)
    assert learner.id.encode() in on_disk(settings)
    await tutor.learners.forget(learner)
    assert learner.id.encode() not in on_disk(settings)
