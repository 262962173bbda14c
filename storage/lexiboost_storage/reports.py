"""Reported replies. One may hold a name, so each is encrypted, expires, and counts as its learner's data."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import timedelta

from cryptography.fernet import Fernet
from redis.asyncio import Redis

from lexiboost_storage.erasure import delete_for_good
from lexiboost_storage.keys import SCAN_COUNT, key, learner_key
from lexiboost_storage.sealing import Sealer

REPORT_LIFETIME = timedelta(days=30)
"""An owner who is away for a few weeks still sees it."""


@dataclass(frozen=True, slots=True)
class ReportedReply:
    text: str
    time: float = field(default_factory=time.time)
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class ReplyReports:
    """They are found by a search of the keys. An index would hold the ids of learners after their reports had gone."""

    def __init__(self, redis: Redis, cipher: Fernet) -> None:
        self._redis = redis
        self._sealer = Sealer(cipher, ReportedReply)

    async def add(self, learner: str, text: str) -> None:
        report = ReportedReply(text)
        await self._redis.set(report_key(learner, report.id), self._sealer.seal(report), ex=REPORT_LIFETIME)

    async def waiting(self, learner: str | None = None) -> list[ReportedReply]:
        """One learner's, or everyone's. Oldest first."""
        names = await self._keys(learner)
        reports = map(self._sealer.unseal, await self._redis.mget(names) if names else [])
        return sorted(filter(None, reports), key=lambda report: report.time)

    async def remove(self, report_id: str) -> None:
        for name in await self._keys(None):
            if name.rpartition(":")[2] == report_id:
                await delete_for_good(self._redis, name)

    async def _keys(self, learner: str | None) -> list[str]:
        pattern = f"{key('learner')}:*:report:*" if learner is None else f"{report_key(learner, '')}*"
        return list({name async for name in self._redis.scan_iter(pattern, count=SCAN_COUNT)})


def report_key(learner: str, report_id: str) -> str:
    return learner_key(learner, "report", report_id)
