import asyncio

import pytest

from lexiboost.hosting.host import host_tutor
from lexiboost.hosting.runtime import open_tutor
from lexiboost.tutor.practice.review import CardGone
from lexiboost.tutor.practice.schedule import NEW_WORDS_A_DAY, WORDS_IN_PLAY
from lexiboost_jobs.queue import NoWorker
from lexiboost_jobs.text import ReplyJob, Sentence
from lexiboost_lexicon import lexicon_for
from tests.processes import eventually


async def answer_next(tutor, learner, typed):
    return await tutor.review.answer(learner, (await tutor.review.next(learner)).id, typed)


async def test_a_newcomer_has_nothing_due_and_nothing_stored(alone, ana):
    assert await alone.review.next(ana) is None
    assert (await alone.schedule.due(ana)).next_in_days is None
    assert await alone.learners.data(ana) == {}


async def test_a_word_comes_back_ever_later_in_fresh_sentences_until_it_is_known(alone, ana, learn, clock):
    await learn("ladder")
    outcomes = []
    while not outcomes or not outcomes[-1].became_known:
        outcomes.append(await answer_next(alone, ana, " Ladder! "))
        clock.wait(outcomes[-1].next_in_days - 1)
        assert await alone.review.next(ana) is None
        clock.wait(1)
    waits = [outcome.next_in_days for outcome in outcomes]
    assert len(waits) >= 3 and waits == sorted(set(waits))
    assert len({outcome.sentence.text for outcome in outcomes}) == len(outcomes)
    assert (await alone.words.vocabulary(ana)).knows("ladder")
    assert await alone.review.next(ana) is None


async def test_a_missed_word_comes_again_after_the_others(alone, ana, learn):
    await learn("ladder", "umbrella")
    missed = await answer_next(alone, ana, "")
    assert (missed.is_right, missed.next_in_days, missed.left) == (False, 0, 2)
    [other] = {"ladder", "umbrella"} - {missed.word}
    assert (await answer_next(alone, ana, other)).is_right
    again = await answer_next(alone, ana, missed.word)
    assert again.is_right and again.sentence.text != missed.sentence.text
    assert await alone.review.next(ana) is None


async def test_a_card_outlives_a_restart_and_is_answered_once(alone, ana, learn, clock):
    await learn("ladder")
    card = await alone.review.next(ana)
    assert "ladder" not in repr(card)
    async with open_tutor(alone.settings) as restarted:
        restarted.days.clock = clock
        assert await restarted.review.next(ana) == card
        answers = (tutor.review.answer(ana, card.id, "ladder") for tutor in (alone, restarted, alone))
        results = await asyncio.gather(*answers, return_exceptions=True)
    assert sum(isinstance(result, CardGone) for result in results) == 2


async def test_hints_add_letters_but_never_the_last_and_bring_the_word_back_sooner(alone, ana, learn):
    await learn("ladder")
    card = await alone.review.next(ana)
    assert (await alone.review.hint(ana, card.id)).hint.count("_") == card.hint.count("_") - 1
    for _ in "ladder":
        card = await alone.review.hint(ana, card.id)
    assert card.hint.count("_") == 1 and not card.has_more_hints
    assert (await alone.review.answer(ana, card.id, "ladder")).next_in_days == 1


async def test_new_words_come_a_few_a_day_and_unusable_ones_never(alone, ana, learn, clock):
    await alone.store.words.put(ana.id, "en", ["qzxv"], "learning")
    await learn(*lexicon_for("en").ranked(3001, 3005 + NEW_WORDS_A_DAY))
    assert (await alone.schedule.due(ana)).today == NEW_WORDS_A_DAY
    await answer_next(alone, ana, "")
    await learn("ladder")
    assert (await alone.schedule.due(ana)).today == NEW_WORDS_A_DAY
    clock.wait(1)
    assert (await alone.schedule.due(ana)).today == NEW_WORDS_A_DAY + 1
    scheduled, _ = await alone.store.reviews.deck(ana.id, "en").words()
    assert "qzxv" not in scheduled


async def test_a_word_that_is_no_longer_being_learnt_is_not_asked(alone, ana, learn):
    await learn("ladder")
    card = await alone.review.next(ana)
    await alone.words.add(ana, "ladder", "known")
    with pytest.raises(CardGone):
        await alone.review.answer(ana, card.id, "")
    assert await alone.review.next(ana) is None


