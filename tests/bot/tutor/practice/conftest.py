from datetime import datetime

import pytest

from lexiboost.hosting.runtime import open_tutor
from lexiboost.settings import Settings


class Clock:
    def __init__(self):
        self.set("2031-03-03T12:00Z")

    def __call__(self):
        return self.now

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).timestamp()

    def wait(self, days):
        self.now += days * 86400


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def alone(clock):
    """A tutor with no worker, so any model call fails, on a clock that the test sets."""
    async with open_tutor(Settings(workers=(), languages=("en", "es"), requests_per_minute=1000)) as tutor:
        tutor.days.clock = clock
        yield tutor


@pytest.fixture
async def ana(alone):
    return await alone.learners.get(1)


@pytest.fixture
def learn(alone, ana):
    """Starts Ana on words that the bank has sentences for."""

    async def learn(*words):
        for word in words:
            for who in ("I", "We", "They", "You", "He", "She"):
                await alone.store.bank.add("en", word, "medium", f"{who} saw the {word} there.")
        await alone.store.words.put(ana.id, "en", words, "learning")

    return learn
