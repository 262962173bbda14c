"""Lexiboost as a discord.py extension: `await bot.load_extension("lexiboost_cogs")`."""

from contextlib import AsyncExitStack

from discord.ext.commands import Bot

from lexiboost.client import LexiboostBot
from lexiboost.hosting.host import host_tutor
from lexiboost.settings import load_settings
from lexiboost.tutor import Tutor
from lexiboost_cogs.commands.conversation import Conversation
from lexiboost_cogs.commands.corrections import Corrections
from lexiboost_cogs.commands.direct_messages import DirectMessages
from lexiboost_cogs.commands.examples import Examples
from lexiboost_cogs.commands.help import Help
from lexiboost_cogs.commands.listening import Listening
from lexiboost_cogs.commands.owner import Owner
from lexiboost_cogs.commands.placement import Placement
from lexiboost_cogs.commands.privacy import Privacy
from lexiboost_cogs.commands.profile import Profile
from lexiboost_cogs.commands.progress import Progress
from lexiboost_cogs.commands.reading import Reading
from lexiboost_cogs.commands.reminders import Reminders
from lexiboost_cogs.commands.review import Review
from lexiboost_cogs.commands.transcription import Voice
from lexiboost_cogs.commands.vocabulary import Vocabulary
from lexiboost_cogs.replies.cog import TutorCog
from lexiboost_cogs.replies.components import Clicks
from lexiboost_cogs.replies.dispatcher import Desk

COGS: list[type[TutorCog]] = [
    Corrections,
    Examples,
    Help,
    Listening,
    Owner,
    Placement,
    Privacy,
    Profile,
    Progress,
    Reading,
    Review,
    Vocabulary,
    Voice,
]
DM_COGS: list[type[TutorCog]] = [Conversation, DirectMessages, Reminders]
NAMES_AS_A_GUEST = {"help": "lexiboost"}
"""`/help` is the host's, even if the host adds it later."""

# discord.py runs this module anew for each load, so no two bots share it.
_loaded = AsyncExitStack()


async def setup(bot: Bot) -> None:
    tutor: Tutor | None = getattr(bot, "lexiboost_tutor", None)
    desk = Desk(bot, tutor or await _loaded.enter_async_context(host_tutor(load_settings())))
    _loaded.push_async_callback(desk.close)
    cogs = [cog(desk) for cog in COGS + (DM_COGS if desk.tutor.settings.direct_messages else [])]
    names = {} if isinstance(bot, LexiboostBot) else NAMES_AS_A_GUEST
    for cog in cogs:
        await bot.add_cog(cog)
        for command in cog.offers:
            desk.commands.add(command, names.get(command.name))
    await bot.add_cog(Clicks(desk, cogs))
    desk.commands.warn_of_unknown_names()


async def teardown(bot: Bot) -> None:
    await _loaded.aclose()
