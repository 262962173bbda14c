"""`/progress`."""

from discord import ButtonStyle, app_commands

from lexiboost_cogs.replies.cog import TutorCog, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import Action, button
from lexiboost_cogs.views.screen import Screen


class Progress(TutorCog, name="Lexiboost progress"):
    @app_commands.command(description="See how many words you know, and what to do today")
    @served(welcome=True)
    async def progress(self, request: Request) -> None:
        standing = await self.tutor.progress.standing(request.learner)
        chart = await self.tutor.progress.chart(standing)
        review = [button("Review", Action.REVIEW, request.learner, style=ButtonStyle.primary)]
        can_review = standing.due.today and self.desk.commands.typed_as("review")
        await request.reply.show(Screen(standing.summary, [review] if can_review else [], {"progress.png": chart}))
