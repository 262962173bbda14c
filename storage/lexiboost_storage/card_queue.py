"""The learners whose review cards need preparing, and from when."""

import time
from typing import cast

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from lexiboost_storage.keys import key

QUEUE = key("card-queue")

# Not if it changed meanwhile: the learner has then done something new, or has been forgotten.
MOVE = """
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) ~= tonumber(ARGV[2]) then return end
if ARGV[3] then redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) else redis.call('ZREM', KEYS[1], ARGV[1]) end
"""


def want_cards(changes: Pipeline, learner: str) -> None:
    """Queue the learner, in the same step as the change that calls for it."""
    changes.zadd(QUEUE, {learner: time.time()})


def unqueue(changes: Pipeline, learner: str) -> None:
    changes.zrem(QUEUE, learner)


class CardQueue:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._move = redis.register_script(MOVE)

    async def first(self, now: float) -> tuple[str, float] | None:
        """Who was queued last, and when: a learner who is reviewing now goes before one who may tomorrow."""
        waiting = await self._redis.zrevrangebyscore(QUEUE, now, "-inf", 0, 1, withscores=True)
        return cast(tuple[str, float], tuple(waiting[0])) if waiting else None

    async def move(self, learner: str, since: float, to: float | None) -> None:
        """Come back to the learner at another time. None takes them off the queue."""
        await self._move([QUEUE], [learner, since] if to is None else [learner, since, to])
