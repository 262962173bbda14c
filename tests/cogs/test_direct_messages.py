"""A DM that was accepted is answered once, wherever the bot stopped."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest

from lexiboost.client import LexiboostBot
from lexiboost_cogs.views.readback import Shown
from lexiboost_storage.inbox import Unanswered
from tests.cogs.simulation import answers, post, restart, said, voice
from tests.processes import eventually
from tests.voices import speak

pytestmark = pytest.mark.usefixtures("text_worker")


async def accept(tutor, message):
    await tutor.store.inbox.add(Unanswered(message.id, message.channel.id, str(message.author.id)))


async def start_again(env, tutor):
    """simcord gives a new bot only 5 seconds to settle, so the recovered work waits until it has."""
    attached, turn = asyncio.Event(), tutor.sessions.turn

    @asynccontextmanager
    async def once_attached(learner):
        await env.external_wait(attached.wait(), reason="the restart")
        async with turn(learner):
            yield

    with patch.object(tutor.sessions, "turn", once_attached):
        await env.restart_bot(LexiboostBot(tutor))
    attached.set()
    await eventually(lambda: is_empty(tutor.store.inbox))
    await env.settle()


async def is_empty(inbox):
    return not await inbox.all()


def bot_sent(env, source, text, **fields):
    reference = {"channel_id": str(source.channel.id), "message_id": str(source.id)}
    return post(env, env.backend.bot_user, source.channel, text, reference=reference, **fields)


async def test_a_stop_in_the_middle_of_the_work(env, mia, tutor, turns):
    private = mia.user.dm_channel
    sent = [post(env, mia, private, text) for text in ("I like tea.", "And you?")]
    while len(await tutor.store.inbox.all()) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0)
    await env.bot.unload_extension("lexiboost_cogs")
    assert len(await tutor.store.inbox.all()) == 2

    await start_again(env, tutor)
    assert [len(answers(private, message)) for message in sent] == [1, 1]
    assert await turns(mia) == ["I like tea.", "And you?"]
    assert not await tutor.store.inbox.all()


async def test_a_stop_after_the_reply_went_out(env, mia, tutor):
    message = await mia.send_dm("I like tea.")
    await accept(tutor, message)
    before = len(env.http_requests)
    await restart(env)
    await env.settle()
    assert not [request for request in env.http_requests[before:] if request.method in ("POST", "PATCH")]
    assert not await tutor.store.inbox.all()


@pytest.mark.parametrize("status", ["⏳ One moment…", "Un momento…"])
async def test_a_stop_after_the_turn_was_stored_finishes_the_draft(env, mia, tutor, turns, status):
    await env.bot.unload_extension("lexiboost_cogs")
    message = await mia.send_dm("I like tea.")
    await accept(tutor, message)
    stored = await tutor.chat.reply(await tutor.learners.get(mia.id), message.content, str(message.id))
    draft = bot_sent(env, message, f"Tea is\n-# {status}")

    await start_again(env, tutor)
    [reply] = answers(mia.user.dm_channel, message)
    assert (reply.id, said(reply.content), Shown.of(reply).is_final) == (draft.id, stored.text, True)
    assert await turns(mia) == ["I like tea."]


async def test_a_stop_after_the_transcript_repeats_no_message(env, mia, tutor, speech_worker):
    await env.bot.unload_extension("lexiboost_cogs")
    message = await mia.send_dm(**voice(env, mia.user.dm_channel, speak("We go to the park every morning.")))
    await accept(tutor, message)
    edit = {"type": 2, "style": 2, "label": "Editar", "custom_id": f"lexiboost:edit:{mia.id}:en:turn"}
    text = "-# He oído esto.\n> We go to the park every morning."
    shown = bot_sent(env, message, text, components=[{"type": 1, "components": [edit]}])

    await start_again(env, tutor)
    transcript, reply = answers(mia.user.dm_channel, message)
    assert transcript.id == shown.id
    assert reply.components


async def test_a_message_that_was_deleted_meanwhile_is_dropped(env, mia, tutor):
    await env.bot.unload_extension("lexiboost_cogs")
    message = await mia.send_dm("Oops.")
    await accept(tutor, message)
    await mia.user.delete(message)
    await start_again(env, tutor)
    assert not mia.user.dm_channel.history()
    assert not await tutor.store.inbox.all()


async def test_each_send_has_a_nonce_that_a_second_try_would_repeat(env, mia):
    message = await mia.send_dm("I like tea.")
    [sent] = [request.json for request in env.http_requests if request.path.endswith("/messages")]
    assert (sent["nonce"], sent["enforce_nonce"]) == (f"{message.id}-0", True)
