"""Making Redis's append-only file forget what was deleted."""

import asyncio
from contextlib import suppress

from redis.asyncio import Redis
from redis.exceptions import ResponseError


class RewriteFailed(Exception):
    """The data is gone from Redis's memory, but may still be in its files."""


async def rewrite_files(redis: Redis) -> None:
    # A managed server may refuse these commands; its files are then its operator's duty.
    with suppress(ResponseError):
        if not (await redis.info("persistence"))["aof_enabled"]:
            return
        await _rewrite_ended(redis)  # One that is under way began before the deletion.
        try:
            await redis.bgrewriteaof()
        except ResponseError as error:
            if "in progress" not in str(error):
                raise
        if await _rewrite_ended(redis) != "ok":
            raise RewriteFailed


async def _rewrite_ended(redis: Redis) -> str:
    while True:
        state = await redis.info("persistence")
        if not state["aof_rewrite_in_progress"] and not state["aof_rewrite_scheduled"]:
            return str(state["aof_last_bgrewrite_status"])
        await asyncio.sleep(0.02)
