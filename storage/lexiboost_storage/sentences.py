"""Example sentences: the bank that all learners share, and those that each has seen."""

import json
import time
from collections.abc import Sequence
from typing import cast

from redis.asyncio import Redis

from lexiboost_storage.keys import key, learner_key

BANKED_PER_WORD = 40
"""All are marked for each request, so their number bounds its time."""
SEEN_PER_WORD = 200
"""Several times what the bank holds, so that no banked sentence is served twice."""


class Bank:
    """Holds no trace of who a sentence was made for."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def add(self, language: str, word: str, length: str, sentence: str) -> None:
        if not await self.is_banned(language, sentence):
            sentences = key("bank", language, word, length)
            await self._redis.zadd(sentences, {sentence: time.time()})
            await self._redis.zremrangebyrank(sentences, 0, -BANKED_PER_WORD - 1)

    async def find(self, language: str, word: str, length: str) -> list[str]:
        """Newest first."""
        sentences = cast(list[str], await self._redis.zrange(key("bank", language, word, length), 0, -1, desc=True))
        banned = await self._redis.smismember(key("banned", language), sentences) if sentences else []
        return [sentence for sentence, is_banned in zip(sentences, banned, strict=True) if not is_banned]

    async def is_unscreened(self, language: str, sentence: str) -> bool:
        """Whether it was banked in format 1, and has not been screened since."""
        return bool(await self._redis.sismember(key("unscreened", language), sentence))

    async def record_screening(self, language: str, sentence: str, *, passed: bool) -> None:
        if not passed:
            await self.settle(language, sentence, ban=True)
        await self._redis.srem(key("unscreened", language), sentence)

    async def is_banned(self, language: str, sentence: str) -> bool:
        return bool(await self._redis.sismember(key("banned", language), sentence))

    async def report(self, language: str, sentence: str) -> None:
        await self._redis.zadd(key("reported"), {json.dumps([language, sentence]): time.time()}, nx=True)

    async def reported(self, limit: int) -> list[tuple[str, str]]:
        """The language and text of sentences that wait for the owner's word, oldest first."""
        reports = cast(list[str], await self._redis.zrange(key("reported"), 0, limit - 1))
        return [tuple(json.loads(report)) for report in reports]

    async def settle(self, language: str, sentence: str, *, ban: bool) -> None:
        if ban:
            await self._redis.sadd(key("banned", language), sentence)
        await self._redis.zrem(key("reported"), json.dumps([language, sentence]))


class Seen:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def get(self, learner: str, language: str, word: str) -> list[str]:
        """Oldest first."""
        return (await self.get_many(learner, language, [word]))[word]

    async def get_many(self, learner: str, language: str, words: Sequence[str]) -> dict[str, list[str]]:
        found = await self._redis.hmget(learner_key(learner, language, "sentences"), list(words)) if words else []
        return {word: json.loads(sentences or "[]") for word, sentences in zip(words, found, strict=True)}

    async def add(self, learner: str, language: str, word: str, sentence: str) -> None:
        sentences = [*await self.get(learner, language, word), sentence][-SEEN_PER_WORD:]
        await self._redis.hset(learner_key(learner, language, "sentences"), word, json.dumps(sentences))
