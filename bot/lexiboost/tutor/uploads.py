"""Files that learners send, fetched only when there is room for them in memory."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from lexiboost_jobs.asr import MAX_AUDIO_BYTES
from lexiboost_jobs.queue import QueueFull

ROOM_BYTES = MAX_AUDIO_BYTES + 20 * 2**20
"""One file of the largest size, and beside it enough for a few long voice messages."""
SMALL_BYTES = 2**20
"""Four minutes of a voice message. Such a file never waits, since each learner has only one in hand."""


@dataclass(frozen=True, slots=True)
class Upload:
    size: int
    download: Callable[[], Awaitable[bytes]]


class Uploads:
    def __init__(self, patience: float, room: int = ROOM_BYTES) -> None:
        """A file waits up to `patience` seconds for room."""
        self._patience = patience
        self._room = room
        self._held = 0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def fetch(self, file: bytes | Upload) -> AsyncIterator[bytes]:
        """The file's bytes, which count against the room until the block ends."""
        if isinstance(file, bytes):
            yield file
            return
        try:
            async with asyncio.timeout(self._patience):
                while file.size > SMALL_BYTES and self._held and self._held + file.size > self._room:
                    self._freed.clear()
                    await self._freed.wait()
        except TimeoutError:
            raise QueueFull from None
        self._held += file.size
        try:
            yield await file.download()
        finally:
            self._held -= file.size
            self._freed.set()


def size_of(file: bytes | Upload) -> int:
    return len(file) if isinstance(file, bytes) else file.size
