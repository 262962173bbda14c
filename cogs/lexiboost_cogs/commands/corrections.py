"""The Check button on a learner's turn."""

import discord

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.corrections import Correction
from lexiboost_cogs.replies.cog import Route, TutorCog
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import Action
from lexiboost_cogs.views.markup import BOLD, QUOTE, STRIKE, escape
from lexiboost_cogs.views.screen import Screen

NOTHING_FOUND = "I see nothing to change here, but I can miss things."


class CorrectionsCog(TutorCog, name="Lexiboost corrections"):
    @Route(Action.CHECK)
    async def _check(self, request: Request, typed_message: str = "") -> None:
        """Check the message of that id, or else the transcript that the button is on."""
        text = request.shown.text
        if typed_message:
            try:
                text = (await request.message.channel.fetch_message(int(typed_message))).content
            except discord.NotFound:
                raise TutorError("I cannot find your message any more.") from None
        correction = await self.tutor.corrections.check(request.learner, text, request.reply.listen)
        verdict = "✏️ Try it like this:" if correction.is_changed else NOTHING_FOUND
        await request.reply.show(Screen(f"{verdict}\n{QUOTE}{diff(correction)}"))


def diff(correction: Correction) -> str:
    """What goes is struck out, and what comes is bold."""
    line = ""
    for change, piece in correction.pieces():
        text = escape(piece)
        if change != "same" and (words := text.strip()):
            style = STRIKE if change == "removed" else BOLD
            # Markdown ignores a mark that has a space on its inside.
            text = (" " if line.endswith(STRIKE) else "") + text.replace(words, f"{style}{words}{style}", 1)
        line += text
    return " ".join(line.split())
