"""A tutor on a new, empty store, with no worker: any model call fails."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from lexiboost.hosting.runtime import open_tutor
from lexiboost.settings import Settings
from lexiboost.tutor import Tutor


@asynccontextmanager
async def scratch_tutor() -> AsyncIterator[Tutor]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            discord_token=None,
            data_dir=Path(folder, "data"),
            key_file=Path(folder, "key"),
            redis_url=None,
            queue_url=None,
            languages=("en",),
            sentence_bank=True,
            requests_per_minute=1_000_000,
        )
        async with open_tutor(settings) as tutor:
            yield tutor


def restarted(tutor: Tutor) -> Tutor:
    """Another tutor on the same store, with nothing in memory."""
    fresh = Tutor(tutor.settings, tutor.store, tutor.queue)
    fresh.days.clock = tutor.days.clock
    return fresh
