"""`/level` and `/language`."""

import discord
from discord import app_commands

from lexiboost_cogs.replies.cog import Choices, Route, TutorCog, choices, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import Action
from lexiboost_cogs.views.profile import language_screen, level_labels, level_screen


class ProfileCog(TutorCog, name="Lexiboost profile"):
    @app_commands.command(description="See or change your level")
    @app_commands.describe(level="Starter, A1 to C2, or how many words you know")
    @served()
    async def level(self, request: Request, level: str = "") -> None:
        await self._set_level(request, level)

    @level.autocomplete("level")
    async def _complete_level(self, interaction: discord.Interaction, typed: str) -> Choices:
        learner = await self.tutor.learners.get(interaction.user.id)
        return [
            app_commands.Choice(name=label, value=level)
            for level, label in level_labels(learner).items()
            if level.lower().startswith(typed.strip().lower())
        ]

    @Route(Action.LEVEL, in_place=True)
    async def _set_level(self, request: Request, level: str) -> None:
        learner = request.learner
        if level:
            # A suggestion that is pasted or edited arrives as its label.
            learner = await self.tutor.learners.set_level(learner, level.partition("·")[0].replace(",", ""))
        await request.reply.show(level_screen(learner))

    @app_commands.command(description="See or change the language that you are learning")
    @app_commands.describe(language="The language that you want to learn")
    @served()
    async def language(self, request: Request, language: str = "") -> None:
        await self._set_language(request, language)

    @language.autocomplete("language")
    async def _complete_language(self, interaction: discord.Interaction, typed: str) -> Choices:
        return choices(name for name in self.tutor.learners.languages.values() if typed.lower() in name.lower())

    @Route(Action.LANGUAGE, in_place=True)
    async def _set_language(self, request: Request, language: str) -> None:
        learners = self.tutor.learners
        # An old menu carries the language of its day, and the change is from today's.
        learner = await learners.get(request.learner.id)
        if language:
            learner = await learners.set_language(learner, language)
        await request.reply.show(language_screen(learner, learners.languages))
        if language:
            await self.dispatcher.welcome(learner, request.reply)
