"""`/start`: a few screens of words, then a first example."""

from discord import ButtonStyle, app_commands

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.sentences import DEFAULT_OPTIONS
from lexiboost.tutor.vocabulary import placement
from lexiboost_cogs.replies.cog import Route, TutorCog, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import Action, button
from lexiboost_cogs.views.examples import example_screen
from lexiboost_cogs.views.markup import bold
from lexiboost_cogs.views.screen import Screen
from lexiboost_cogs.views.vocabulary import ticked, ticking_screen


class PlacementCog(TutorCog, name="Lexiboost placement"):
    @app_commands.command(description="Find your level in two minutes")
    @served()
    async def start(self, request: Request) -> None:
        await self._start(request)

    @Route(Action.START, in_place=True)
    async def _start(self, request: Request) -> None:
        await request.reply.show(_words_screen(request.learner, await self.tutor.placement.start(request.learner)))

    @Route(Action.TICK, in_place=True)
    async def _tick(self, request: Request, state: str, *places: str) -> None:
        result = await self.tutor.placement.answer(request.learner, state, ticked(places))
        if isinstance(result, placement.WordScreen):
            await request.reply.show(_words_screen(request.learner, result))
            return
        learner, reply = result.learner, request.reply
        await reply.show(_placed_screen(result))
        reply.hold_if_slow()
        example = await self.tutor.examples.write(learner, result.first_word, listener=reply.listen, asked=False)
        await reply.show(
            example_screen(learner, [example], DEFAULT_OPTIONS, shareable=False, audible=self.has_voice(learner))
        )
        if self.dispatcher.commands.typed_as("chat"):
            talk = button("Talk with me", Action.CHAT, learner, style=ButtonStyle.primary)
            await reply.show(Screen("Do you want to talk? I will use words that you know.", [[talk]]))


def _words_screen(learner: Learner, screen: placement.WordScreen) -> Screen:
    small_print = f"Step {screen.number} of {placement.MAX_SCREENS}. Look with care: some of the words are not real."
    return ticking_screen(learner, screen.words, small_print, Action.TICK, screen.state)


def _placed_screen(placed: placement.Placed) -> Screen:
    lines = [f"🎉 You know about **{placed.learner.top:,} words**. Your level is **{placed.learner.level}**."]
    if placed.guessed:
        lines.append("Many words that you chose are not real, so I am not sure. You can try again.")
    return Screen("\n".join([*lines, f"Here is a new word for you: {bold(placed.first_word)}."]))
