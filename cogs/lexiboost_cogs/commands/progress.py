"""`/progress`."""

from discord import ButtonStyle, app_commands

from lexiboost_cogs.replies.cog import TutorCog, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.controls import Action, button
from lexiboost_cogs.views.screen import Screen


class ProgressCog(TutorCog, name="Lexiboost progress"):
    @app_commands.command(description="See how many words you know, and what to do today")
    @served(welcome=True)
    async def progress(self, request: Request) -> None:
        report = await self.tutor.progress.report(request.learner)
        chart = await self.tutor.progress.chart(report)
        review = [button("Review", Action.REVIEW, request.learner, style=ButtonStyle.primary)]
        can_review = report.due.today and self.dispatcher.commands.typed_as("review")
        await request.reply.show(Screen(report.summary, [review] if can_review else [], {"progress.png": chart}))
