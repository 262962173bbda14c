"""Conversation."""

from dataclasses import dataclass, replace

from lexiboost.errors import TutorError
from lexiboost.tutor import safety
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost.tutor.practice.days import Days
from lexiboost.tutor.practice.schedule import Schedule
from lexiboost.tutor.session import Sessions
from lexiboost.tutor.vocabulary.evidence import asked_about
from lexiboost.tutor.vocabulary.usage import TYPED, Source, UsageTracker
from lexiboost.tutor.vocabulary.words import Words
from lexiboost_jobs.queue import JobQueue, Listener
from lexiboost_jobs.text import ReplyJob, SimplifyJob, Turn
from lexiboost_lexicon import Lexicon, mark
from lexiboost_storage import Store
from lexiboost_storage.conversations import Conversation, StoredTurn

MAX_TOPIC_LENGTH = 100
"""As long as one of Discord's suggestions may be."""
MAX_TURN_LENGTH = 30_000
"""Above the transcript of the longest recording."""
PRACTISED_WORDS = 3
"""Due words that a reply may draw in. It uses one at most, and so needs a choice."""
NOT_KEPT = ""
"""Stands for a message that did not pass the screen. It may hold an address, or a disclosure."""


@dataclass(frozen=True, slots=True)
class TutorTurn(MarkedText):
    is_fixed: bool = False
    """Whether these are the safety policy's words, which nothing may reword."""


class Chat:
    def __init__(
        self, store: Store, queue: JobQueue, sessions: Sessions, words: Words, days: Days, schedule: Schedule
    ) -> None:
        self._store = store
        self._queue = queue
        self._sessions = sessions
        self._usage = UsageTracker(store, words)
        self._days = days
        self._schedule = schedule

    async def start(self, learner: Learner, topic: str = "", listener: Listener | None = None) -> TutorTurn:
        """Open a new conversation. The old one stays if this fails."""
        if len(topic) > MAX_TOPIC_LENGTH:
            raise TutorError("That is too long. Please say it in a few words.")
        async with self._sessions.request(learner.id):
            return await self._take_turn(learner, Conversation(topic=topic.strip()), listener)

    async def reply(
        self,
        learner: Learner,
        text: str,
        message_id: str | None = None,
        listener: Listener | None = None,
        *,
        source: Source = TYPED,
    ) -> TutorTurn:
        """Answer the learner. A message that comes twice with one id gets the same answer, and is one turn."""
        if not text.strip():
            raise TutorError("I see no words there. Please write or say something.")
        if len(text) > MAX_TURN_LENGTH:
            raise TutorError("That is too long for me. Please send a shorter message.")
        async with self._sessions.request(learner.id):
            conversation = await self._store.conversations.get(learner.id, learner.chat_slot)
            if message_id and conversation.answered == message_id and conversation.turns:
                return await self._last_reply(learner, conversation)
            turns = (*conversation.turns, StoredTurn("learner", text.strip()))
            reply = await self._take_turn(learner, replace(conversation, turns=turns, answered=message_id), listener)
            if not reply.is_fixed:
                await self._usage.wrote(learner, text, conversation.turns, message_id, source)
            return reply

    async def amend(
        self, learner: Learner, message_id: str, heard: str, meant: str, listener: Listener | None = None
    ) -> TutorTurn | None:
        """Put right what was misheard in a message, and answer it anew. None if the talk has moved on."""
        async with self._sessions.request(learner.id):
            conversation = await self._store.conversations.get(learner.id, learner.chat_slot)
            turns = conversation.turns[:-1]
            last = " ".join(turns[-1].text.split()) or heard if turns else ""
            if conversation.answered != message_id or not heard or heard == meant.strip() or heard not in last:
                return None
            amended = StoredTurn("learner", last.replace(heard, meant.strip(), 1))
            return await self._take_turn(learner, replace(conversation, turns=(*turns[:-1], amended)), listener)

    async def simplify(self, learner: Learner, text: str, listener: Listener | None = None) -> MarkedText:
        """Say one of the tutor's replies again more simply, and lower the learner's stretch."""
        async with self._sessions.request(learner.id):
            vocabulary = await self._schedule.vocabulary_in_play(learner)
            simpler = await self._queue.ask(SimplifyJob(text, vocabulary), listener)
            await self._store.profiles.set_stretch(learner.id, max(learner.stretch - 1, 0))
        return MarkedText.of(simpler.text, vocabulary)

    async def reset(self, learner: Learner) -> None:
        async with self._sessions.turn(learner.id):
            await self._store.conversations.clear(learner.id, learner.chat_slot)

    async def _take_turn(self, learner: Learner, conversation: Conversation, listener: Listener | None) -> TutorTurn:
        vocabulary = await self._schedule.vocabulary_in_play(learner)
        job = ReplyJob(
            conversation=conversation.id,
            turns=tuple(Turn(turn.speaker, turn.text) for turn in conversation.turns),
            vocabulary=vocabulary,
            earlier_turns=conversation.earlier_turns,
            topic=conversation.topic,
            notes=conversation.notes,
            stretch=learner.stretch,
            practise=await self._schedule.for_conversation(learner, PRACTISED_WORDS),
            asked=_word_asked_about(conversation, vocabulary.lexicon),
        )
        reply = await self._queue.ask(job, listener)
        is_stored = any(turn.speaker == "tutor" for turn in conversation.turns)
        turns = (*conversation.turns, StoredTurn("tutor", reply.text))
        if reply.concern:
            fixed = safety.reply_to(reply.concern, learner.language, reply.text)
            turns = (*conversation.turns[:-1], StoredTurn("learner", NOT_KEPT), StoredTurn("tutor", fixed))
        conversation = replace(conversation, turns=turns, notes=reply.notes, free_words=tuple(reply.free_words))
        await self._store.conversations.save(learner.id, conversation, learner.chat_slot, only_if_stored=is_stored)
        if conversation.turns[:-1]:
            await self._days.practised(learner)
        return await self._last_reply(learner, conversation)

    async def _last_reply(self, learner: Learner, conversation: Conversation) -> TutorTurn:
        vocabulary = (await self._schedule.vocabulary_in_play(learner)).with_words(conversation.free_words)
        *earlier, reply = conversation.turns
        is_fixed = bool(earlier) and earlier[-1].text == NOT_KEPT
        return TutorTurn(reply.text, () if is_fixed else tuple(mark(reply.text, vocabulary)), is_fixed)


def _word_asked_about(conversation: Conversation, lexicon: Lexicon) -> str:
    last_reply, said = ["", "", *(turn.text for turn in conversation.turns)][-2:]
    return next(iter(asked_about(said, lexicon, last_reply)), "")
