"""The words that a learner has on top of their level.

Each status is a sorted set with equal scores, which Redis keeps in alphabetical order: a page or a prefix costs the
same however many words there are.
"""

import secrets
from collections.abc import Collection
from typing import Literal, cast, get_args

from redis.asyncio import Redis

from lexiboost_storage.keys import learner_key

Status = Literal["known", "learning", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Words:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def put(self, learner: str, language: str, words: Collection[str], status: Status | None) -> None:
        """Give all the words one status, in one step. None takes them off every list."""
        if not words:
            return
        changes = self._redis.pipeline()
        for listed in STATUSES:
            if listed == status:
                changes.zadd(_list_key(learner, language, listed), dict.fromkeys(words, 0))
            else:
                changes.zrem(_list_key(learner, language, listed), *words)
        # Random, because a counter would repeat itself after the learner is forgotten.
        changes.set(learner_key(learner, language, "revision"), secrets.token_hex(8))
        await changes.execute()

    async def revision(self, learner: str, language: str) -> str | None:
        """A value that changes whenever the words do."""
        return cast(str | None, await self._redis.get(learner_key(learner, language, "revision")))

    async def all(self, learner: str, language: str) -> dict[Status, list[str]]:
        reads = self._redis.pipeline()
        for status in STATUSES:
            reads.zrange(_list_key(learner, language, status), 0, -1)
        return dict(zip(STATUSES, await reads.execute(), strict=True))

    async def counts(self, learner: str, language: str) -> dict[Status, int]:
        reads = self._redis.pipeline()
        for status in STATUSES:
            reads.zcard(_list_key(learner, language, status))
        return dict(zip(STATUSES, await reads.execute(), strict=True))

    async def page(self, learner: str, language: str, status: Status, start: int, size: int) -> list[str]:
        return cast(list[str], await self._redis.zrange(_list_key(learner, language, status), start, start + size - 1))

    async def starting_with(self, learner: str, language: str, prefix: str, limit: int) -> list[str]:
        first = b"[" + prefix.encode()
        reads = self._redis.pipeline()
        for status in STATUSES:
            reads.zrangebylex(_list_key(learner, language, status), first, first + b"\xff", 0, limit)
        return sorted(word for words in await reads.execute() for word in words)[:limit]


def _list_key(learner: str, language: str, status: Status) -> str:
    return learner_key(learner, language, "words", status)
