"""What all the cogs share, and the path that every request takes."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import discord
from cachetools import TTLCache
from discord.ext import commands

from lexiboost.errors import TutorError
from lexiboost.hosting.tasks import log_failure
from lexiboost.tutor import Tutor
from lexiboost.tutor.learners import Learner
from lexiboost_cogs.replies.access import Access
from lexiboost_cogs.replies.command_list import CommandList
from lexiboost_cogs.replies.interaction_reply import InteractionReply
from lexiboost_cogs.replies.reply import UNDELIVERED, Reply
from lexiboost_cogs.views.profile import welcome_screen
from lexiboost_cogs.views.readback import Shown
from lexiboost_cogs.views.screen import Screen

FAREWELL_SECONDS = 3
"""How long a cancelled request gets to tell its learner that the bot has stopped."""
DAY_SECONDS = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class Request:
    """A command or a click that has been acknowledged and let in."""

    interaction: discord.Interaction
    learner: Learner
    reply: InteractionReply

    @property
    def message(self) -> discord.Message:
        """The message that was clicked."""
        assert self.interaction.message
        return self.interaction.message

    @property
    def shown(self) -> Shown:
        """What the clicked message shows."""
        return Shown.of(self.message)

    async def confirm(self, outcome: str) -> None:
        """Note on the clicked message what its button did."""
        await self.reply.show(self.shown.after_press(self.interaction.custom_id, outcome))

    async def send_file(self, text: str, name: str, data: bytes) -> None:
        """A file past Discord's limit goes as a zip."""
        if len(data) > self.interaction.filesize_limit:
            name, data = f"{name}.zip", await asyncio.to_thread(_zipped, name, data)
        if len(data) > self.interaction.filesize_limit:
            raise TutorError("That file is too big for Discord. Please ask the owner of this bot for it.")
        await self.reply.show(Screen(text, files={name: data}))


class Dispatcher:
    def __init__(self, bot: commands.Bot, tutor: Tutor) -> None:
        self.bot = bot
        self.tutor = tutor
        self.access = Access(bot, tutor)
        self.commands = CommandList(bot, tutor.settings.disabled_commands)
        self._in_hand: set[asyncio.Task[Any]] = set()
        self._welcomed: TTLCache[str, bool] = TTLCache(100_000, DAY_SECONDS)

    async def serve(
        self,
        interaction: discord.Interaction,
        handle: Callable[[Request], Awaitable[None]],
        *,
        language: str | None = None,
        in_place: bool = False,
        for_anyone: bool = False,
    ) -> None:
        """No error leaves here, so none of ours reaches the host's handlers."""
        reply = InteractionReply(interaction, in_place=in_place)
        try:
            async with self.answering(reply):
                await reply.acknowledge()
                if not for_anyone:
                    await self.access.check(interaction.user, interaction.guild_id)
                await handle(Request(interaction, await self.tutor.learners.get(interaction.user.id, language), reply))
        except asyncio.CancelledError:
            await reply.explain(TutorError("I had to stop. Please try again in a minute."))
            raise

    @asynccontextmanager
    async def answering(self, reply: Reply) -> AsyncIterator[None]:
        """An error in the block becomes the reply."""
        self.watch(asyncio.current_task())
        try:
            yield
        except Exception as error:
            await reply.explain(error)
        finally:
            await reply.stop_drafting()

    async def welcome(self, learner: Learner, reply: Reply) -> None:
        """Offer a choice of level to someone who has made none, but not more than once a day."""
        if not learner.has_chosen_level and learner.id not in self._welcomed:
            self._welcomed[learner.id] = True
            with suppress(*UNDELIVERED):
                await reply.show(welcome_screen(learner))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Begin work that nobody waits for. It ends when the extension is unloaded."""
        task = asyncio.create_task(work)
        task.add_done_callback(log_failure)
        self.watch(task)

    def watch(self, task: asyncio.Task[Any] | None) -> None:
        """Have the task end when the extension is unloaded."""
        if task and task not in self._in_hand:
            self._in_hand.add(task)
            task.add_done_callback(self._in_hand.discard)

    async def close(self) -> None:
        self.commands.remove_all()
        # On Python 3.11 a cancellation is swallowed if it comes just as redis-py finishes a send.
        while tasks := [task for task in self._in_hand if task.cancel()]:
            await asyncio.wait(tasks, timeout=FAREWELL_SECONDS)


def _zipped(name: str, data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()
