"""Which token each of the engine's slots holds: a tree of sequences that share their prefixes."""

import math
import time
from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np

from lexiboost_inference.llm.engines.base import Ints, Tokens

ROOT = -1


class Retention(IntEnum):
    """How much a sequence is worth keeping. The lowest makes room first."""

    SCRATCH = 0
    CONVERSATION = 1
    PROMPT = 2


# For each `Retention`: a draft outlives its search, and a conversation a pause in the talk.
LIFETIME_SECONDS = np.array([60, 30 * 60, math.inf])


class PrefixCache:
    """A slot is reached only through every token before it, so a sequence can never attend to another's text.

    A slot is always as recent and as well kept as the slots that follow it, so it never goes before them.
    """

    def __init__(self, slots: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._slot_of: dict[tuple[int, int], int] = {}
        self._edge_of: dict[int, tuple[int, int]] = {}
        self._taken = np.zeros(slots, np.bool_)
        self._held = np.zeros(slots, np.bool_)
        self._keep = np.zeros(slots, np.int64)
        self._depth = np.zeros(slots, np.int64)
        self._used_at = np.zeros(slots)

    def __len__(self) -> int:
        return len(self._edge_of)

    def find(self, tokens: Tokens) -> list[int]:
        """The slots of the longest cached prefix."""
        path, slot = [], ROOT
        for token in tokens:
            slot = self._slot_of.get((slot, token), ROOT)
            if slot == ROOT:
                break
            path.append(slot)
        return path

    def hold(self, path: Sequence[int]) -> None:
        """Mark slots as in use, until `release`."""
        slots = np.array(path, np.int64)
        self._held[slots] = True
        self._used_at[slots] = self._clock()

    def release(self) -> None:
        self._held[:] = False

    def extend(self, path: list[int], tokens: Tokens) -> bool:
        """Add a held slot to the held `path` for each token, unless there is no room for them all."""
        free = self._make_room(len(tokens))
        if len(free) < len(tokens):
            return False
        for slot, token in zip(free.tolist(), tokens, strict=True):
            edge = (path[-1] if path else ROOT, token)
            self._slot_of[edge], self._edge_of[slot] = slot, edge
            self._depth[slot] = len(path)
            path.append(slot)
        self._taken[free], self._keep[free] = True, Retention.SCRATCH
        self.hold(path)
        return True

    def keep(self, tokens: Tokens, keep: Retention) -> None:
        path = np.array(self.find(tokens), np.int64)
        self._keep[path] = np.maximum(self._keep[path], keep)
        self._used_at[path] = self._clock()

    def expire(self) -> None:
        self.drop(np.flatnonzero(self._taken & (self._clock() - self._used_at > LIFETIME_SECONDS[self._keep])))

    def drop(self, slots: Ints) -> None:
        for slot in slots.tolist():
            del self._slot_of[self._edge_of.pop(slot)]
        self._taken[slots] = False

    def _make_room(self, count: int) -> Ints:
        missing = count - (len(self._taken) - len(self))
        if missing > 0:
            idle = np.flatnonzero(self._taken & ~self._held)
            order = np.lexsort((-self._depth[idle], self._used_at[idle], self._keep[idle]))
            self.drop(idle[order[:missing]])
        return np.flatnonzero(~self._taken)[:count]
