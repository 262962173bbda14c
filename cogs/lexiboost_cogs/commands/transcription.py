"""Transcripts on request and in chosen channels, and the learner's edits to them."""

from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands
from redis.exceptions import RedisError

from lexiboost.errors import TutorError
from lexiboost_cogs.replies.access import NotAllowed
from lexiboost_cogs.replies.channel_reply import ChannelReply
from lexiboost_cogs.replies.cog import Choices, Route, TutorCog, choices, served
from lexiboost_cogs.replies.contents import AUDIO, recordings, show_transcript
from lexiboost_cogs.replies.dispatcher import Dispatcher, Request
from lexiboost_cogs.replies.turns import show_turn
from lexiboost_cogs.views.controls import Action, CustomId, text_form
from lexiboost_cogs.views.conversation import ASIDE, TRANSCRIPT_PAGE, TURN, edited_transcript_screen
from lexiboost_cogs.views.markup import escape
from lexiboost_cogs.views.readback import Shown
from lexiboost_cogs.views.screen import Screen


class TranscriptionCog(TutorCog, name="Lexiboost voice"):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self.menus.append(app_commands.ContextMenu(name="Transcribe", callback=self._transcribe))

    @served()
    async def _transcribe(self, request: Request, message: discord.Message) -> None:
        if not (files := recordings(message)):
            raise TutorError("There is no audio in that message.")
        for file in files:
            await show_transcript(self.tutor, request.learner, file, request.reply, ASIDE)

    @app_commands.command(description="Write down every voice message in this channel")
    @app_commands.describe(switch="On or off, for this channel", language="The language that people speak here")
    @app_commands.guild_only()
    @app_commands.guild_install()
    @app_commands.default_permissions(manage_channels=True)
    @served()
    async def autotranscribe(self, request: Request, switch: Literal["on", "off"], language: str = "") -> None:
        channel, learners = request.interaction.channel_id, self.tutor.learners
        assert channel
        if switch == "off":
            await self.tutor.moderation.set_transcription(channel, None)
            await request.reply.show(Screen("I will not write down voice messages in this channel."))
            return
        self._check_can_listen(request.interaction)
        code = learners.language_code(language) if language else next(iter(learners.languages))
        await self.tutor.moderation.set_transcription(channel, code)
        outcome = f"I will write down every voice message in this channel. I expect {learners.languages[code]}."
        await request.reply.show(Screen(outcome))

    @autotranscribe.autocomplete("language")
    async def _complete(self, interaction: discord.Interaction, typed: str) -> Choices:
        return choices(name for name in self.tutor.learners.languages.values() if typed.lower() in name.lower())

    def _check_can_listen(self, interaction: discord.Interaction) -> None:
        intents, allowed = self.dispatcher.bot.intents, interaction.app_permissions
        if not (intents.message_content and intents.guild_messages):
            raise TutorError(
                "For this I need the Message Content intent. The bot's owner can turn it on in Discord's developer "
                "portal, on the Bot page, and then restart me. Transcribe, in a message's Apps menu, works without it."
            )
        in_thread = isinstance(interaction.channel, discord.Thread)
        can_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        if not (allowed.view_channel and can_send and allowed.read_message_history):
            raise TutorError("In this channel I need View Channel, Send Messages and Read Message History.")

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if not message.guild or message.author.bot or not (files := recordings(message, AUDIO)):
            return
        # Nobody asked for anything here, so these refusals are silent.
        try:
            language = await self.tutor.moderation.transcription_language(message.channel.id)
            if not language or not self.dispatcher.commands.is_enabled("autotranscribe"):
                return
            await self.dispatcher.access.check(message.author, message.guild.id)
        except (NotAllowed, RedisError):
            return
        reply = ChannelReply(message.channel, message)
        async with self.dispatcher.answering(reply), reply.typing():
            speaker = await self.tutor.learners.get(message.author.id, language)
            for file in files:
                await show_transcript(self.tutor, speaker, file, reply, ASIDE, public=True)

    @Route(Action.EDIT, opens_form=True)
    def _edit(self, message: discord.Message, custom_id: CustomId) -> discord.ui.Modal:
        submit = replace(custom_id, action=Action.EDITED)
        return text_form(submit, "Edit", "What was said?", TRANSCRIPT_PAGE, text=Shown.of(message).text)

    @Route(Action.EDITED, in_place=True)
    async def _edited(self, request: Request, role: str, text: str) -> None:
        learner, reply = request.learner, request.reply
        if not text.strip():
            raise TutorError("I see no words there. Please try again.")
        if len(escape(text)) > TRANSCRIPT_PAGE:
            raise TutorError("That is too long. Please make it shorter.")
        if reply.has_audience and not request.message.flags.ephemeral:
            await self.tutor.moderation.check_public(learner, text)
        await reply.show(edited_transcript_screen(learner, text, role))
        if role == TURN and (recording := request.message.reference):
            anew = ChannelReply(request.message.channel)
            async with self.dispatcher.answering(anew), anew.typing():
                if answer := await self.tutor.chat.amend(
                    learner, str(recording.message_id), request.shown.text, text, anew.listen
                ):
                    await show_turn(self, learner, answer, anew)
