"""Bringing what an earlier release stored up to the present format. Each step is safe to run again."""

import asyncio
import json
from typing import cast
from urllib.parse import unquote

from redis.asyncio import Redis

from lexiboost_storage.erasure import Erasures, want_rewrite
from lexiboost_storage.keys import FORMAT_VERSION, SCAN_COUNT, key, learner_key


class NewerFormat(Exception):
    """The data was written by a later release."""


async def migrate(redis: Redis) -> None:
    await redis.setnx(key("format"), FORMAT_VERSION)
    stored = int(await redis.get(key("format")) or 0)
    if stored > FORMAT_VERSION:
        raise NewerFormat(f"This data is in format {stored}, from a newer Lexiboost. Upgrade to open it.")
    for version, step in STEPS.items():
        if stored < version:
            await step(redis)
            await redis.set(key("format"), version)


async def _drop_unscreened_sentences(redis: Redis) -> None:
    """Format 1 wrote for any phrase, unscreened, and banked the result under it, where `/forget` could not reach."""
    changes = redis.pipeline()
    async for banked in redis.scan_iter(f"{key('bank')}:*", count=SCAN_COUNT):
        language, target = map(unquote, banked.split(":")[2:4])
        if not await asyncio.to_thread(_is_plain_entry, target, language):
            for sentence in cast(list[str], await redis.zrange(banked, 0, -1)):
                changes.zrem(key("reported"), json.dumps([language, sentence]))
                changes.srem(key("banned", language), sentence)
            changes.delete(banked)
    # A card is written again when it is needed, and its word keeps its schedule.
    async for cards in redis.scan_iter(f"{learner_key('')}*:review:cards", count=SCAN_COUNT):
        for target in cast(list[str], await redis.hkeys(cards)):
            if not await asyncio.to_thread(_is_plain_entry, target, cards.split(":")[3]):
                changes.hdel(cards, target)
    if len(changes):
        want_rewrite(changes)
        await changes.execute()
    await Erasures(redis).finish()


def _is_plain_entry(target: str, language: str) -> bool:
    from lexiboost_lexicon import lexicon_for
    from lexiboost_lexicon.dictionary import is_listed

    return is_listed(target, language) and not lexicon_for(language).is_sensitive(target)


STEPS = {2: _drop_unscreened_sentences}
"""By the format that each leads to."""
