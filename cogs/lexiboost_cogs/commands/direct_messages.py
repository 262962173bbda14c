"""Answers each DM once and in order, even across a restart."""

import asyncio
from contextlib import suppress

import discord
from cachetools import TTLCache
from discord.ext import commands
from redis.exceptions import RedisError

from lexiboost.errors import TutorError
from lexiboost.tutor.session import MAX_WAITING, TooFast
from lexiboost.tutor.vocabulary.usage import TYPED, Source
from lexiboost_cogs.replies.access import NotAllowed
from lexiboost_cogs.replies.channel_reply import ChannelReply
from lexiboost_cogs.replies.cog import TutorCog
from lexiboost_cogs.replies.contents import attachments, recordings, show_transcript, written_in
from lexiboost_cogs.replies.dispatcher import Dispatcher
from lexiboost_cogs.replies.lines import wait_for
from lexiboost_cogs.replies.reply import UNDELIVERED, is_draft
from lexiboost_cogs.views.conversation import HEARD, TURN, reply_screen
from lexiboost_jobs.asr import Transcript
from lexiboost_jobs.base import Kind
from lexiboost_jobs.queue import NoWorker
from lexiboost_storage.inbox import Unanswered

REFUSAL_SECONDS = 60 * 60
LOOK_AHEAD = 100


class DirectMessagesCog(TutorCog, name="Lexiboost direct messages"):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self._inbox = self.tutor.store.inbox
        self._connected = asyncio.Event()
        self._refused: TTLCache[int, bool] = TTLCache(100_000, REFUSAL_SECONDS)

    async def cog_load(self) -> None:
        if self.dispatcher.bot.is_ready():
            self._connected.set()
        # Of a host's processes, only the one with shard 0 gets DMs.
        if 0 in (getattr(self.dispatcher.bot, "shard_ids", None) or [self.dispatcher.bot.shard_id or 0]):
            for entry in await self._inbox.all():
                self.dispatcher.watch(asyncio.create_task(self._take_up(entry)))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._connected.set()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.guild or message.author.bot or message.is_system():
            return
        # The place in line is taken before anything is awaited, since that could change the order.
        ahead = self.dispatcher.lines.join(message.author.id)
        reply = ChannelReply(message.channel, message)
        accepted = False
        async with self.dispatcher.answering(reply):
            if await self._is_for_the_host(message) or not await self._let_in(message.author):
                return
            if len(ahead) >= MAX_WAITING:
                raise TooFast
            if accepted := await self._inbox.add(Unanswered(message.id, message.channel.id, str(message.author.id))):
                await wait_for(ahead)
                await self._answer(message, reply)
        if accepted:
            await self._close(message.id)

    async def _is_for_the_host(self, message: discord.Message) -> bool:
        return (await self.dispatcher.bot.get_context(message)).valid

    async def _let_in(self, user: discord.abc.User) -> bool:
        """Someone who may not use the bot is told so once an hour, and cannot make it spend its rate limit."""
        try:
            await self.dispatcher.access.check(user, None)
        except NotAllowed:
            if user.id in self._refused:
                return False
            self._refused[user.id] = True
            raise
        return True

    async def _answer(self, message: discord.Message, reply: ChannelReply) -> None:
        learner = await self.tutor.learners.get(message.author.id)
        written, files = written_in(message), recordings(message)
        if not files and not written and attachments(message):
            raise TutorError("That file is not audio. You can write to me, or send a voice message.")
        heard = []
        for file in files:
            async with reply.typing():
                heard.append(await show_transcript(self.tutor, learner, file, reply, TURN))
        text = " ".join(filter(None, [*(transcript.text for transcript in heard), written]))
        if files and not text:
            return
        source = _source(message, heard, learner.language)
        async with reply.typing():
            answer = await self.tutor.chat.reply(learner, text, str(message.id), reply.listen, source=source)
        typed = message.id if message.content else None
        await reply.show(reply_screen(learner, answer, audible=self.has_voice(learner), to_typed=typed))
        await self.dispatcher.welcome(learner, ChannelReply(message.channel))

    async def _take_up(self, entry: Unanswered) -> None:
        """Answer a message that was accepted before the last stop, unless its answer went out."""
        await self.dispatcher.lines.take_turn(int(entry.learner))
        await self._connected.wait()
        channel = self.dispatcher.bot.get_partial_messageable(entry.channel, type=discord.ChannelType.private)
        try:
            message = await channel.fetch_message(entry.message)
            begun = await self._sent_for(message)
        except (discord.NotFound, discord.Forbidden):
            await self._close(entry.message)
            return
        except UNDELIVERED:
            return
        if not begun or is_draft(begun[-1]) or begun[-1].content.startswith(HEARD):
            reply = ChannelReply(channel, message, begun)
            async with self.dispatcher.answering(reply):
                if await self._let_in(message.author):
                    await self._wait_for_workers(message, reply)
                    await self._answer(message, reply)
        await self._close(entry.message)

    async def _sent_for(self, message: discord.Message) -> list[discord.Message]:
        return [
            later
            async for later in message.channel.history(after=message, limit=LOOK_AHEAD)
            if later.author == self.dispatcher.bot.user and not later.interaction_metadata
            if later.reference and later.reference.message_id == message.id
        ]

    async def _wait_for_workers(self, message: discord.Message, reply: ChannelReply) -> None:
        kinds: list[Kind] = ["text", "speech"] if recordings(message) else ["text"]
        for kind in kinds:
            if not await self.tutor.queue.workers(kind):
                if not reply.message:
                    await reply.hold("I am waking up. I will answer soon.")
                try:
                    async with asyncio.timeout(self.tutor.settings.job_timeout):
                        await self.tutor.queue.wait_for_worker(kind)
                except TimeoutError:
                    raise NoWorker from None

    async def _close(self, message: int) -> None:
        # An entry that stays is harmless: the next start finds its answer in the channel.
        with suppress(RedisError):
            await self._inbox.remove(message)


def _source(message: discord.Message, heard: list[Transcript], language: str) -> Source:
    """Only what the learner typed or recorded themselves, in the language that they study, shows what they know."""
    if message.message_snapshots or (heard and not (message.flags.voice and heard[0].language == language)):
        return Source(own=False)
    return Source(spoken=True, doubtful=heard[0].doubtful) if heard else TYPED
