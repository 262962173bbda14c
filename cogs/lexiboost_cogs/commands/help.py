"""`/help`, in a beginner's words."""

from discord import app_commands

from lexiboost_cogs.replies.cog import TutorCog, served
from lexiboost_cogs.replies.dispatcher import Request
from lexiboost_cogs.views.markup import note
from lexiboost_cogs.views.screen import Screen

SECTIONS = {
    "Learn": {
        "start": "Find your level.",
        "example": "See how to use a word.",
        "chat": "Talk with me, or play a part: in a café, at the doctor. You can write or speak.",
        "check": "Find the mistakes in a text.",
        "review": "Try your new words again, and put your mistakes right.",
        "progress": "See how you are doing.",
    },
    "Make it right for you": {
        "level": "Make it easy or hard.",
        "stretch": "Get more new words, or not so many.",
        "corrections": "Choose how many of your mistakes I show when we talk.",
        "language": "Learn another language.",
        "vocab": "See and change your words.",
        "remind": "Get a message from me each day.",
        "reset": "Make me forget our talk, your mistakes, and what you told me about you.",
    },
    "On any message: hold it or right-click it, then Apps": {
        "Can I read this?": "See the new words in it.",
        "Transcribe": "Read a voice message.",
    },
    "About you": {
        "memory": "See what I remember about you, or turn that off.",
        "mydata": "See all that I keep about you.",
        "forget": "Make me forget you.",
    },
}


class HelpCog(TutorCog, name="Lexiboost help"):
    @app_commands.command(description="See what I can do")
    @served(for_anyone=True)
    async def help(self, request: Request) -> None:
        lines = ["Hello! I talk with you in words that you know."]
        for heading, uses in SECTIONS.items():
            found = [
                f"{typed} · {use}" for name, use in uses.items() if (typed := self.dispatcher.commands.typed_as(name))
            ]
            if found:
                lines += [f"### {heading}", *found]
        lines.append(note("New words look like __this__. Words that you are learning look like *this*."))
        lines.append(note("Did I say something bad or wrong? Press Report under it."))
        await request.reply.show(Screen("\n".join(lines)))
