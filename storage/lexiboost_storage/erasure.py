"""Making an erasure final: other processes can see that it happened, and Redis's append-only file forgets the data."""

import asyncio
import hashlib
import secrets
import time
from datetime import timedelta
from typing import cast

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline
from redis.exceptions import NoPermissionError, ResponseError

from lexiboost_storage.keys import key

NOTICE_LIFETIME = timedelta(days=1)
"""Longer than any request can stay in hand."""
REWRITE_PAUSE_SECONDS = 1
"""A rewrite copies the whole store, so erasures that come this close together share one."""
UNWRITTEN = key("erasure", "unwritten")
"""A random ticket for each deletion whose data may still be in the files."""


class RewriteFailed(Exception):
    """The data is gone from Redis's memory, but may still be in its files."""


class Erasures:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._rewriting = asyncio.Lock()
        self._next_rewrite = 0.0

    async def announce(self, learner: str) -> int:
        """Tell work in hand, in any process, that the learner is being erased. Returns what `last` now gives."""
        seconds, microseconds = await self._redis.time()
        moment = seconds * 10**6 + microseconds
        await self._redis.set(_notice_key(learner), moment, ex=NOTICE_LIFETIME)
        return moment

    async def last(self, learner: str) -> int:
        """When the learner was last erased, by Redis's clock. It is 0 if that was not lately."""
        return int(await self._redis.get(_notice_key(learner)) or 0)

    async def finish(self) -> None:
        """Clear the files of all that has been deleted, even by an earlier try that failed."""
        async with self._rewriting:
            if not await self._redis.exists(UNWRITTEN):
                return
            await asyncio.sleep(self._next_rewrite - time.monotonic())
            if tickets := cast(set[str], await self._redis.smembers(UNWRITTEN)):
                await rewrite_files(self._redis)
                await self._redis.srem(UNWRITTEN, *tickets)
                self._next_rewrite = time.monotonic() + REWRITE_PAUSE_SECONDS


def is_bookkeeping(name: str) -> bool:
    """Whether a key only tracks erasures, and holds nobody's data."""
    return name.startswith(key("erasure", ""))


def want_rewrite(changes: Pipeline) -> None:
    """Note that the files must be rewritten, in the same step as the deletion that calls for it."""
    changes.sadd(UNWRITTEN, secrets.token_hex(8))


async def delete_for_good(redis: Redis, name: str) -> None:
    """Delete a key. It stays in Redis's files, where a later erasure must reach it even if it finds nothing else."""
    if await redis.exists(name):
        changes = redis.pipeline()
        changes.delete(name)
        want_rewrite(changes)
        await changes.execute()


async def rewrite_files(redis: Redis) -> None:
    try:
        if not (await redis.info("persistence"))["aof_enabled"]:
            return
        await _rewrite_ended(redis)  # One that is under way began before the deletion.
        await redis.bgrewriteaof()
    except ResponseError as error:
        # A managed server may refuse these commands; its files are then its operator's duty.
        if isinstance(error, NoPermissionError) or "unknown command" in str(error):
            return
        if "in progress" not in str(error):
            raise RewriteFailed from error
    if await _rewrite_ended(redis) != "ok":
        raise RewriteFailed


async def _rewrite_ended(redis: Redis) -> str:
    while True:
        state = await redis.info("persistence")
        if not state["aof_rewrite_in_progress"] and not state["aof_rewrite_scheduled"]:
            return str(state["aof_last_bgrewrite_status"])
        await asyncio.sleep(0.02)


def _notice_key(learner: str) -> str:
    # The id itself must not outlive the erasure.
    return key("erasure", "notice", hashlib.sha256(learner.encode()).hexdigest())
