"""The answering side of the queue: feeds jobs to a service until told to stop."""

import asyncio
import logging
import pickle
import time
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any

from docket import Worker
from redis.exceptions import RedisError

from lexiboost_jobs.base import Job, JobRefused, Kind, Progress, Service
from lexiboost_jobs.channel import PATIENCE_SECONDS, TASK_NAME, Answer, Channel, JobFailed

LEASE = timedelta(seconds=8)
MAX_TRIES = 2

COUNT_TRY = "return redis.call('EXISTS', KEYS[1]) == 1 and redis.call('INCR', KEYS[1]) or 0"

log = logging.getLogger(__name__)


async def serve(service: Service, kind: Kind, url: str, stop: asyncio.Event) -> None:
    """Answer jobs until `stop` is set, then finish those in hand."""
    async with Channel(url, kind) as channel:
        channel.docket.register(_Answerer(service, channel).answer, names=[TASK_NAME])
        worker = Worker(
            channel.docket,
            concurrency=service.capacity,
            redelivery_timeout=LEASE,
            reconnection_delay=timedelta(seconds=0.5),
            schedule_automatic_tasks=False,
        )
        async with asyncio.TaskGroup() as tasks, worker:
            tasks.create_task(worker.run_forever())
            await stop.wait()


class _Answerer:
    def __init__(self, service: Service, channel: Channel) -> None:
        self._service = service
        self._channel = channel
        self._count_try = channel.redis.register_script(COUNT_TRY)
        self._admission_lock = asyncio.Lock()
        self._running = 0
        self._idle = asyncio.Event()
        self._idle.set()

    async def answer(self, job_id: str, job: Job[Any]) -> None:
        channel = self._channel
        await channel.redis.zrem(channel.line, job_id)
        # A second try runs alone, so that a job which kills its worker takes no others with it again.
        async with self._place(alone=int(await channel.redis.get(channel.wanted(job_id)) or 0) > 0):
            tries = await self._count_try([channel.wanted(job_id)])
            if tries > MAX_TRIES:
                log.error("Gave up a %s that was running when its worker died, twice", type(job).__name__)
                await self._send(job_id, Answer(error=JobFailed()))
            elif tries:
                await self._run(job_id, job)

    @asynccontextmanager
    async def _place(self, alone: bool) -> AsyncIterator[None]:
        if alone:
            async with self._admission_lock:
                await self._idle.wait()
                yield
            return
        async with self._admission_lock:
            self._running += 1
            self._idle.clear()
        try:
            yield
        finally:
            self._running -= 1
            if not self._running:
                self._idle.set()

    async def _run(self, job_id: str, job: Job[Any]) -> None:
        """Relay the job's progress and then its answer, for as long as someone waits for it."""
        outbox: asyncio.Queue[Progress | Answer] = asyncio.Queue()
        work = asyncio.create_task(self._work(job, outbox))
        try:
            while True:
                with suppress(TimeoutError):
                    message = await asyncio.wait_for(outbox.get(), 2)
                    await self._send(job_id, message)
                    if isinstance(message, Answer):
                        return
                with suppress(RedisError):
                    if not await self._channel.redis.exists(self._channel.wanted(job_id)):
                        return
        finally:
            work.cancel()

    async def _work(self, job: Job[Any], outbox: asyncio.Queue[Progress | Answer]) -> None:
        loop, name, started = asyncio.get_running_loop(), type(job).__name__, time.monotonic()

        def report(message: Progress | Answer) -> None:
            loop.call_soon_threadsafe(outbox.put_nowait, message)

        try:
            report(Answer(await self._service.run(job, report)))
            log.info("%s took %.2f s", name, time.monotonic() - started)
        except JobRefused as refusal:
            report(Answer(error=JobRefused(str(refusal))))
        except Exception as error:
            # An error's own text may quote the learner, so only its kind and place are logged.
            log.error(
                "%s failed: %s\n%s", name, type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
            report(Answer(error=JobFailed()))

    async def _send(self, job_id: str, message: Progress | Answer) -> None:
        key = self._channel.messages(job_id)
        writes = self._channel.redis.pipeline()
        writes.rpush(key, pickle.dumps(message))
        writes.expire(key, PATIENCE_SECONDS)
        await writes.execute()
