"""Bringing what an earlier release stored up to the present format. Each step is safe to run again."""

import asyncio
import json
from contextlib import suppress
from typing import cast
from urllib.parse import unquote

from redis.asyncio import Redis

from lexiboost_storage.erasure import Erasures, RewriteFailed, want_rewrite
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


async def _set_aside_unscreened_sentences(redis: Redis) -> None:
    """Format 1 wrote for any phrase, unscreened, and banked the result under it, where `/forget` could not reach."""
    changes = redis.pipeline()
    async for banked in redis.scan_iter(f"{key('bank')}:*", count=SCAN_COUNT):
        language, target = map(unquote, banked.split(":")[2:4])
        sentences = cast(list[str], await redis.zrange(banked, 0, -1))
        is_listed, is_plain = await asyncio.to_thread(_look_up, target, language)
        if is_plain:
            changes.sadd(key("unscreened", language), *sentences)
            continue
        changes.delete(banked)
        if not is_listed:
            changes.zrem(key("reported"), *(json.dumps([language, sentence]) for sentence in sentences))
            changes.srem(key("banned", language), *sentences)
    # A card is written again when it is needed, and its word keeps its schedule.
    async for cards in redis.scan_iter(f"{learner_key('')}*:review:cards", count=SCAN_COUNT):
        for target in cast(list[str], await redis.hkeys(cards)):
            _, is_plain = await asyncio.to_thread(_look_up, target, cards.split(":")[3])
            if not is_plain:
                changes.hdel(cards, target)
    if len(changes):
        want_rewrite(changes)
        await changes.execute()
    # A full disk must not keep the store from opening. The next erasure tries again.
    with suppress(RewriteFailed):
        await Erasures(redis).finish()


def _look_up(target: str, language: str) -> tuple[bool, bool]:
    """Whether it is a dictionary entry, and whether it is also one that is not sensitive."""
    from lexiboost_lexicon import lexicon_for
    from lexiboost_lexicon.dictionary import is_listed

    listed = is_listed(target, language)
    return listed, listed and not lexicon_for(language).is_sensitive(target)


STEPS = {2: _set_aside_unscreened_sentences}
"""By the format that each leads to."""
