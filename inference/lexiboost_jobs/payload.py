"""A job's pickle crosses Redis in chunks, so that a long recording is never copied whole and holds up nobody."""

import asyncio
import io
import pickle
from collections.abc import Callable
from itertools import count
from types import SimpleNamespace
from typing import Any, cast

from lexiboost_jobs.base import Job
from lexiboost_jobs.channel import Channel, retrying

CHUNK_BYTES = 2**20
"""Small enough that neither Redis nor an event loop is kept from other work by one."""


class JobGone(Exception):
    """The job was withdrawn, or Redis has lost it."""


def as_chunks(job: Job[Any]) -> list[memoryview]:
    # A pickler hands a large bytes object to its file as it is, so the chunks are views of the job's own audio.
    parts: list[bytes] = []
    pickle.dump(job, SimpleNamespace(write=parts.append), protocol=5)
    return [memoryview(part)[at : at + CHUNK_BYTES] for part in parts for at in range(0, len(part), CHUNK_BYTES)]


async def upload(channel: Channel, job_id: str, chunks: list[memoryview]) -> bool:
    """False if the job is gone."""
    for number, chunk in enumerate(chunks):
        if not await channel.renew(job_id) or not await channel.set_field(job_id, str(number), chunk):
            return False
    return True


async def download(channel: Channel, job_id: str) -> Job[Any]:
    """The unpickler reads on a thread, straight into the bytes object that the job will hold."""
    loop, numbers = asyncio.get_running_loop(), count()

    async def fetch() -> bytes:
        field = str(next(numbers))
        if (chunk := await retrying(lambda: channel.redis.hget(channel.job(job_id), field))) is None:
            raise JobGone
        return cast(bytes, chunk)

    file = io.BufferedReader(_ChunkReader(lambda: asyncio.run_coroutine_threadsafe(fetch(), loop).result()))
    return cast(Job[Any], await asyncio.to_thread(pickle.load, file))


class _ChunkReader(io.RawIOBase):
    def __init__(self, next_chunk: Callable[[], bytes]) -> None:
        self._next_chunk = next_chunk
        self._chunk = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (length := self._chunk.readinto(buffer)):
            self._chunk = io.BytesIO(self._next_chunk())
        return length
