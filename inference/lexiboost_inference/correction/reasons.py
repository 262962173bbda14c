"""The kinds of edit, and the wording of their reasons."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

EditKind = Literal[
    "spelling",
    "apostrophe",
    "article",
    "preposition",
    "tense",
    "verb form",
    "agreement",
    "number",
    "pronoun",
    "word form",
    "comparison",
    "word order",
    "missing word",
    "extra word",
    "word choice",
    "rewording",
]


@dataclass(frozen=True, slots=True)
class Reason:
    kind: EditKind
    why: str


def reason(kind: EditKind, name: str, **words: str) -> Reason:
    """The wording of that name among the kind's in reasons.toml, with the words filled in."""
    shown = {
        field: " ".join("I" + word[1:] if word.partition("'")[0] == "i" else word for word in value.split())
        for field, value in words.items()
    }
    why = _wordings()[kind][name].format(**shown)
    # A sentence that opens with a quoted word still opens with a capital.
    return Reason(kind, why[:2].upper() + why[2:] if why.startswith('"') else why)


@cache
def _wordings() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "reasons.toml").read_text(encoding="utf-8"))
