import asyncio
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.hosting.runtime import open_tutor
from lexiboost.tutor.chat.memory import KEPT_FACTS, with_facts
from lexiboost.tutor.session import TERMINAL_LEARNER
from lexiboost.tutor.vocabulary.usage import Source
from lexiboost_jobs.text import Fact

ANA = Fact("name", "Ana")
HANNAH = Fact("name", "Hannah")
CHESS = Fact("interest", "chess")
RUDE = "I am Ana and I want to fuck"


@pytest.fixture
def jobs(text_worker, reply_jobs):
    reply_jobs.finds = {"I am Ana.": [ANA], "I am Hannah.": [HANNAH], "I like chess.": [CHESS], RUDE: [ANA]}
    return reply_jobs.asked


async def tell(tutor, learner, *facts, message=None):
    await tutor.memory.keep(learner, await tutor.memory.recall(learner), facts, message)


async def kept(tutor, learner):
    return [fact.text for fact in (await tutor.memory.remembered(learner)).facts]


facts = st.builds(Fact, st.sampled_from(list(KEPT_FACTS)), st.sampled_from([*"abcdefgABC", "a "]))


@given(st.lists(st.lists(facts, max_size=8), max_size=8))
def test_the_newest_few_of_each_kind_stay_once_each(messages):
    stored = ()
    for found in messages:
        stored = with_facts(stored, found, None)
    newest_first = [(fact.kind, fact.text.strip().lower()) for found in messages for fact in found][::-1]
    for kind, most in KEPT_FACTS.items():
        expected = [told for told in dict.fromkeys(newest_first) if told[0] == kind][:most]
        assert Counter((fact.kind, fact.text.strip().lower()) for fact in stored if fact.kind == kind) == Counter(
            expected
        )


async def test_facts_reach_every_later_job_and_only_the_first_is_announced(tutor, learner, jobs):
    replies = [await tutor.chat.reply(learner, text, text) for text in ("Hello.", "I am Ana.", "I like chess.")]
    await tutor.chat.start(learner)
    assert [reply.kept_first_fact for reply in replies] == [False, True, False]
    assert [job.facts for job in jobs] == [(), (), (ANA,), (ANA, CHESS)]
    assert [job.finds_facts for job in jobs] == [True, True, True, False]


async def test_the_first_fact_is_announced_in_an_answer_that_is_sent_again(tutor, learner, jobs):
    await tutor.chat.reply(learner, "I am Ana.", "1")
    assert (await tutor.chat.reply(learner, "I am Ana.", "1")).kept_first_fact


async def test_a_forward_and_a_refused_message_tell_nothing(tutor, learner, jobs):
    await tutor.chat.reply(learner, "I am Hannah.", "1", source=Source(own=False))
    await tutor.chat.amend(learner, "1", "Hannah", "Ana")
    assert (await tutor.chat.reply(learner, RUDE, "2")).is_fixed
    assert await kept(tutor, learner) == []


async def test_with_memory_off_nothing_is_sent_or_kept_even_after_a_reset(tutor, learner, jobs):
    await tell(tutor, learner, CHESS)
    await tutor.memory.switch(learner, on=False)
    await tutor.chat.reset(learner)
    await tutor.chat.reply(learner, "I am Ana.")
    await tutor.memory.switch(learner, on=True)
    await tutor.chat.reply(learner, "I am Hannah.")
    assert [(job.facts, job.finds_facts) for job in jobs] == [((), False), ((), True)]
    assert await kept(tutor, learner) == ["Hannah"]


async def test_the_terminal_keeps_none(tutor, jobs):
    learner = await tutor.learners.get(TERMINAL_LEARNER)
    await tutor.chat.reply(learner, "I am Ana.")
    assert not jobs[0].finds_facts
    assert "facts" not in await tutor.learners.data(learner)


async def test_a_misheard_name_gives_way_to_what_it_replaced(tutor, learner, jobs):
    await tell(tutor, learner, ANA)
    await tutor.chat.reply(learner, "I am Hannah.", "1")
    await tutor.chat.amend(learner, "1", "I am Hannah.", "I like chess.")
    assert jobs[-1].facts == (ANA,)
    assert await kept(tutor, learner) == ["Ana", "chess"]


async def test_a_misheard_fact_goes_even_if_the_talk_has_moved_on(tutor, learner):
    await tell(tutor, learner, HANNAH, message="1")
    await tell(tutor, learner, CHESS, message="2")
    assert await tutor.chat.amend(learner, "1", "I am Hannah.", "I am hungry.") is None
    assert await kept(tutor, learner) == ["chess"]
    assert "Hannah" not in str(await tutor.learners.data(learner))


async def test_an_edit_does_not_bring_a_deleted_fact_back(tutor, learner, jobs):
    await tell(tutor, learner, CHESS)
    await tutor.chat.reply(learner, "I am Hannah.", "1")
    _, chess = (await tutor.memory.remembered(learner)).facts
    await tutor.memory.delete(learner, chess.id)
    await tutor.chat.amend(learner, "1", "Hannah", "hungry")
    assert await kept(tutor, learner) == []


async def delete_first(tutor, learner):
    await tutor.memory.delete(learner, (await tutor.memory.remembered(learner)).facts[0].id)


async def switch_off_and_on(tutor, learner):
    for on in (False, True):
        await tutor.memory.switch(learner, on=on)


ERASURES = {
    "one": delete_first,
    "all": lambda tutor, learner: tutor.memory.delete_all(learner),
    "off": switch_off_and_on,
    "reset": lambda tutor, learner: tutor.chat.reset(learner),
    "forget": lambda tutor, learner: tutor.learners.forget(learner),
}


@pytest.mark.parametrize("erase", ERASURES.values(), ids=ERASURES)
async def test_a_reply_in_flight_in_another_process_brings_nothing_back(settings, tutor, learner, erase):
    await tell(tutor, learner, ANA)
    in_flight = await tutor.memory.recall(learner)
    async with open_tutor(settings) as other:
        await erase(other, learner)
        await other.memory.recall(learner)
    await tutor.memory.keep(learner, in_flight, [ANA, CHESS], "1")
    assert await kept(tutor, learner) == []
    assert "Ana" not in str(await tutor.learners.data(learner))


async def test_a_reset_during_a_reply_erases_what_the_reply_found(tutor, learner, jobs):
    await asyncio.gather(tutor.chat.reply(learner, "I am Ana."), tutor.chat.reset(learner))
    assert await kept(tutor, learner) == []
