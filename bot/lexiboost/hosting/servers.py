"""Where the data and the queue are: on outside servers if the settings name them, else on embedded ones."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from lexiboost.errors import SetupError
from lexiboost.hosting.embedded_redis import EmbeddedRedis, Role
from lexiboost.hosting.tasks import in_background
from lexiboost.settings import Settings

log = logging.getLogger(__name__)


def outside_url(settings: Settings, role: Role) -> str | None:
    url = settings.redis_url if role == "data" else settings.queue_url or settings.redis_url
    return url.get_secret_value() if url else None


@asynccontextmanager
async def redis_url(settings: Settings, role: Role) -> AsyncIterator[str]:
    """The server's address. An embedded one is started, and started again if it dies."""
    if url := outside_url(settings, role):
        yield url
        return
    with EmbeddedRedis(settings.data_dir, role) as server:
        async with in_background(_revive(server, role)):
            yield server.url


async def _revive(server: EmbeddedRedis, role: Role) -> None:
    while True:
        await asyncio.sleep(0.25)
        if not server.is_running():
            log.warning("The %s server has stopped; starting it again", role)
            try:
                await asyncio.to_thread(server.ensure_running)
            except SetupError as error:
                log.error("%s", error)
                await asyncio.sleep(10)
