import pytest

from lexiboost.settings import Settings


@pytest.fixture
def settings():
    """With a queue of its own, for `script`."""
    return Settings(workers=(), languages=("en", "es"))


@pytest.fixture
def say(tutor, learner, script):
    """Takes a turn, and gives the old and new words of each correction under its reply."""

    async def say(text, **options):
        reply = await tutor.chat.reply(learner, text, **options)
        return [fix.replacement for fix in await tutor.passing_corrections.under(learner, reply)]

    return say


@pytest.fixture
def cards(tutor, learner):
    async def sentences():
        return [mistake.sentence for mistake in await tutor.store.mistakes.get(learner.id)]

    return sentences
