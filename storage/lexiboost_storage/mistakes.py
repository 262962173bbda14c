"""A learner's own sentences that wait to be put right: encrypted, and gone by themselves."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from cryptography.fernet import Fernet
from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from lexiboost_jobs.text import Edit
from lexiboost_storage.conversations import conversation_key
from lexiboost_storage.erasure import delete_for_good, want_rewrite
from lexiboost_storage.keys import learner_key
from lexiboost_storage.sealing import Sealer

MISTAKE_LIFETIME = timedelta(days=30)
"""Time for two reviews, even for someone who comes once a week."""


@dataclass(frozen=True, slots=True)
class StoredMistake:
    language: str
    sentence: str
    edits: tuple[Edit, ...]
    due: int = 0
    """The ordinal of one of the learner's own dates. A new mistake is due at once."""
    mended: int = 0
    """In how many reviews in a row it was put right."""
    made: float = field(default_factory=time.time)
    id: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(frozen=True, slots=True)
class MistakeRecord:
    mistakes: tuple[StoredMistake, ...] = ()


class MistakeStore:
    def __init__(self, redis: Redis, cipher: Fernet) -> None:
        self._redis = redis
        self._sealer = Sealer(cipher, MistakeRecord)

    async def get(self, learner: str, language: str | None = None) -> list[StoredMistake]:
        """Oldest first."""
        mistakes = self._unexpired(await self._redis.get(mistakes_key(learner)))
        return [mistake for mistake in mistakes if language in (None, mistake.language)]

    async def due_by(self, learner: str, language: str, day: int) -> list[StoredMistake]:
        return [mistake for mistake in await self.get(learner, language) if mistake.due <= day]

    async def change(
        self,
        learner: str,
        revise: Callable[[list[StoredMistake]], Iterable[StoredMistake]],
        *,
        from_slot: str | None = None,
    ) -> bool:
        """Revise them in one step. False if nothing changed, as when the conversation `from_slot` has been erased."""
        name = mistakes_key(learner)
        needed = [conversation_key(learner, from_slot)] if from_slot else []

        async def attempt(changes: Pipeline) -> bool:
            if needed and not await changes.exists(*needed):
                return False
            old = self._unexpired(await changes.get(name))
            if (new := list(revise(old))) == old:
                return False
            changes.multi()
            if new:
                end = max(mistake.made for mistake in new) + MISTAKE_LIFETIME.total_seconds()
                changes.set(name, self._sealer.seal(MistakeRecord(tuple(new))), ex=max(int(end - time.time()), 1))
            else:
                changes.delete(name)
                want_rewrite(changes)
            return True

        return bool(await self._redis.transaction(attempt, name, *needed, value_from_callable=True))

    async def clear(self, learner: str) -> None:
        await delete_for_good(self._redis, mistakes_key(learner))

    def _unexpired(self, sealed: str | bytes | None) -> list[StoredMistake]:
        oldest = time.time() - MISTAKE_LIFETIME.total_seconds()
        record = self._sealer.unseal(sealed) or MistakeRecord()
        return [mistake for mistake in record.mistakes if mistake.made > oldest]


def mistakes_key(learner: str) -> str:
    return learner_key(learner, "mistakes")
