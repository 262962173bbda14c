"""Bad moments: each gets a short, plain reply."""

import asyncio
import sys
from contextlib import suppress

import pytest
from redis import Redis, RedisError

from lexiboost.client import LexiboostBot
from lexiboost.hosting.embedded_redis import EmbeddedRedis
from lexiboost.hosting.runtime import open_tutor
from lexiboost.hosting.servers import redis_url
from lexiboost.hosting.tasks import in_background
from lexiboost.settings import Settings
from lexiboost_jobs.worker import serve
from lexiboost_storage.inbox import Unanswered
from tests.cogs.simulation import answers, controls, said, simulate, voice
from tests.processes import eventually

RAIN = "I take my umbrella when it is cold."


@pytest.fixture
def settings(request):
    """A queue of its own, which no worker serves."""
    return Settings(workers=(), **getattr(request, "param", {}))


class Stuck:
    capacity = 1

    async def run(self, job, report):
        await asyncio.Event().wait()


@pytest.fixture
async def stuck_worker(tutor, settings):
    stop = asyncio.Event()
    async with redis_url(settings, "queue") as url, in_background(serve(Stuck(), "text", url, stop)):
        await tutor.queue.wait_for_worker("text")
        yield


async def until_load(tutor, **wanted):
    async def is_so():
        load = await tutor.queue.load("text")
        return all(getattr(load, name) == number for name, number in wanted.items())

    await eventually(is_so)


@pytest.mark.parametrize("settings", [{"queue_limit": 1}], indirect=True)
async def test_a_full_queue(stuck_worker, mia, general, tutor):
    first, second = [await tutor.learners.get(number) for number in (1, 2)]
    async with in_background(tutor.chat.reply(first, "Hi")):
        await until_load(tutor, running=1, waiting=0)
        async with in_background(tutor.chat.reply(second, "Hi")):
            await until_load(tutor, waiting=1)
            assert "very busy" in (await mia.slash(general, "example", word="umbrella")).response.content


@pytest.mark.parametrize("settings", [{"job_timeout": 2}], indirect=True)
async def test_a_time_out(stuck_worker, env, mia, general, tutor):
    asking = asyncio.create_task(mia.slash(general, "example", word="umbrella"))
    await until_load(tutor, running=1, waiting=0)
    env.backend.advance_clock(tutor.settings.job_timeout + 1)
    assert (await asking).response.content == "Sorry, that took too long. Please try again."


async def test_a_long_wait_shows_the_place_in_line_and_ends_by_dm(stuck_worker, env, mia, general, tutor):
    async with in_background(tutor.chat.reply(await tutor.learners.get(1), "Hi")):
        await until_load(tutor, running=1, waiting=0)
        asking = asyncio.create_task(mia.slash(general, "example", word="umbrella"))
        await eventually(lambda: any("number 1 in line" in str(request.json) for request in env.http_requests))
        env.backend.advance_clock(16 * 60)
        await asking
    assert "try again" in mia.user.dm_channel.last_message.content


async def test_a_command_that_a_stop_cuts_short(stuck_worker, env, mia, general, tutor):
    asking = asyncio.create_task(mia.slash(general, "example", word="umbrella"))
    await until_load(tutor, running=1, waiting=0)
    await env.bot.unload_extension("lexiboost_cogs")
    assert "I had to stop" in (await asking).response.content


async def test_no_worker(env, mia, general, tutor):
    private = mia.user.dm_channel
    replies = [
        (await mia.slash(general, "example", word="umbrella")).response,
        *answers(private, await mia.send_dm("Hello!")),
        *answers(private, await mia.send_dm(**voice(env, private, b"OggS"))),
    ]
    assert [reply.content for reply in replies] == ["I am not ready yet. Please try again in a minute."] * 3
    assert not await tutor.store.inbox.all()


async def test_a_button_that_fails_leaves_its_message_as_it_was(env, mia, general, bank, monkeypatch):
    monkeypatch.setattr(sys.modules["lexiboost_cogs.replies.reply"], "SLOW_SECONDS", 0)
    await bank("umbrella", RAIN)
    card = (await mia.slash(general, "example", word="umbrella")).response
    before = card.content, list(controls(card))
    [trouble] = (await mia.click(card, label="Another")).followups
    assert "not ready" in trouble.content
    assert trouble.ephemeral
    assert any("⏳" in str(request.json) for request in env.http_requests)
    assert (card.content, list(controls(card))) == before


async def test_sentences_made_before_a_failure_are_shown(mia, general, bank):
    await bank("umbrella", RAIN)
    result = await mia.slash(general, "example", word="umbrella", count=3)
    assert said(result.response.content) == RAIN
    assert "not ready" in result.followups[0].content


@pytest.mark.parametrize("code", [50027, 10015])
async def test_a_result_that_outlives_its_token_comes_by_dm(env, mia, general, bank, code):
    await bank("umbrella", RAIN)
    env.inject_error("PATCH", "/webhooks/*", status=401, code=code)
    await mia.slash(general, "example", word="umbrella")
    [card] = mia.user.dm_channel.history()
    assert said(card.content) == RAIN
    assert "Another" in controls(card)


async def test_so_does_one_whose_deferral_came_too_late(env, mia, general, bank):
    await bank("umbrella", RAIN)
    env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await mia.slash(general, "example", word="umbrella")
    assert said(mia.user.dm_channel.last_message.content) == RAIN


async def test_a_reply_that_cannot_be_delivered_at_all_is_let_go(env, mia, tutor, caplog):
    env.inject_error("POST", "/channels/*/messages", status=403, code=50007, times=None)
    await mia.send_dm("Hello!")
    assert "could not be delivered: 50007" in caplog.text
    assert not await tutor.store.inbox.all()


@pytest.mark.parametrize("settings", [{"job_timeout": 0.3}], indirect=True)
async def test_after_a_restart_a_dm_waits_for_a_worker_but_not_for_ever(env, mia, tutor):
    await env.bot.unload_extension("lexiboost_cogs")
    message = await mia.send_dm("Hello!")
    await tutor.store.inbox.add(Unanswered(message.id, message.channel.id, str(mia.id)))
    await env.restart_bot(LexiboostBot(tutor))
    await env.settle()
    assert any("waking up" in str(request.json) for request in env.http_requests)
    [reply] = answers(mia.user.dm_channel, message)
    assert "not ready" in reply.content


async def test_redis_down(tmp_path, queue_url):
    with EmbeddedRedis(tmp_path / "outside", "data") as server:
        settings = Settings(workers=(), redis_url=server.url, queue_url=queue_url)
        async with open_tutor(settings) as tutor, simulate(LexiboostBot(tutor)) as env:
            mia = env.create_user("mia")
            env.bot.owner_id = mia.id
            await mia.slash("vocab add", words="harvest")
            with suppress(RedisError), Redis.from_url(server.url) as client:
                client.shutdown()
            replies = [(await mia.slash("vocab list")).response, *answers(mia.dm_channel, await mia.send_dm("Hi"))]
            assert ["Your words are safe" in reply.content for reply in replies] == [True, True]
            assert await mia.autocomplete("vocab remove", "words", "") == []
            assert "does not answer" in (await mia.slash("status")).response.content
            server.ensure_running()
            assert "harvest" in (await mia.slash("vocab list")).response.content
