"""What the owner and admins decide: blocked users, transcribed channels and reported sentences."""

from lexiboost_storage import Store


class Moderation:
    def __init__(self, store: Store) -> None:
        self._community = store.community
        self._bank = store.bank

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
