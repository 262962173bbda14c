"""Lexiboost as a discord.py extension: `await bot.load_extension("lexiboost_cogs")`."""

from contextlib import AsyncExitStack

from discord.ext import commands

from lexiboost.client import LexiboostBot
from lexiboost.hosting.host import host_tutor
from lexiboost.settings import load_settings
from lexiboost.tutor import Tutor
from lexiboost_cogs.conversation import Conversation
from lexiboost_cogs.corrections import Corrections
from lexiboost_cogs.direct_messages import DirectMessages
from lexiboost_cogs.examples import Examples
from lexiboost_cogs.help import Help
from lexiboost_cogs.listening import Listening
from lexiboost_cogs.owner import Owner
from lexiboost_cogs.placement import Placement
from lexiboost_cogs.privacy import Privacy
from lexiboost_cogs.profile import Profile
from lexiboost_cogs.progress import Progress
from lexiboost_cogs.reading import Reading
from lexiboost_cogs.reminders import Reminders
from lexiboost_cogs.review import Review
from lexiboost_cogs.serving.clicks import Clicks
from lexiboost_cogs.serving.cog import TutorCog
from lexiboost_cogs.serving.desk import Desk
from lexiboost_cogs.vocabulary import Vocabulary
from lexiboost_cogs.voice import Voice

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


async def setup(bot: commands.Bot) -> None:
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


async def teardown(bot: commands.Bot) -> None:
    await _loaded.aclose()
