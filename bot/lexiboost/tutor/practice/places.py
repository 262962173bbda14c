"""Finding cities, countries and US states by name."""

import re
import sqlite3
import subprocess
import sys
import threading
from functools import cache
from typing import NamedTuple

from lexiboost.tutor.practice import gazetteer
from lexiboost.tutor.practice.gazetteer import name_key

_OTHER_NAME_WEIGHT = 0.2
"""A city's other names include nicknames and old ones, so a place whose own name was typed counts for more."""
_SMALLEST_OFFERED = 50_000
"""People. Smaller towns would crowd the suggestions, and are found once their whole name is typed."""
_SELECT = (
    "SELECT places.name, region, zone, population, is_city, is_main, qualifiers FROM names JOIN places ON id = place"
)

_lock = threading.Lock()


class Place(NamedTuple):
    name: str
    country: str
    """A key for comparing cities' countries."""
    region: str
    """A city's country, or its state in the USA."""
    zone: str
    weight: float
    """About how many people mean this place by the name."""
    is_city: bool
    """A country or a state is one place for each of its zones."""
    is_own_name: bool
    """False if it was found by another of its names."""


def places_named(typed: str) -> list[Place]:
    """The likeliest first. The name may be followed by its country, state or zone: "Portland, OR"."""
    if found := _select("names.name = ?", name_key(typed)):
        return found
    for gap in reversed(list(re.finditer(r"\W+", typed))):
        qualifiers = {name_key(part) for part in typed[gap.end() :].split(",")} - {""}
        if found := _select("names.name = ?", name_key(typed[: gap.start()]), qualifiers=frozenset(qualifiers)):
            return found
    return []


def places_starting(typed: str, limit: int) -> list[Place]:
    """The largest first."""
    start = name_key(typed)
    condition = "names.name BETWEEN ? AND ? AND is_main AND population >= ? ORDER BY population DESC LIMIT ?"
    return _select(condition, start, start + "\U0010ffff", _SMALLEST_OFFERED, limit)


def _select(condition: str, *values: object, qualifiers: frozenset[str] = frozenset()) -> list[Place]:
    with _lock:
        rows = _database().execute(f"{_SELECT} WHERE {condition}", values).fetchall()
    places = [
        Place(
            name,
            own_qualifiers.partition(" ")[0],
            region,
            zone,
            population * (1 if is_main else _OTHER_NAME_WEIGHT),
            bool(is_city),
            bool(is_main),
        )
        for name, region, zone, population, is_city, is_main, own_qualifiers in rows
        if qualifiers.issubset(own_qualifiers.split())
    ]
    return sorted(places, key=lambda place: -place.weight)


@cache
def _database() -> sqlite3.Connection:
    """The first call waits for another process: make it off the event loop."""
    built = subprocess.run([sys.executable, "-P", gazetteer.__file__], stdout=subprocess.PIPE, check=True)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.deserialize(built.stdout)
    return database
