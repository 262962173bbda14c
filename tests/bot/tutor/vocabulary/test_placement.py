import random
from itertools import islice
from statistics import median

import pytest

from lexiboost.errors import TutorError
from lexiboost.tutor import Tutor
from lexiboost.tutor.vocabulary.placement import MAX_SCREENS, PlacementTest, WordScreen
from lexiboost.tutor.vocabulary.placement.made_up import made_up_words
from lexiboost_lexicon import level_sizes, lexicon_for


def ticks(screen, size, language="en"):
    ranks = map(lexicon_for(language).rank, screen.words)
    return {place for place, rank in enumerate(ranks) if rank and rank <= size}


def finished(seed, answer):
    test = PlacementTest("en", seed)
    while not test.is_over:
        assert test.screen().number <= MAX_SCREENS
        test.answer(answer(test.screen()))
    return test


@pytest.mark.parametrize("language", ["en", "es"])
async def test_it_sets_the_level_though_the_bot_restarts_at_every_screen(tutor, learner, language):
    learner = await tutor.learners.set_language(learner, language)
    step, shown = await tutor.placement.start(learner), []
    while isinstance(step, WordScreen):
        assert not (await tutor.learners.get(learner.id)).has_chosen_level
        assert len(step.state) <= 49
        tutor = Tutor(tutor.settings, tutor.store, tutor.queue)
        assert await tutor.placement.screen(learner, step.state) == step
        shown += step.words
        step = await tutor.placement.answer(learner, step.state, ticks(step, 2000, language))
    assert 1500 < step.learner.top == (await tutor.learners.get(learner.id)).top < 2600
    assert not (await tutor.words.vocabulary(step.learner)).knows(step.first_word)
    assert len(set(shown)) == len(shown)
    assert not any(map(lexicon_for(language).is_sensitive, shown))


@pytest.mark.parametrize("size", [600, 6000])
def test_made_up_words_correct_for_false_claims(size):
    chance = random.Random(size)

    def boast(screen):
        return ticks(screen, size) | {place for place in range(len(screen.words)) if chance.random() < 0.25}

    assert median(abs(finished(seed, boast).size / size - 1) for seed in range(7)) < 0.15


def test_ticking_everything_or_nothing():
    everything, nothing = finished(1, lambda screen: range(len(screen.words))), finished(1, lambda screen: ())
    assert everything.guessed
    assert everything.size <= level_sizes("en")["A1"]
    assert (nothing.guessed, nothing.size) == (False, level_sizes("en")["Starter"])


def test_made_up_words_are_in_no_dictionary():
    english = lexicon_for("en")
    assert not any(map(english.is_word, islice(made_up_words(english, random.Random(1)), 100)))


@pytest.mark.parametrize("state", ["", "es.000001_0000", "en.zz", "en.000001", f"en.000001{'.0' * MAX_SCREENS}_0000"])
async def test_a_state_that_does_not_fit(tutor, learner, state):
    with pytest.raises(TutorError, match="start a new one"):
        await tutor.placement.answer(learner, state, ())


async def test_ticks_are_not_taken_for_other_words_than_were_shown(tutor, learner):
    in_another_order = PlacementTest("es", 1).screen().state.replace("es", "en", 1)
    with pytest.raises(TutorError, match="start a new one"):
        await tutor.placement.answer(learner, in_another_order, {0})
