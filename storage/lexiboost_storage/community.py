"""What admins and the owner decide: channels that are transcribed, and users who are blocked."""

from typing import cast

from redis.asyncio import Redis

from lexiboost_storage.keys import key


class Community:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def transcription_language(self, channel: int) -> str | None:
        """The language expected in a channel, or None if it is not transcribed."""
        return cast(str | None, await self._redis.hget(key("transcribed-channels"), str(channel)))

    async def set_transcription(self, channel: int, language: str | None) -> None:
        if language:
            await self._redis.hset(key("transcribed-channels"), str(channel), language)
        else:
            await self._redis.hdel(key("transcribed-channels"), str(channel))

    async def is_blocked(self, learner: str) -> bool:
        return bool(await self._redis.sismember(key("blocked"), learner))

    async def set_blocked(self, learner: str, blocked: bool) -> None:
        await (self._redis.sadd if blocked else self._redis.srem)(key("blocked"), learner)
