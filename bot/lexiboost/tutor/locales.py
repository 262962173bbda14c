"""The fixed words of each studied language, from `locales`."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def fixed_words(subject: str) -> dict[str, dict[str, str]]:
    """By language, and then by name."""
    return tomllib.loads(files("lexiboost").joinpath("locales", f"{subject}.toml").read_text("utf-8"))


@cache
def in_all_languages(name: str) -> frozenset[str]:
    """One of the lists of what learners type under a card. They may use their own language for it."""
    return frozenset(entry for lists in fixed_words("under-a-card").values() for entry in lists[name].split(", "))
