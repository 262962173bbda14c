"""Wrong collocations, and phrases carried over from other languages. A small model finds many of them natural."""

import tomllib
from functools import cache, partial
from importlib.resources import files

import regex


def without_calques(text: str) -> str:
    for pattern, mends in _calques():
        text = pattern.sub(partial(_mended, mends), text)
    return text


def _mended(mends: dict[str, str], found: regex.Match[str]) -> str:
    right = mends[found[0].lower()]
    return right[0].upper() + right[1:] if found[0][0].isupper() else right


@cache
def _calques() -> list[tuple[regex.Pattern[str], dict[str, str]]]:
    calques, table = [], tomllib.loads((files(__package__) / "calques.toml").read_text("utf-8"))
    for wrong, right, before, after in table["calques"]:
        mends = dict(zip(wrong.split("|"), right.split("|"), strict=True))
        pattern = rf"(?<={before})\b\L<wrong>\b(?={after})"
        # Under Unicode's rules, a Turkish dotless i would match a word that is not in the table.
        calques.append((regex.compile(pattern, regex.IGNORECASE | regex.ASCII, wrong=mends), mends))
    return calques
