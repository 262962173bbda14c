"""A learner's choices: their language, their level in each language, their stretch and their corrections."""

from dataclasses import dataclass, field
from typing import Literal, cast

from redis.asyncio import Redis

from lexiboost_storage.keys import learner_key

CorrectionMode = Literal["off", "gentle", "all"]


@dataclass(frozen=True, slots=True)
class Profile:
    """None, or a missing level, means that the learner has not chosen."""

    language: str | None = None
    stretch: int | None = None
    levels: dict[str, int] = field(default_factory=dict)
    """For each language, how many words they know from the start of its order."""
    corrections: CorrectionMode | None = None


class Profiles:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def get(self, learner: str) -> Profile:
        fields = cast(dict[str, str], await self._redis.hgetall(learner_key(learner, "profile")))
        return Profile(
            language=fields.get("language"),
            stretch=int(fields["stretch"]) if "stretch" in fields else None,
            levels={name.removeprefix("level:"): int(top) for name, top in fields.items() if name.startswith("level:")},
            corrections=cast(CorrectionMode | None, fields.get("corrections")),
        )

    async def set_language(self, learner: str, language: str) -> None:
        await self._redis.hset(learner_key(learner, "profile"), "language", language)

    async def set_level(self, learner: str, language: str, top: int) -> None:
        await self._redis.hset(learner_key(learner, "profile"), f"level:{language}", str(top))

    async def set_stretch(self, learner: str, stretch: int) -> None:
        await self._redis.hset(learner_key(learner, "profile"), "stretch", str(stretch))

    async def set_corrections(self, learner: str, mode: CorrectionMode) -> None:
        await self._redis.hset(learner_key(learner, "profile"), "corrections", mode)
