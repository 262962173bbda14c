"""Messages that were accepted and not yet answered, by id alone, so that a restart can take them up."""

from dataclasses import dataclass
from typing import cast

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from lexiboost_storage.keys import key


@dataclass(frozen=True, slots=True, order=True)
class Unanswered:
    message: int
    channel: int
    learner: str


class Inbox:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def add(self, entry: Unanswered) -> bool:
        """False if the message is there already."""
        return bool(await self._redis.hsetnx(key("inbox"), str(entry.message), f"{entry.channel} {entry.learner}"))

    async def remove(self, message: int) -> None:
        await self._redis.hdel(key("inbox"), str(message))

    async def all(self) -> list[Unanswered]:
        """Oldest first."""
        entries = cast(dict[str, str], await self._redis.hgetall(key("inbox")))
        places = {int(message): place.split(" ", 1) for message, place in entries.items()}
        return sorted(Unanswered(message, int(channel), learner) for message, (channel, learner) in places.items())


def drop_messages(changes: Pipeline, messages: list[int]) -> None:
    changes.hdel(key("inbox"), *map(str, messages))
