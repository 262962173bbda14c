"""Files that learners send, fetched only when there is room for them in memory."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from lexiboost_jobs.asr import MAX_AUDIO_BYTES

ROOM_BYTES = MAX_AUDIO_BYTES + 20 * 2**20
"""One file of the largest size, and beside it enough for dozens of voice messages, which then need not wait for it."""


@dataclass(frozen=True, slots=True)
class Upload:
    size: int
    download: Callable[[], Awaitable[bytes]]


class Uploads:
    def __init__(self, room: int = ROOM_BYTES) -> None:
        self._room = room
        self._held = 0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def fetch(self, file: bytes | Upload) -> AsyncIterator[bytes]:
        """The file's bytes, which count against the room until the block ends."""
        if isinstance(file, bytes):
            yield file
            return
        while self._held and self._held + file.size > self._room:
            self._freed.clear()
            await self._freed.wait()
        self._held += file.size
        try:
            yield await file.download()
        finally:
            self._held -= file.size
            self._freed.set()


def size_of(file: bytes | Upload) -> int:
    return len(file) if isinstance(file, bytes) else file.size
