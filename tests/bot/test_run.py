import asyncio
import os
import signal
from asyncio.subprocess import PIPE

import discord
import psutil
import pytest

from lexiboost.hosting.runtime import open_queue, open_store
from lexiboost.settings import Settings
from tests.bot.loopback_discord import TOKEN, LoopbackDiscord
from tests.processes import eventually, have_ended


@pytest.fixture
async def loopback():
    async with LoopbackDiscord.serve() as server:
        yield server


@pytest.fixture
async def run(loopback):
    started = []

    async def start(**variables):
        command = [*loopback.lexiboost, "run"]
        started.append(
            await asyncio.create_subprocess_exec(*command, env=os.environ | variables, stdout=PIPE, stderr=PIPE)
        )
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.terminate()
            await process.communicate()


def workers_of(bot, kind):
    children = psutil.Process(bot.pid).children()
    return [child for child in children if child.status() != psutil.STATUS_ZOMBIE and kind in child.cmdline()]


@pytest.mark.parametrize(("token", "says"), [("", "DISCORD_TOKEN is not set"), ("bad-token", "Discord refused")])
async def test_a_bad_token_gets_one_sentence_before_anything_starts(run, token, says):
    bot = await run(DISCORD_TOKEN=token)
    _, errors = await bot.communicate()
    [line] = errors.decode().splitlines()
    assert line.startswith(says)
    assert bot.returncode == 1
    assert not os.access("data", os.F_OK)


async def test_run_starts_everything_replaces_a_worker_and_stops_everything(run, loopback):
    bot = await run(DISCORD_TOKEN=TOKEN)
    assert f"/oauth2/authorize?client_id={loopback.backend.application_id}".encode() in await bot.stdout.readline()
    assert {"example", "chat", "vocab", "Transcribe"} <= {name for name, _ in loopback.backend.commands[None]}
    assert not discord.Intents._from_value(await eventually(lambda: loopback.intents)).message_content

    second = await run(DISCORD_TOKEN=TOKEN)
    assert b"already running" in (await second.communicate())[1]

    [victim] = workers_of(bot, "speech")
    victim.kill()
    await eventually(lambda: have_ended([victim]))
    async with open_queue(Settings()) as (queue, _):
        await queue.wait_for_worker("text")
        await eventually(lambda: workers_of(bot, "speech"))
        await queue.wait_for_worker("speech")

    family = psutil.Process(bot.pid).children(recursive=True)
    assert "libtorch" not in str(psutil.Process(bot.pid).memory_maps() if psutil.LINUX else "")
    bot.send_signal(signal.SIGINT)
    _, errors = await bot.communicate()
    assert bot.returncode == 0
    assert have_ended(family)
    assert b"Traceback" not in errors
    assert TOKEN.encode() not in errors


async def test_workers_end_with_a_killed_bot_and_the_next_run_takes_over(run):
    killed = await run(DISCORD_TOKEN=TOKEN, LEXIBOOST_WORKERS="speech")
    await killed.stdout.readline()
    [worker] = await eventually(lambda: workers_of(killed, "speech"))
    servers = [child for child in psutil.Process(killed.pid).children() if child != worker]
    killed.kill()
    await eventually(lambda: have_ended([worker]))

    bot = await run(DISCORD_TOKEN=TOKEN, LEXIBOOST_WORKERS="none")
    assert b"Invite" in await bot.stdout.readline()
    bot.terminate()
    await bot.communicate()
    assert bot.returncode == 0
    assert len(servers) == 2
    await eventually(lambda: have_ended(servers), 10)


async def test_a_hangup_stops_the_bot_and_its_servers(run):
    bot = await run(DISCORD_TOKEN=TOKEN, LEXIBOOST_WORKERS="none")
    await bot.stdout.readline()
    servers = psutil.Process(bot.pid).children()
    bot.send_signal(signal.SIGHUP)
    await bot.communicate()
    assert (bot.returncode, len(servers)) == (0, 2)
    assert have_ended(servers)


async def test_a_dm_that_a_killed_bot_accepted_is_answered_once_by_the_next(run, loopback, text_worker, queue_url):
    variables = {"DISCORD_TOKEN": TOKEN, "LEXIBOOST_WORKERS": "none", "LEXIBOOST_QUEUE_URL": queue_url}
    killed = await run(**variables)
    await eventually(lambda: loopback.intents)
    loopback.on_request = lambda method, path, body: path.endswith("/typing") and killed.kill()
    message = loopback.send_dm(loopback.backend.make_user("mia").id, "I like rice.")
    await eventually(lambda: killed.returncode)

    replies = []
    loopback.on_request = lambda method, path, body: body and "message_reference" in body and replies.append(body)
    await run(**variables)
    await eventually(lambda: replies)
    async with open_store(Settings()) as store:

        async def is_settled():
            return not await store.inbox.all()

        await eventually(is_settled)
    assert [int(reply["message_reference"]["message_id"]) for reply in replies] == [message.id]
