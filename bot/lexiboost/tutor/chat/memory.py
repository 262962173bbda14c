"""The few lasting facts that the tutor keeps about a learner. The worker finds and vets them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.session import TERMINAL_LEARNER, Sessions
from lexiboost_jobs.text import Fact, FactKind
from lexiboost_lexicon.splitting import normalise
from lexiboost_storage import Store
from lexiboost_storage.facts import FactRecord, StoredFact

KEPT_FACTS: dict[FactKind, int] = {"name": 1, "work": 1, "interest": 5, "goal": 3}
"""The newest of each kind stay. All go into every prompt, and a learner should see them at a glance."""


@dataclass(frozen=True, slots=True)
class Remembered:
    is_on: bool
    facts: tuple[StoredFact, ...]
    """By kind, then oldest first."""


class Memory:
    def __init__(self, store: Store, sessions: Sessions) -> None:
        self._facts = store.facts
        self._sessions = sessions

    async def remembered(self, learner: Learner) -> Remembered:
        facts = (await self._facts.get(learner.id)).facts
        by_kind = tuple(fact for kind in KEPT_FACTS for fact in facts if fact.kind == kind)
        return Remembered(await self._facts.is_on(learner.id), by_kind)

    async def delete(self, learner: Learner, fact_id: str) -> None:
        async with self._sessions.turn(learner.id):
            await self._facts.update(
                learner.id, lambda record: FactRecord(tuple(fact for fact in record.facts if fact.id != fact_id))
            )

    async def delete_all(self, learner: Learner) -> None:
        async with self._sessions.turn(learner.id):
            await self._facts.clear(learner.id)

    async def switch(self, learner: Learner, *, on: bool) -> None:
        """Switching off deletes the facts."""
        async with self._sessions.turn(learner.id):
            await self._facts.switch(learner.id, on=on)

    async def recall(self, learner: Learner, *, may_add: bool = True) -> FactRecord | None:
        """The facts for a turn of conversation, which also keeps them from expiring. None if none may be kept.

        A turn that `may_add` some needs a stored record even if it is empty, so that a deletion meanwhile shows.
        """
        return None if learner.id == TERMINAL_LEARNER else await self._facts.renew(learner.id, create=may_add)

    async def keep(
        self, learner: Learner, recalled: FactRecord, found: Iterable[Fact], message_id: str | None
    ) -> FactRecord:
        """Add what a message told, unless the learner has deleted anything since `recalled` was read."""

        def add(record: FactRecord) -> FactRecord:
            if record.revision != recalled.revision:
                return record
            facts = with_facts(record.facts, found, message_id)
            return replace(record, facts=facts, last_message=message_id, before_last_message=record.facts)

        return await self._facts.update(learner.id, add)

    async def retract(self, learner: Learner, message_id: str) -> bool:
        """Drop what a misheard message told. True if it is the last one searched: what it replaced then comes back."""

        def drop(record: FactRecord) -> FactRecord:
            before = tuple(fact for fact in record.before_last_message if fact.message != message_id)
            others = tuple(fact for fact in record.facts if fact.message != message_id)
            facts = before if record.last_message == message_id else others
            return replace(record, facts=facts, before_last_message=before)

        return (await self._facts.update(learner.id, drop)).last_message == message_id


def with_facts(kept: Iterable[StoredFact], found: Iterable[Fact], message_id: str | None) -> tuple[StoredFact, ...]:
    """A fact that is told again becomes the newest, and stays tied to the message that told it first."""
    facts = {(fact.kind, normalise(fact.text)): fact for fact in kept}
    for fact in found:
        same = fact.kind, normalise(fact.text)
        facts[same] = facts.pop(same, StoredFact(fact.kind, fact.text, message_id))
        for old in [key for key in facts if key[0] == fact.kind][: -KEPT_FACTS[fact.kind]]:
            del facts[old]
    return tuple(facts.values())


def told_first_fact(record: FactRecord, message_id: str | None) -> bool:
    return record.last_message == message_id and bool(record.facts) and not record.before_last_message
