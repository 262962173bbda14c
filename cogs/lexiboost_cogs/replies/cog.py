"""What a capability's cog is made of."""

import functools
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord import app_commands
from discord.ext import commands
from redis.exceptions import RedisError

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost_cogs.replies.dispatcher import Dispatcher, Request
from lexiboost_cogs.views.controls import MAX_OPTION_LENGTH, MAX_OPTIONS, Action
from lexiboost_cogs.views.conversation import reply_screen
from lexiboost_cogs.views.screen import Screen

Choices = list[app_commands.Choice[str]]


class TutorCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.tutor = dispatcher.tutor
        self.menus: list[app_commands.ContextMenu] = []
        """discord.py has no place for context menus in a cog."""

    def has_voice(self, learner: Learner) -> bool:
        return self.tutor.listening.has_voice(learner.language)

    def turn_screen(
        self, learner: Learner, reply: MarkedText, small_print: str = "", *, to_typed: int | None = None
    ) -> Screen:
        """One of the tutor's replies, with the buttons and commands that this bot has."""
        audible, memory = self.has_voice(learner), self.dispatcher.commands.typed_as("memory")
        return reply_screen(learner, reply, small_print, audible=audible, to_typed=to_typed, memory_command=memory)

    async def suggest(
        self, interaction: discord.Interaction, find: Callable[[Learner], Awaitable[Iterable[str]]]
    ) -> Choices:
        try:
            return choices(await find(await self.tutor.learners.get(interaction.user.id)))
        except RedisError:
            return []


def choices(values: Iterable[str]) -> Choices:
    fitting = [value for value in values if 0 < len(value) <= MAX_OPTION_LENGTH]
    return [app_commands.Choice(name=value, value=value) for value in fitting[:MAX_OPTIONS]]


Cog = TypeVar("Cog", bound=TutorCog)
Options = ParamSpec("Options")
Handler = TypeVar("Handler", bound=Callable[..., Any])


def served(
    *, welcome: bool = False, for_anyone: bool = False
) -> Callable[
    [Callable[Concatenate[Cog, Request, Options], Awaitable[None]]],
    Callable[Concatenate[Cog, discord.Interaction, Options], Coroutine[Any, Any, None]],
]:
    """Have a command take a `Request`. `for_anyone` lets in even those who are blocked."""

    def decorate(command: Callable[..., Awaitable[None]]) -> Callable[..., Coroutine[Any, Any, None]]:
        @functools.wraps(command)
        async def callback(cog: TutorCog, interaction: discord.Interaction, /, *target: Any, **options: Any) -> None:
            async def handle(request: Request) -> None:
                await command(cog, request, *target, **options)
                if welcome:
                    await cog.dispatcher.welcome(request.learner, request.reply)

            await cog.dispatcher.serve(interaction, handle, for_anyone=for_anyone)

        return callback

    return decorate


@dataclass(frozen=True, slots=True)
class Route:
    action: Action
    in_place: bool = False
    """The answer replaces the message that was clicked."""
    for_anyone: bool = False
    opens_form: bool = False
    """The handler is given the clicked message and the custom id, and returns a form at once."""

    def __call__(self, handler: Handler) -> Handler:
        """Make a method the handler of an action. It is given the request, then the control's arguments."""
        handler.route = self  # type: ignore[attr-defined]
        return handler
