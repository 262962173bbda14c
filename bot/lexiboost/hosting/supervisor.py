"""Keeping a worker process alive."""

import asyncio
import logging
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from redis.exceptions import RedisError

from lexiboost.errors import SetupError
from lexiboost.hosting.tasks import in_background
from lexiboost.settings import Settings
from lexiboost_jobs.base import Kind
from lexiboost_jobs.queue import JobQueue

DRAIN_SECONDS = 30
LONGEST_PAUSE_SECONDS = 60
STABLE_SECONDS = 20

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, settings: Settings, kind: Kind, queue: JobQueue, queue_url: str) -> None:
        self._kind = kind
        self._queue = queue
        self._environment = os.environ | {
            "LEXIBOOST_QUEUE_URL": queue_url,
            "LEXIBOOST_TEXT_MODEL": settings.text_model,
            "LEXIBOOST_SPEECH_MODEL": settings.speech_model,
            "LEXIBOOST_SPEECH_WEIGHTS": str(settings.speech_weights or ""),
            "LEXIBOOST_DEVICE": settings.device,
        }
        self._environment.pop("DISCORD_TOKEN", None)

    async def keep_running(self) -> None:
        """Run a worker, and another when it dies: at once, or after a growing pause if they keep dying young."""
        self._queue.expect_worker(self._kind)
        pause = 0.0
        while True:
            started = time.monotonic()
            async with self._worker() as worker:
                status = await worker.wait()
            crashed_early = status > 0 and time.monotonic() - started < STABLE_SECONDS
            pause = min(2 * pause + 1, LONGEST_PAUSE_SECONDS) if crashed_early else 0.1
            log.warning("The %s worker ended with status %d; starting another in %.0f s", self._kind, status, pause)
            await asyncio.sleep(pause)

    @asynccontextmanager
    async def on_demand(self) -> AsyncIterator[None]:
        """Wait until some worker is alive, and run a quiet one whenever no other is."""
        async with (
            in_background(self._stand_in()) as report,
            in_background(self._queue.wait_for_worker(self._kind)) as ready,
        ):
            for ended in (await asyncio.wait([report, ready], return_when=asyncio.FIRST_COMPLETED))[0]:
                ended.result()
            yield

    async def _stand_in(self) -> None:
        while True:
            with suppress(RedisError):
                if not await self._queue.workers(self._kind):
                    async with self._worker("--quiet") as worker:
                        if await worker.wait():
                            raise SetupError(f"The {self._kind} worker stopped. `lexiboost doctor` may say why.")
            await asyncio.sleep(0.5)

    @asynccontextmanager
    async def _worker(self, *options: str) -> AsyncIterator[asyncio.subprocess.Process]:
        # -P keeps a host's own modules, such as a `redis.py` beside its bot, off the import path.
        command = [sys.executable, "-P", "-m", "lexiboost", "worker", self._kind, "--attached", *options]
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=subprocess.PIPE, stdout=2, env=self._environment, start_new_session=True
        )
        try:
            yield worker
        finally:
            with suppress(ProcessLookupError):
                worker.terminate()
                try:
                    await asyncio.wait_for(worker.wait(), DRAIN_SECONDS)
                except TimeoutError:
                    worker.kill()
                    await worker.wait()
