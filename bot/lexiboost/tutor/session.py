"""Each learner's share of the workers."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cachetools import TTLCache

from lexiboost.errors import TutorError
from lexiboost_jobs.base import Kind

MAX_WAITING = 10
TERMINAL_LEARNER = "terminal"


class TooFast(TutorError):
    def __init__(self) -> None:
        super().__init__("That is too fast for me. Please wait a minute, then try again.")


@dataclass(slots=True)
class _Lane:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    present: int = 0


class Gate:
    """Lets one job of each kind through for a learner, in order, so that a flood waits only behind itself."""

    def __init__(self, requests_per_minute: int) -> None:
        self._limit = requests_per_minute
        self._recent: TTLCache[str, deque[float]] = TTLCache(maxsize=1_000_000, ttl=60)
        self._lanes: dict[tuple[str, Kind], _Lane] = {}

    @asynccontextmanager
    async def request(self, learner: str, kind: Kind = "text") -> AsyncIterator[None]:
        """The learner's turn, for something that counts against their rate."""
        if (lane := self._lanes.get((learner, kind))) and lane.present >= MAX_WAITING:
            raise TooFast
        self.count(learner)
        async with self.turn(learner, kind):
            yield

    @asynccontextmanager
    async def turn(self, learner: str, kind: Kind = "text") -> AsyncIterator[None]:
        """The learner's turn, which comes when all that they asked for earlier is done."""
        lane = self._lanes.setdefault((learner, kind), _Lane())
        lane.present += 1
        try:
            async with lane.lock:
                yield
        finally:
            lane.present -= 1
            if not lane.present:
                del self._lanes[learner, kind]

    def count(self, learner: str) -> None:
        """Count a request against the learner's rate. The host's own terminal has no limit."""
        if learner == TERMINAL_LEARNER:
            return
        now = time.monotonic()
        times = self._recent.get(learner) or deque(maxlen=self._limit)
        if len(times) == self._limit and now - times[0] < 60:
            raise TooFast
        times.append(now)
        self._recent[learner] = times
