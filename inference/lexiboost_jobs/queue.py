"""The asking side of the queue."""

import asyncio
import math
import pickle
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, cast

from prometheus_client import Histogram
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import RedisError

from lexiboost_jobs.base import Job, Kind, Progress, Result
from lexiboost_jobs.channel import PATIENCE_SECONDS, TASK_NAME, Answer, Channel

POLL_SECONDS = 1
RECOVERY_SECONDS = 60
"""How long after a worker was last seen jobs still wait for one, or for Redis, to come back."""

JOIN_LINE = """
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[2] - ARGV[5])
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[3])
redis.call('SET', KEYS[2], 0, 'EX', ARGV[4])
return 1
"""


class NoWorker(Exception):
    """No worker of the job's kind is alive."""


class QueueFull(Exception):
    """Too many jobs are waiting already."""


class JobTimedOut(Exception):
    """The job made no progress for too long."""


@dataclass(frozen=True, slots=True)
class InLine:
    """The job has not begun; `place` is 1 for the next to go."""

    place: int


Listener = Callable[[Progress | InLine], None]


@dataclass(frozen=True, slots=True)
class Load:
    workers: int
    waiting: int
    running: int


async def _answered_by_a_worker(job_id: str, job: Job[Any]) -> None:
    """Docket schedules a task only if it has a function of that name, though it never runs here."""
    raise NotImplementedError


class JobQueue:
    def __init__(self, channels: dict[Kind, Channel], limit: int, timeout: float) -> None:
        self._channels = channels
        self._limit = limit
        self._timeout = timeout
        self._last_alive: dict[Kind, float] = {}
        self.waits = Histogram(
            "lexiboost_job_seconds",
            "The wait for a job, from asking to its end",
            ["job", "outcome"],
            buckets=[0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300],
            registry=None,
        )
        for channel in channels.values():
            channel.docket.register(_answered_by_a_worker, names=[TASK_NAME])

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, limit: int = 64, timeout: float = 600) -> AsyncIterator["JobQueue"]:
        """At most `limit` jobs of a kind may wait, each for `timeout` seconds without progress."""
        async with Channel(url, "text") as text, Channel(url, "speech") as speech:
            yield cls({"text": text, "speech": speech}, limit, timeout)

    async def ask(self, job: Job[Result], listener: Listener | None = None) -> Result:
        """Have a worker answer the job. Cancelling the wait cancels the work."""
        started, outcome = time.monotonic(), "answered"
        try:
            return await self._ask(job, listener)
        except BaseException as error:
            outcome = type(error).__name__
            raise
        finally:
            self.waits.labels(type(job).__name__, outcome).observe(time.monotonic() - started)

    async def _ask(self, job: Job[Result], listener: Listener | None) -> Result:
        channel = self._channels[job.kind]
        job_id = uuid.uuid4().hex
        try:
            answer = await self._await_answer(channel, job_id, job, listener or (lambda _: None))
        except BaseException:
            with suppress(RedisError):
                await asyncio.shield(self._withdraw(channel, job_id))
            raise
        with suppress(RedisError):
            await channel.redis.delete(channel.wanted(job_id))
        if answer.error:
            raise answer.error
        return cast(Result, answer.result)

    async def ask_when_idle(self, job: Job[Result]) -> Result:
        """Background work: it starts when nothing else is asked for, and gives way as soon as something is."""
        while True:
            while (load := await self.load(job.kind)).waiting or load.running:  # noqa: ASYNC110
                await asyncio.sleep(POLL_SECONDS)
            asking = asyncio.ensure_future(self.ask(job))
            try:
                while (load := await self.load(job.kind)).waiting + load.running <= 1:
                    if (await asyncio.wait([asking], timeout=POLL_SECONDS / 10))[0]:
                        return asking.result()
            finally:
                asking.cancel()
                await asyncio.wait([asking])

    async def workers(self, kind: Kind) -> int:
        alive = await self._channels[kind].docket.task_workers(TASK_NAME)
        # On Python 3.11, redis-py loses a cancellation that lands as a send ends. Every wait passes through here.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError
        if alive:
            self._last_alive[kind] = time.monotonic()
        return len(alive)

    def expect_worker(self, kind: Kind) -> None:
        """One is starting, so have jobs wait for it as they would for one that restarts."""
        self._last_alive[kind] = time.monotonic()

    async def wait_for_worker(self, kind: Kind) -> None:
        while not await self.workers(kind):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS / 20)

    async def load(self, kind: Kind) -> Load:
        channel = self._channels[kind]
        reads = channel.redis.pipeline()
        reads.zcard(channel.line)
        reads.xlen(channel.docket.stream_key)
        waiting, unfinished = await reads.execute()
        return Load(await self.workers(kind), waiting, max(unfinished - waiting, 0))

    async def _submit(self, channel: Channel, job_id: str, job: Job[Any]) -> None:
        join = channel.redis.register_script(JOIN_LINE)
        terms: list[float | str] = [self._limit, time.time(), job_id, PATIENCE_SECONDS, self._timeout]
        if not await join([channel.line, channel.wanted(job_id)], terms):
            raise QueueFull
        await channel.docket.add(TASK_NAME, key=job_id)(job_id, job)

    async def _await_answer(self, channel: Channel, job_id: str, job: Job[Any], listener: Listener) -> Answer:
        last_progress = time.monotonic()
        while time.monotonic() - last_progress < self._timeout:
            try:
                if not await self.workers(job.kind) and not self._may_recover(job.kind):
                    raise NoWorker
                # The job is missing at first, and again if Redis restarts, since the queue is not on disk.
                if not await channel.redis.expire(channel.wanted(job_id), PATIENCE_SECONDS):
                    await self._submit(channel, job_id, job)
                elif (ahead := await channel.redis.zrank(channel.line, job_id)) is not None:
                    listener(InLine(cast(int, ahead) + 1))
                if popped := await channel.redis.blpop([channel.messages(job_id)], POLL_SECONDS):
                    message = pickle.loads(cast(bytes, popped[1]))
                    if isinstance(message, Answer):
                        return message
                    last_progress = self._last_alive[job.kind] = time.monotonic()
                    listener(message)
            except RedisConnectionError:
                if not self._may_recover(job.kind):
                    raise
                await asyncio.sleep(POLL_SECONDS / 4)
        raise JobTimedOut

    def _may_recover(self, kind: Kind) -> bool:
        return time.monotonic() - self._last_alive.get(kind, -math.inf) < RECOVERY_SECONDS

    async def _withdraw(self, channel: Channel, job_id: str) -> None:
        await channel.redis.delete(channel.wanted(job_id), channel.messages(job_id))
        await channel.redis.zrem(channel.line, job_id)
        await channel.docket.cancel(job_id)
