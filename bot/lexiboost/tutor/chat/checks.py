"""Checking a turn of the conversation once, for the corrections in passing and the feedback alike."""

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.practice.edits import Correction
from lexiboost.tutor.practice.mistakes import Mistakes
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.queue import JobQueue
from lexiboost_jobs.text import CheckJob
from lexiboost_storage import Store
from lexiboost_storage.conversations import StoredTurn, TurnCheck


class TurnChecker:
    """It needs no turn in the learner's lane: each write holds only if the conversation is still there."""

    def __init__(self, store: Store, queue: JobQueue, mistakes: Mistakes) -> None:
        self._conversations = store.conversations
        self._queue = queue
        self._mistakes = mistakes

    async def check(self, learner: Learner, turn: StoredTurn, *, is_unasked: bool) -> None:
        """Store the turn's edits with it, and its mistakes for review."""
        try:
            checked = await self._queue.ask(CheckJob(turn.text, learner.language, is_unasked))
        except JobRefused:
            checked = None
        if checked and not checked.is_disclosure:
            check = TurnCheck(Correction(turn.text, checked.edits).sparing(turn.doubtful).edits)
        else:
            check = TurnCheck(is_withheld=True)
        conversation = await self._conversations.update(
            learner.id,
            lambda stored: stored.with_checks({turn.time: stored.check_of(turn) or check}),
            learner.chat_slot,
        )
        if conversation and conversation.check_of(turn):
            sentences = Correction(turn.text, check.edits).sentences(turn.doubtful)
            await self._mistakes.keep(learner, sentences, from_talk=True)
