"""Where the data and the queue are: on outside servers if the settings name them, else on embedded ones."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from lexiboost.errors import SetupError
from lexiboost.hosting.embedded_redis import URL_VARIABLES, EmbeddedRedis, Role
from lexiboost.hosting.tasks import in_background, restarting
from lexiboost.settings import Settings

WATCH_SECONDS = 0.25
"""Well within the two seconds for which the store repeats a command, so that a learner notices no restart."""
RESTART_PAUSE_SECONDS = 2
"""After a start that failed. Each try may read all the data."""

log = logging.getLogger(__name__)


def outside_url(settings: Settings, role: Role) -> str | None:
    """The queue never falls back on the data's server, which would write messages and audio to its disk."""
    url = settings.redis_url if role == "data" else settings.queue_url
    return url.get_secret_value() if url else None


def server_name(settings: Settings, role: Role) -> str:
    """For a message, which must not show a URL's password."""
    if outside_url(settings, role):
        return f"the Redis at {URL_VARIABLES[role]}"
    return f"the embedded Redis in {settings.data_dir}"


@asynccontextmanager
async def redis_url(settings: Settings, role: Role) -> AsyncIterator[str]:
    """The server's address. An embedded one is started, and started again if it dies."""
    if url := outside_url(settings, role):
        yield url
        return
    with EmbeddedRedis(settings.data_dir, role) as server:
        async with in_background(restarting(partial(_keep_running, server, role))):
            yield server.url


async def _keep_running(server: EmbeddedRedis, role: Role) -> None:
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        if not server.is_running():
            log.warning("The %s server has stopped; starting it again", role)
            await _start_again(server)
            log.info("The %s server is running again", role)


async def _start_again(server: EmbeddedRedis) -> None:
    """Try until it runs, and say each problem once."""
    if problem := server.logged_problem():
        log.error("%s", problem)
    while True:
        try:
            return await asyncio.to_thread(server.ensure_running)
        except SetupError as error:
            if str(error) != str(problem):
                log.error("%s", error)
            problem = error
        await asyncio.sleep(RESTART_PAUSE_SECONDS)
