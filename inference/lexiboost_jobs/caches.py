"""Dropping what finished jobs leave in a process's memory: a learner's words, and the names in their messages."""

import asyncio
import gc
from functools import lru_cache

CLEARING_SECONDS = 5 * 60
"""Seldom enough that filling the caches again costs next to nothing."""


async def keep_clearing_caches() -> None:
    while True:
        await asyncio.sleep(CLEARING_SECONDS)
        clear_caches()


def clear_caches() -> None:
    """Empty every `lru_cache` of ours that has a size limit, which marks it as keyed on input.

    They are found, not listed, so that no new one can be forgotten.
    """
    cached_function = type(lru_cache(len))
    for cached in [one for one in gc.get_objects() if type(one) is cached_function]:
        if cached.__module__.startswith("lexiboost") and cached.cache_info().maxsize:
            cached.cache_clear()
    # A search's own caches are in reference cycles, and an idle process never starts the collector.
    gc.collect()
