import asyncio
from dataclasses import replace

import pytest

from lexiboost_jobs.queue import NoWorker
from lexiboost_storage.conversations import Conversation, StoredTurn


async def said(tutor, learner, speaker):
    return [turn.text for turn in (await tutor.store.conversations.get(learner.id)).turns if turn.speaker == speaker]


async def test_turns_are_remembered_until_a_reset(text_worker, tutor, learner):
    opening = await tutor.chat.start(learner, "food")
    reply = await tutor.chat.reply(learner, "I like rice.")
    assert await said(tutor, learner, "tutor") == [opening.text, reply.text]
    await tutor.chat.reset(learner)
    assert await said(tutor, learner, "tutor") == []


async def test_quick_messages_keep_their_order(text_worker, tutor, learner):
    lines = ["Hello.", "I have a dog.", "He is old."]
    await asyncio.gather(*(tutor.chat.reply(learner, line) for line in lines))
    assert await said(tutor, learner, "learner") == lines


async def test_a_message_delivered_twice_is_one_turn(text_worker, tutor, learner):
    first = await tutor.chat.reply(learner, "I like rice.", "7")
    assert (await tutor.chat.reply(learner, "I like rice.", "7")).text == first.text
    assert await said(tutor, learner, "learner") == ["I like rice."]


async def test_forgetting_during_a_reply_leaves_nothing(text_worker, tutor, learner):
    await asyncio.gather(tutor.chat.reply(learner, "I like rice."), tutor.learners.forget(learner))
    assert await tutor.learners.data(learner) == {}


async def test_a_question_about_a_word_is_answered_with_its_explanation(text_worker, tutor, learner):
    learner = replace(learner, stretch=5)
    assert "room" in (await tutor.chat.reply(learner, "what mean kitchen?")).text


async def test_simpler_lowers_the_stretch(text_worker, tutor, learner):
    assert (await tutor.chat.simplify(learner, "I adore magnificent gardens.")).text
    assert (await tutor.learners.get(learner.id)).stretch == learner.stretch - 1


async def test_a_failure_loses_nothing(tutor_without_workers):
    tutor = tutor_without_workers
    learner, before = await tutor.learners.get(1), Conversation(turns=(StoredTurn("tutor", "Hello!"),))
    await tutor.store.conversations.save(learner.id, before)
    for request in (tutor.chat.start, tutor.chat.reply):
        with pytest.raises(NoWorker):
            await request(learner, "food")
    assert await tutor.store.conversations.get(learner.id) == before
