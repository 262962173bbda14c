"""Starting, steering and ending a conversation."""

from typing import cast

import discord
from discord import app_commands

from lexiboost.tutor.chat.conversation import MAX_TOPIC_LENGTH
from lexiboost.tutor.chat.scenes import READY_SCENES, plain_topic
from lexiboost.tutor.learners import MAX_STRETCH
from lexiboost.tutor.values import CorrectionMode
from lexiboost_cogs.replies.channel_reply import open_private_reply
from lexiboost_cogs.replies.cog import Choices, Route, TutorCog, choices, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.replies.reply import Reply
from lexiboost_cogs.replies.turns import show_feedback
from lexiboost_cogs.views.controls import Action
from lexiboost_cogs.views.corrections import mode_screen
from lexiboost_cogs.views.markup import escape
from lexiboost_cogs.views.profile import stretch_screen
from lexiboost_cogs.views.screen import Screen

TOPICS = [
    *READY_SCENES,
    *("my day", "food", "family", "travel", "music", "films", "sport", "school", "work", "animals"),
]


class ConversationCog(TutorCog, name="Lexiboost conversation"):
    @app_commands.command(description="Start a new talk with me in a private message")
    @app_commands.describe(topic="What to talk about, or a place to play: café, doctor, job interview")
    @served(welcome=True)
    async def chat(self, request: Request, topic: app_commands.Range[str, 1, MAX_TOPIC_LENGTH] = "") -> None:
        await self._start(request, topic)

    @chat.autocomplete("topic")
    async def _complete(self, interaction: discord.Interaction, typed: str) -> Choices:
        matching = (topic for topic in TOPICS if plain_topic(typed) in plain_topic(topic))
        # What was typed comes first, so that Enter never swaps it for a suggestion.
        return choices(dict.fromkeys([typed.strip(), *matching]))

    @Route(Action.CHAT)
    async def _start(self, request: Request, topic: str = "") -> None:
        if not request.reply.has_audience:
            await self._open(request, topic, request.reply)
            return
        # Closed DMs must show before the old conversation is replaced.
        private = await open_private_reply(request.interaction.user)
        assert private.message
        async with self.dispatcher.answering(private):
            await request.reply.show(Screen(f"I sent you a private message. [Go there]({private.message.jump_url})"))
            await self._open(request, topic, private)

    async def _open(self, request: Request, topic: str, reply: Reply) -> None:
        opening = await self.tutor.chat.start(request.learner, topic, reply.listen)
        about = f"Topic: {escape(topic.strip())}. " if topic.strip() and not opening.scene else ""
        small_print = f"{about}Write to me, or send a voice message."
        await reply.show(self.turn_screen(request.learner, opening, small_print))

    @Route(Action.FINISH)
    async def _finish(self, request: Request, conversation: str) -> None:
        await self.tutor.chat.finish_scene(request.learner, conversation)
        await show_feedback(self, request.learner, request.reply)

    @app_commands.command(
        description="Make me forget our talk, your mistakes, and what you told me about you. Your words stay"
    )
    @served()
    async def reset(self, request: Request) -> None:
        await self.tutor.chat.reset(request.learner)
        await request.reply.show(
            Screen("I forgot our talk, your mistakes, and what you told me about you. Your words are still here.")
        )

    @app_commands.command(description="Choose how many new words I use when we talk")
    @app_commands.describe(new_words="The most new words in one message")
    @served()
    async def stretch(self, request: Request, new_words: app_commands.Range[int, 0, MAX_STRETCH] | None = None) -> None:
        await self._set_stretch(request, new_words)

    @Route(Action.STRETCH, in_place=True)
    async def _set_stretch(self, request: Request, stretch: str | int | None) -> None:
        learner = request.learner
        if stretch is not None:
            learner = await self.tutor.learners.set_stretch(learner, int(stretch))
        await request.reply.show(stretch_screen(learner))

    @app_commands.command(description="Choose how many of your mistakes I show when we talk")
    @app_commands.describe(mode="Off shows none, gentle shows one at a time, and all shows every one")
    @served()
    async def corrections(self, request: Request, mode: CorrectionMode | None = None) -> None:
        await self._set_corrections(request, mode)

    @Route(Action.CORRECTIONS, in_place=True)
    async def _set_corrections(self, request: Request, mode: str | None) -> None:
        corrections = self.tutor.passing_corrections
        if mode:
            await corrections.set_mode(request.learner, cast(CorrectionMode, mode))
        await request.reply.show(mode_screen(request.learner, await corrections.mode(request.learner)))

    @Route(Action.SIMPLER)
    async def _simpler(self, request: Request) -> None:
        simpler = await self.tutor.chat.simplify(request.learner, request.shown.multiline_text, request.reply.listen)
        await request.reply.show(self.turn_screen(request.learner, simpler))
