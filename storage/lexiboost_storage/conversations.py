"""A learner's recent turns: encrypted, and gone by themselves."""

import secrets
import time
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal

from cryptography.fernet import Fernet
from redis.asyncio import Redis

from lexiboost_storage.erasure import delete_for_good
from lexiboost_storage.keys import learner_key
from lexiboost_storage.sealing import Sealer

KEPT_TURNS = 200
"""All are read and written at each turn, so their number bounds its cost. The worker may read the last 100."""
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
    eased_replies: int = 0
    """How many of the next replies hold fewer new words, because the learner asked for a simpler one."""

    def without_first(self, count: int) -> "Conversation":
        return replace(self, turns=self.turns[count:], earlier_turns=self.earlier_turns + count)


class Conversations:
    def __init__(self, redis: Redis, cipher: Fernet, lifetime: timedelta) -> None:
        self._redis = redis
        self._sealer = Sealer(cipher, Conversation)
        self._lifetime = lifetime

    async def get(self, learner: str, slot: str = MAIN_SLOT) -> Conversation:
        """The conversation so far; a new one if there is none, or if it was written under another key."""
        conversation = self._sealer.unseal(await self._redis.get(conversation_key(learner, slot))) or Conversation()
        oldest = time.time() - self._lifetime.total_seconds()
        return conversation.without_first(sum(turn.time < oldest for turn in conversation.turns))

    async def save(
        self, learner: str, conversation: Conversation, slot: str = MAIN_SLOT, *, only_if_stored: bool = False
    ) -> None:
        """`only_if_stored` keeps a conversation that was erased meanwhile from coming back."""
        recent = conversation.without_first(max(len(conversation.turns) - KEPT_TURNS, 0))
        sealed = self._sealer.seal(recent)
        await self._redis.set(conversation_key(learner, slot), sealed, px=self._lifetime, xx=only_if_stored)

    async def clear(self, learner: str, slot: str = MAIN_SLOT) -> None:
        await delete_for_good(self._redis, conversation_key(learner, slot))


def conversation_key(learner: str, slot: str) -> str:
    return learner_key(learner, "conversation", slot)
