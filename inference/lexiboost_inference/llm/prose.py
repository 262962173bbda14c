"""Which texts a search may write, and where each ends. No shape has room for markup, code, links or mentions."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass

import regex

from lexiboost_lexicon.splitting import is_title

_ONE_LINE = regex.compile(
    r" ?[¿¡]?(?:[\p{Lu}\p{Lo}\p{N}](?:[\p{L}\p{M}\p{N}]|['’-](?![-'’])|[,.]?+ (?![ ,.'’-])[¿¡]?|[,.!?]$)*+)?"
)
_PART = regex.compile(
    r"(?: |\n{0,2})(?:- ?)?"
    r"(?:[\p{L}\p{N}\"“«„¿¡(]"
    r"(?:[\p{L}\p{M}\p{N}\p{Sc},!?;'’\"“”«»„()¿¡%°+=–-]|[/:](?!/)|\.(?!\p{L}{2})| (?! ))*+\n{0,2})?"
)
_END_MARK = regex.compile(r"[.!?][\"”»)]*$")
# The stop of "3.50", "1. Wash" or "p.m." ends nothing.
_INNER_STOP = regex.compile(r"(?:\d|\b\p{Ll}|\.)\.$")


@dataclass(frozen=True, slots=True)
class Shape:
    pattern: regex.Pattern[str]
    """Matches every beginning of an allowed text."""
    is_finished: Callable[[str], bool]
    may_end_turn: bool = False
    """Whether the model may also finish the text by ending its turn."""

    def text(self, data: bytes) -> str | None:
        """The text so far, short of a character that is still being spelt byte by byte. None if it is not allowed."""
        try:
            text, _ = codecs.utf_8_decode(data, "strict", False)
        except UnicodeDecodeError:
            return None
        return text.lstrip() if self.pattern.fullmatch(text) else None


def _ends_sentence(text: str) -> bool:
    return text.endswith((".", "!", "?")) and not is_title(text[:-1].rpartition(" ")[2])


def _ends_part(text: str) -> bool:
    if text.endswith("\n"):
        return True
    mark = _END_MARK.search(text)
    return bool(mark) and _is_closed(text) and not _INNER_STOP.search(text) and _ends_sentence(text.rstrip('"”»)'))


def _is_closed(text: str) -> bool:
    """Whether every quotation and bracket that the text opens is shut again."""
    return sum(map(text.count, '"“”«»„')) % 2 == 0 and text.count("(") <= text.count(")")


SENTENCE = Shape(_ONE_LINE, _ends_sentence)
"""Words, single spaces, commas and one end mark."""
MESSAGE_PART = Shape(_PART, _ends_part, may_end_turn=True)
"""A sentence of a chat message, which may quote, or a line of a list."""
