"""A sentence that needs no target word: a reply, an explanation, or something said again more simply."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.engines.base import Tokens
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.repetition import Repetition

# High enough that a stock phrase wins only when nothing else is left.
STOCK_COST = 10.0


@dataclass(frozen=True, slots=True)
class SentenceObjective:
    boost: WordBoost
    span: LengthRange
    repetition: Repetition
    before: str = ""
    """What is already written. Its unknown words count towards `most_unknown`."""
    most_unknown: float = math.inf
    endings: str = ".!?"
    openers: Sequence[str] = ()
    """If given, the sentence starts with one of these, of which `opening_tokens` are the first tokens."""
    opening_tokens: Tokens = ()
    stock_phrases: Sequence[str] = ()
    needs_target: bool = False

    def cost(self, text: str, finished: bool) -> float:
        if (finished and text[-1] not in self.endings) or (self.openers and not _opens_with(text, self.openers)):
            return math.inf
        earlier = self.boost.tally(self.before)
        tally = self.boost.tally(f"{self.before} {text}".lstrip(), finished)
        # A word that is explained by itself is not explained.
        if len(tally.unknown) > self.most_unknown or tally.targets > 1:
            return math.inf
        if finished and self.needs_target and not tally.targets:
            return math.inf
        words = tally.words[len(earlier.words) :]
        stock = STOCK_COST * sum(phrase in text.lower() for phrase in self.stock_phrases)
        return (
            stock
            + tally.cost
            - earlier.cost
            + self.repetition.cost(words, finished)
            + self.span.cost(len(words), finished)
        )

    def wanted(self, tokens: Tokens) -> Sequence[int]:
        return () if tokens else self.opening_tokens


def _opens_with(text: str, openers: Sequence[str]) -> bool:
    first, gap, _ = text.replace("'", " ").replace("’", " ").partition(" ")
    stems = [opener.partition("'")[0] for opener in openers]
    return first in stems if gap else any(stem.startswith(first) for stem in stems)
