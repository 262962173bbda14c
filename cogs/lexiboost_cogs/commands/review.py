"""`/review`: words being learnt come back as gaps."""

from dataclasses import replace

import discord
from discord import app_commands

from lexiboost_cogs.replies.cog import Route, TutorCog, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import LINE_LENGTH, Action, CustomId, text_form
from lexiboost_cogs.views.readback import Shown
from lexiboost_cogs.views.review import card_screen, outcome_screen
from lexiboost_cogs.views.screen import Screen


class ReviewCog(TutorCog, name="Lexiboost review"):
    @app_commands.command(description="Try the words that you are learning")
    @served(welcome=True)
    async def review(self, request: Request) -> None:
        await self._review(request)

    @Route(Action.NEXT_CARD, in_place=True)
    async def _next(self, request: Request) -> None:
        await self._review(request)

    @Route(Action.REVIEW)
    async def _review(self, request: Request) -> None:
        learner, reply = request.learner, request.reply
        if card := await self.tutor.review.next(learner, reply.listen):
            await reply.show(card_screen(learner, card))
            return
        due, example = await self.tutor.schedule.due(learner), self.dispatcher.commands.typed_as("example")
        advice = f" Try {example}." if example and due.next_in_days is None else ""
        await reply.show(Screen(due.summary + advice))

    @Route(Action.HINT, in_place=True)
    async def _hint(self, request: Request, card: str) -> None:
        await request.reply.show(card_screen(request.learner, await self.tutor.review.hint(request.learner, card)))

    @Route(Action.ANSWER, opens_form=True)
    def _ask(self, message: discord.Message, custom_id: CustomId) -> discord.ui.Modal:
        # On a phone the form hides the message, so it repeats the sentence.
        submit, sentence = replace(custom_id, action=Action.ANSWERED), Shown.of(message).markup_lines[0]
        return text_form(submit, "What is the word?", "Your answer", LINE_LENGTH, above=sentence)

    @Route(Action.ANSWERED, in_place=True)
    async def _answer(self, request: Request, card: str, typed: str = "") -> None:
        outcome = await self.tutor.review.answer(request.learner, card, typed)
        await request.reply.show(outcome_screen(request.learner, outcome, audible=self.has_voice(request.learner)))
