"""The words that a learner writes or says themselves, as against those that they only recognise."""

from collections.abc import Collection, Mapping
from typing import cast

from redis.asyncio import Redis

from lexiboost_storage.keys import learner_key

TURNS_TO_BE_IN_USE = 2
"""One use may be a lucky guess, or a word that was looked up."""
_REMEMBERED_MESSAGES = 200
"""Far more than can be waiting, and so be delivered again after a restart."""

_COUNT = """
local fresh = ARGV[1] == '' or not redis.call('LPOS', KEYS[2], ARGV[1])
if fresh and ARGV[1] ~= '' then
    redis.call('LPUSH', KEYS[2], ARGV[1])
    redis.call('LTRIM', KEYS[2], 0, ARGV[2] - 1)
end
local in_use = {}
for index = 4, #ARGV, 2 do
    local word = ARGV[index]
    local turns = fresh and redis.call('ZINCRBY', KEYS[1], ARGV[index + 1], word) or redis.call('ZSCORE', KEYS[1], word)
    if tonumber(turns or 0) >= tonumber(ARGV[3]) then in_use[#in_use + 1] = word end
end
return in_use
"""


class Uses:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def count_turn(
        self, learner: str, language: str, message_id: str | None, weights: Mapping[str, float]
    ) -> list[str]:
        """Count one turn's words, and return those that are now in use. A message counts once, however often sent."""
        if not weights:
            return []
        keys = (_key(learner, language), learner_key(learner, language, "counted-messages"))
        pairs = (part for pair in weights.items() for part in pair)
        arguments = (message_id or "", _REMEMBERED_MESSAGES, TURNS_TO_BE_IN_USE, *pairs)
        return cast(list[str], await self._redis.eval(_COUNT, len(keys), *keys, *arguments))

    async def start_again(self, learner: str, language: str, words: Collection[str]) -> None:
        if words:
            await self._redis.zrem(_key(learner, language), *words)

    async def count(self, learner: str, language: str) -> int:
        """How many words are in use."""
        return await self._redis.zcount(_key(learner, language), TURNS_TO_BE_IN_USE, "+inf")

    async def page(self, learner: str, language: str, start: int, size: int) -> list[str]:
        """Words in use, the most used first."""
        found = await self._redis.zrange(_key(learner, language), start, start + size - 1, desc=True, withscores=True)
        return [word for word, turns in cast(list[tuple[str, float]], found) if turns >= TURNS_TO_BE_IN_USE]


def _key(learner: str, language: str) -> str:
    return learner_key(learner, language, "uses")
