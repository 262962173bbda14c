"""Reminders over both changes of the clocks, on a real Redis: python -m benchmarks.practice.reminders

Two bots poll at once and restart at random. Half of the learners stay put, and half keep changing zone and time.
"""

import asyncio
import random
from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from benchmarks.practice.scratch import restarted, scratch_tutor
from lexiboost.tutor import Tutor

ZONES = ["America/New_York", "America/Santiago", "Europe/Berlin", "Australia/Lord_Howe", "Pacific/Kiritimati"]
TIMES = ["00:00", "01:30", "02:30", "19:00"]
START = datetime.fromisoformat("2031-03-01T00:05Z").timestamp()
"""Before the clocks change in the northern spring."""
END = datetime.fromisoformat("2031-11-10T00:05Z").timestamp()
"""After they change back."""
POLL_SECONDS = 1800


async def main() -> None:
    chance = random.Random(0)
    now = START
    sent: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
    zones: dict[str, str] = {}
    restarts = moves = 0

    async def ask(tutor: Tutor, name: str, zone: str, at: str) -> None:
        zones[name] = zone
        await tutor.reminders.set(await tutor.learners.get(name), at, zone)

    async def poll(tutor: Tutor) -> None:
        async for reminder in tutor.reminders.take_all():
            sent[reminder.learner.id].append((now, zones[reminder.learner.id]))

    async with scratch_tutor() as tutor:
        tutor.days.clock = lambda: now
        bots = [tutor, restarted(tutor)]
        for place, zone in enumerate(ZONES):
            for kind in ("stays", "moves"):
                await ask(tutor, f"{kind}{place}", zone, TIMES[place % len(TIMES)])
        while (now := now + POLL_SECONDS) < END:
            if chance.random() < 0.05:
                bots, restarts = [bots[1], restarted(tutor)], restarts + 1
            if chance.random() < 0.05:
                await ask(tutor, f"moves{chance.randrange(len(ZONES))}", chance.choice(ZONES), chance.choice(TIMES))
                moves += 1
            await asyncio.gather(*map(poll, bots))

    print(f"{(END - START) / 86400:.0f} days, {restarts} restarts, {moves} changes of zone and time")
    for kind in ("stays", "moves"):
        apart = [_days_apart(*pair) for name in sent if name.startswith(kind) for pair in pairwise(sent[name])]
        twice, late = sum(days < 1 for days in apart), sum(days > 1 for days in apart)
        print(f"A learner who {kind}: {len(apart)} reminders, {twice} twice in a day, {late} after a day with none")


def _days_apart(first: tuple[float, str], second: tuple[float, str]) -> int:
    """The fewest dates between two reminders, by the zone of either."""
    zones = [ZoneInfo(zone) for _, zone in (first, second)]
    return min(
        datetime.fromtimestamp(second[0], zone).toordinal() - datetime.fromtimestamp(first[0], zone).toordinal()
        for zone in zones
    )


if __name__ == "__main__":
    asyncio.run(main())
