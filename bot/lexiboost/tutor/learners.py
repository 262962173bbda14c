"""Who a learner is: their language, level and stretch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lexiboost.errors import TutorError
from lexiboost.settings import Settings
from lexiboost.tutor.session import Sessions
from lexiboost_lexicon import LEVELS, Vocabulary, level_named, level_sizes, supported_languages
from lexiboost_storage import Store
from lexiboost_storage.conversations import MAIN_SLOT

DEFAULT_STRETCH = 1
"""One new word can be guessed from the rest of a reply."""
MAX_STRETCH = 5
"""A short reply with more is no longer in the learner's words."""
MAX_TOP = 50_000
"""More words than an educated native speaker knows."""


@dataclass(frozen=True, slots=True)
class Learner:
    id: str
    language: str
    top: int
    """How many words they know from the start of the language's order."""
    stretch: int
    """The most new words that they want in a reply."""
    has_chosen_level: bool
    borrowed_vocabulary: Vocabulary | None = None
    """Stands in for their stored words, for one run."""
    chat_slot: str = MAIN_SLOT
    """Keeps apart conversations that one learner has at the same time, as in two terminals."""

    @property
    def level_sizes(self) -> Mapping[str, int]:
        return level_sizes(self.language)

    @property
    def level(self) -> str:
        """The name of the nearest level."""
        return min(LEVELS, key=lambda name: abs(self.level_sizes[name] - self.top))


class Learners:
    def __init__(self, settings: Settings, store: Store, sessions: Sessions) -> None:
        self._store = store
        self._sessions = sessions
        self._default_level = settings.default_level
        self.languages = {code: supported_languages()[code] for code in settings.languages}
        """The names of the languages on offer, by code. The first is the default."""

    async def get(self, learner_id: str | int, language: str | None = None) -> Learner:
        """A newcomer gets the defaults, and nothing is stored for them. `language` stands in for the one they chose."""
        profile = await self._store.profiles.get(str(learner_id))
        if language and language not in self.languages:
            raise TutorError("I do not have that language any more.")
        language = language or (profile.language if profile.language in self.languages else next(iter(self.languages)))
        return Learner(
            id=str(learner_id),
            language=language,
            top=profile.levels.get(language, words_at(self._default_level, language)),
            stretch=DEFAULT_STRETCH if profile.stretch is None else profile.stretch,
            has_chosen_level=language in profile.levels,
        )

    async def set_level(self, learner: Learner, level: str | int) -> Learner:
        """Set a level by its name, or as a number of words."""
        top = words_at(level, learner.language)
        await self._store.profiles.set_level(learner.id, learner.language, top)
        return replace(learner, top=top, has_chosen_level=True)

    async def set_language(self, learner: Learner, language: str) -> Learner:
        """Switch to a language, by code or name. Each language keeps its own words; the conversation starts anew."""
        code = self.language_code(language)
        async with self._sessions.turn(learner.id):
            await self._store.profiles.set_language(learner.id, code)
            if code != learner.language:
                await self._store.conversations.clear(learner.id)
        return await self.get(learner.id)

    def language_code(self, language: str) -> str:
        for code, name in self.languages.items():
            if language.strip().lower() in (code, name.lower()):
                return code
        raise TutorError(f"I do not have that language. You can choose: {', '.join(self.languages.values())}.")

    async def set_stretch(self, learner: Learner, stretch: int) -> Learner:
        if not 0 <= stretch <= MAX_STRETCH:
            raise TutorError(f"Choose a number from 0 to {MAX_STRETCH}.")
        await self._store.profiles.set_stretch(learner.id, stretch)
        return replace(learner, stretch=stretch)

    async def data(self, learner: Learner) -> dict[str, Any]:
        """All that is stored about them, ready for JSON."""
        self._sessions.count(learner.id)
        return await self._store.export(learner.id)

    async def forget(self, learner: Learner) -> None:
        await self._sessions.forget(learner.id)


def words_at(level: str | int, language: str) -> int:
    """The number of words at a level, given as its name or as that number."""
    name = str(level).strip()
    if named := level_named(name):
        return level_sizes(language)[named]
    if name.isdecimal() and len(name) < 10 and int(name) <= MAX_TOP:
        return int(name)
    raise TutorError(f"Choose a level ({', '.join(LEVELS)}), or a number of words up to {MAX_TOP:,}.")
