"""Lasting facts about a learner: encrypted, and gone by themselves when the learner stops talking."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import cast

from cryptography.fernet import Fernet
from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from lexiboost_jobs.text import FactKind
from lexiboost_storage.erasure import delete_for_good
from lexiboost_storage.keys import learner_key
from lexiboost_storage.sealing import Sealer

FACT_LIFETIME = timedelta(days=90)
"""From the last talk. It outlasts a school's summer holiday."""


@dataclass(frozen=True, slots=True)
class StoredFact:
    kind: FactKind
    text: str
    message: str | None = None
    """The id of the message that told it, which may turn out to have been misheard."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))


@dataclass(frozen=True, slots=True)
class FactRecord:
    facts: tuple[StoredFact, ...] = ()
    """Oldest first."""
    last_message: str | None = None
    """The id of the last message that was searched for facts."""
    before_last_message: tuple[StoredFact, ...] = ()
    revision: str = field(default_factory=lambda: secrets.token_hex(6))
    """New after each deletion, so that a reply which began before it can tell."""


class FactStore:
    def __init__(self, redis: Redis, cipher: Fernet) -> None:
        self._redis = redis
        self._sealer = Sealer(cipher, FactRecord)

    async def get(self, learner: str) -> FactRecord:
        return self._sealer.unseal(await self._redis.get(facts_key(learner))) or FactRecord()

    async def renew(self, learner: str, *, create: bool = True) -> FactRecord | None:
        """Start the record's lifetime again. `create` stores an empty one if there is none. None if memory is off."""
        name, switch = facts_key(learner), _switch_key(learner)

        async def renew(changes: Pipeline) -> FactRecord | None:
            sealed, is_off = await changes.mget(name, switch)
            if is_off:
                return None
            record = self._sealer.unseal(sealed) or FactRecord()
            changes.multi()
            changes.set(name, self._sealer.seal(record), ex=FACT_LIFETIME, xx=not create)
            return record

        return cast(FactRecord | None, await self._redis.transaction(renew, name, switch, value_from_callable=True))

    async def update(self, learner: str, change: Callable[[FactRecord], FactRecord]) -> FactRecord:
        """Change the record in one step. One that has been erased stays so."""
        name = facts_key(learner)

        async def update(changes: Pipeline) -> FactRecord:
            if not (old := self._sealer.unseal(await changes.get(name))):
                return FactRecord()
            new = change(old)
            changes.multi()
            changes.set(name, self._sealer.seal(new), xx=True, keepttl=True)
            return new

        return cast(FactRecord, await self._redis.transaction(update, name, value_from_callable=True))

    async def clear(self, learner: str) -> None:
        await delete_for_good(self._redis, facts_key(learner))

    async def is_on(self, learner: str) -> bool:
        return not await self._redis.exists(_switch_key(learner))

    async def switch(self, learner: str, *, on: bool) -> None:
        """Switching off erases the facts. The choice itself does not expire."""
        if on:
            await delete_for_good(self._redis, _switch_key(learner))
        else:
            await self._redis.set(_switch_key(learner), "off")
            await self.clear(learner)


def facts_key(learner: str) -> str:
    return learner_key(learner, "facts")


def _switch_key(learner: str) -> str:
    return learner_key(learner, "memory")
