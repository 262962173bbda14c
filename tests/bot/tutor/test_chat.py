import asyncio
from dataclasses import replace

import pytest

from lexiboost.tutor.chat.conversation import EASED_REPLIES
from lexiboost.tutor.chat.lists import as_spoken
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


async def test_simpler_eases_a_few_replies_of_this_conversation_only(text_worker, tutor, learner, reply_jobs):
    await tutor.chat.start(learner)
    assert (await tutor.chat.simplify(learner, "I adore magnificent gardens.")).text
    for _ in range(EASED_REPLIES + 1):
        await tutor.chat.reply(learner, "Yes.")
    await tutor.chat.simplify(learner, "I adore magnificent gardens.")
    await tutor.chat.start(learner)
    assert [job.stretch for job in reply_jobs.asked] == [1, *[0] * EASED_REPLIES, 1, 1]
    assert await tutor.learners.get(learner.id) == learner


async def test_simpler_brings_no_conversation_back(text_worker, tutor, learner):
    await tutor.chat.simplify(learner, "I adore magnificent gardens.")
    assert await tutor.learners.data(learner) == {}


async def test_a_job_holds_the_last_hundred_turns(text_worker, tutor, learner, reply_jobs):
    turns = tuple(StoredTurn("tutor" if number % 2 else "learner", f"{number}.") for number in range(120))
    await tutor.store.conversations.save(learner.id, Conversation(turns=turns))
    await tutor.chat.reply(learner, "Yes.")
    assert [turn.text for turn in reply_jobs.asked[0].turns[-101:-1]] == [turn.text for turn in turns[-100:]]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Yes", "Yes."),
        ('She said: "Go home!"', 'She said: "Go home!"'),
        ("You need:\n- eggs\n- milk (cold)", "You need: eggs. milk (cold)."),
        ("1. Wash it.\n\n2. Add 1.5 cups\nThat is all.", "1: Wash it. 2: Add 1.5 cups. That is all."),
    ],
)
def test_the_items_of_a_list_are_spoken_apart(written, spoken):
    assert as_spoken(written) == spoken


async def test_a_failure_loses_nothing(tutor_without_workers):
    tutor = tutor_without_workers
    learner, before = await tutor.learners.get(1), Conversation(turns=(StoredTurn("tutor", "Hello!"),))
    await tutor.store.conversations.save(learner.id, before)
    for request in (tutor.chat.start, tutor.chat.reply):
        with pytest.raises(NoWorker):
            await request(learner, "food")
    assert await tutor.store.conversations.get(learner.id) == before