async def test_a_card_is_dropped_when_its_words_are_no_longer_known(alone, ana, learn):
    await learn("ladder")
    await alone.review.next(ana)
    await alone.words.remove(ana, "there")
    await alone.schedule.due(ana)
    with pytest.raises(NoWorker):
        await alone.review.next(ana)


async def test_a_card_is_dropped_when_its_sentence_is_banned(alone, ana, learn):
    await learn("ladder")
    card = await alone.review.next(ana)
    await alone.store.bank.settle("en", f"{card.before.text}ladder{card.after.text}", ban=True)
    assert (await alone.review.next(ana)).before != card.before


async def test_a_prepared_card_needs_no_vocabulary(alone, ana, learn, monkeypatch):
    await learn("ladder")
    assert await alone.prefetcher.prefetch_one(ana, alone.queue.ask)
    monkeypatch.delattr(type(alone.words), "vocabulary")
    assert (await alone.review.next(ana)).hint.startswith("l")


@pytest.mark.parametrize("text", ["I have a cat.", "A ladder is a ladder."])
async def test_a_sentence_without_exactly_one_gap_makes_no_card(alone, ana, text):
    async def ask(job):
        return Sentence(text)

    await alone.words.add(ana, "ladder", "learning")
    assert await alone.prefetcher.prefetch_one(ana, ask)
    assert await alone.review.prepared(ana) is None
    assert not await alone.prefetcher.prefetch_one(ana, ask)


async def test_a_learner_forgotten_while_a_card_is_written_stays_forgotten(alone, ana, clock):
    async def ask(job):
        await alone.learners.forget(ana)
        return Sentence("I saw the ladder there.")

    await alone.words.add(ana, "ladder", "learning")
    await alone.reminders.set(ana, "9:00", "UTC")
    assert await alone.prefetcher.prefetch_one(ana, ask)
    assert await alone.store.backup.is_empty()


async def test_the_host_prepares_cards_with_the_real_model(text_worker, settings):
    async with host_tutor(settings) as tutor:
        learner = await tutor.learners.get(1)
        await tutor.words.add(learner, "ladder", "learning")
        card = await eventually(lambda: tutor.review.prepared(learner))
        assert (await tutor.review.answer(learner, card.id, "ladder")).is_right


async def test_only_due_words_go_into_conversation_and_talk_counts_as_practice(
    text_worker, tutor, learner, monkeypatch
):
    await tutor.words.add(learner, "ladder", "learning")
    await answer_next(tutor, learner, "ladder")
    await tutor.words.add(learner, "umbrella", "learning")
    jobs, ask = [], tutor.queue.ask
    monkeypatch.setattr(tutor.queue, "ask", lambda job, listener: jobs.append(job) or ask(job, listener))
    await tutor.chat.reply(learner, "Hello.")
    assert [job.practise for job in jobs if isinstance(job, ReplyJob)] == [("umbrella",)]
    talker = await tutor.learners.get(2)
    await tutor.chat.reply(talker, "Hello.")
    assert await tutor.days.streak(talker) == 1


async def test_of_a_long_list_to_learn_all_but_a_few_due_words_count_as_new(text_worker, tutor, learner, monkeypatch):
    words = lexicon_for("en").ranked(8001, 10_000)
    await tutor.import_export.import_file(learner, "\n".join(words).encode(), "learning")
    jobs, ask = [], tutor.queue.ask
    monkeypatch.setattr(tutor.queue, "ask", lambda job, listener: jobs.append(job) or ask(job, listener))
    await tutor.examples.write(learner, "door", asked=False)
    await tutor.chat.reply(learner, "Hello.")
    due, _ = await tutor.store.reviews.deck(learner.id, "en").due_by(await tutor.schedule.fit(learner), 100)
    for job in jobs:
        in_play = {word for word in words if job.vocabulary.listed(word) == "learning"}
        assert len(in_play) == WORDS_IN_PLAY
        assert in_play <= set(due)
    assert set(jobs[-1].practise) <= jobs[-1].vocabulary.learning


async def test_a_card_counts_and_marks_other_words_being_learnt_as_new(alone, ana):
    async def ask(job):
        assert not job.vocabulary.learning
        return Sentence("The anchor is on the ladder.")

    await alone.words.add(ana, "ladder, anchor", "learning")
    while await alone.prefetcher.prefetch_one(ana, ask):
        pass
    card = await alone.review.prepared(ana)
    [other] = card.before.unknown + card.after.unknown
    outcome = await alone.review.answer(ana, card.id, "")
    assert {other, outcome.word} == {"ladder", "anchor"}
    assert outcome.sentence.unknown == [other]
