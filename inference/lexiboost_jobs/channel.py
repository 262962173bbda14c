"""One kind of work on the queue's Redis: what the asking side and the workers agree on.

Docket carries a job to a worker, and to another if that one dies. Answers come back through a list that the asker
empties, so no transcript or reply stays in Redis as Docket's own results would.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis

from lexiboost_jobs.base import Kind

TASK_NAME = "answer"
PATIENCE_SECONDS = 20
"""How long a job stays wanted after its asker's last sign of life."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A job's last message: its result, or why there is none."""

    result: Any = None
    error: Exception | None = None


class JobFailed(Exception):
    """The worker broke on this job. Its log says how."""


class Channel:
    def __init__(self, url: str, kind: Kind) -> None:
        from docket import Docket  # Slow to import, and commands that ask no worker never get here.

        self.name = f"lexiboost-{kind}"
        self.docket = Docket(self.name, url, heartbeat_interval=timedelta(seconds=1), execution_ttl=timedelta(0))
        # Each waiting job holds a connection while it listens.
        pool = BlockingConnectionPool.from_url(url, max_connections=4096, socket_connect_timeout=5, socket_timeout=30)
        self.redis = Redis.from_pool(pool)
        self.line = f"{self.name}:line"

    async def __aenter__(self) -> "Channel":
        await self.docket.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.docket.__aexit__(None, None, None)
        await self.redis.aclose()

    def messages(self, job_id: str) -> str:
        return f"{self.name}:messages:{job_id}"

    def wanted(self, job_id: str) -> str:
        """Exists while someone waits for the job, and counts the times that a worker began it."""
        return f"{self.name}:wanted:{job_id}"
