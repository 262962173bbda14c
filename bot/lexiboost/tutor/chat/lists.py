"""Replies that hold a list."""

import regex

_BULLET = regex.compile(r"^- ")
_NUMBER = regex.compile(r"^(\d+)\. ")
_CLOSED = regex.compile(r"[.!?…:;,][\p{Pe}\p{Pf}\p{Pi}\"' ]*$")


def as_spoken(text: str) -> str:
    """The text on one line. A voice pauses only at punctuation, so each line gets some, and a number joins its item."""
    lines = (_NUMBER.sub(r"\1: ", _BULLET.sub("", line.strip())) for line in text.splitlines())
    return " ".join(line if _CLOSED.search(line) else f"{line}." for line in lines if line)
