"""What the community sees: what may be shown in it, who is blocked, and which channels are transcribed."""

from lexiboost.tutor import safety
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.session import Sessions
from lexiboost_jobs.queue import JobQueue
from lexiboost_storage import Store


class Moderation:
    def __init__(self, store: Store, queue: JobQueue, sessions: Sessions) -> None:
        self._queue = queue
        self._sessions = sessions
        self._community = store.community
        self._bank = store.bank

    async def check_public(self, learner: Learner, text: str) -> None:
        """Refuse a text that the learner may not have the bot show to others."""
        async with self._sessions.request(learner.id):
            await safety.check_public(self._queue, text, learner.language)

    async def is_blocked(self, user: int | str) -> bool:
        return await self._community.is_blocked(str(user))

    async def set_blocked(self, user: int | str, blocked: bool) -> None:
        await self._community.set_blocked(str(user), blocked)

    async def transcription_language(self, channel: int) -> str | None:
        """The language expected in a channel, or None if it is not transcribed."""
        return await self._community.transcription_language(channel)

    async def set_transcription(self, channel: int, language: str | None) -> None:
        await self._community.set_transcription(channel, language)

    async def reports(self, limit: int) -> list[tuple[str, str]]:
        """The language and text of each reported sentence, oldest first."""
        return await self._bank.reported(limit)

    async def settle(self, language: str, sentence: str, *, ban: bool) -> None:
        await self._bank.settle(language, sentence, ban=ban)
