"""A learner's recent turns: encrypted, and gone by themselves."""

import json
import secrets
import time
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Literal

from cryptography.fernet import Fernet, InvalidToken
from redis.asyncio import Redis

from lexiboost_storage.erasure import want_rewrite
from lexiboost_storage.keys import learner_key

KEPT_TURNS = 200
"""All are read and written at each turn, so their number bounds its cost."""
MAIN_SLOT = "main"


@dataclass(frozen=True, slots=True)
class StoredTurn:
    speaker: Literal["learner", "tutor"]
    text: str
    time: float = field(default_factory=time.time)


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    topic: str = ""
    turns: tuple[StoredTurn, ...] = ()
    earlier_turns: int = 0
    notes: str = ""
    free_words: tuple[str, ...] = ()
    """Words that did not count as new in the last reply."""
    answered: str | None = None
    """The id of the last message answered, so that one delivered twice is not a second turn."""

    def without_first(self, count: int) -> "Conversation":
        return replace(self, turns=self.turns[count:], earlier_turns=self.earlier_turns + count)


class Conversations:
    def __init__(self, redis: Redis, cipher: Fernet, lifetime: timedelta) -> None:
        self._redis = redis
        self._cipher = cipher
        self._lifetime = lifetime

    async def get(self, learner: str, slot: str = MAIN_SLOT) -> Conversation:
        """The conversation so far; a new one if there is none, or if it was written under another key."""
        try:
            fields = json.loads(self._cipher.decrypt(await self._redis.get(conversation_key(learner, slot)) or ""))
        except InvalidToken:
            return Conversation()
        turns = tuple(StoredTurn(**turn) for turn in fields["turns"])
        conversation = Conversation(**fields | {"turns": turns, "free_words": tuple(fields["free_words"])})
        oldest = time.time() - self._lifetime.total_seconds()
        return conversation.without_first(sum(turn.time < oldest for turn in turns))

    async def save(
        self, learner: str, conversation: Conversation, slot: str = MAIN_SLOT, *, only_if_stored: bool = False
    ) -> None:
        """`only_if_stored` keeps a conversation that was erased meanwhile from coming back."""
        recent = conversation.without_first(max(len(conversation.turns) - KEPT_TURNS, 0))
        sealed = self._cipher.encrypt(json.dumps(asdict(recent)).encode())
        await self._redis.set(conversation_key(learner, slot), sealed, px=self._lifetime, xx=only_if_stored)

    async def clear(self, learner: str, slot: str = MAIN_SLOT) -> None:
        if await self._redis.delete(conversation_key(learner, slot)):
            # It stays in Redis's files, where a later erasure must reach it even if it finds nothing else.
            changes = self._redis.pipeline()
            want_rewrite(changes)
            await changes.execute()


def conversation_key(learner: str, slot: str) -> str:
    return learner_key(learner, "conversation", slot)
