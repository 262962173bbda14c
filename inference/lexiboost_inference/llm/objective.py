"""A sentence that says what a word means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.engines.base import Tokens
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.repetition import Repetition


@dataclass(frozen=True, slots=True)
class SentenceObjective:
    boost: WordBoost
    span: LengthRange
    repetition: Repetition

    def cost(self, text: str, finished: bool) -> float:
        tally = self.boost.tally(text, finished)
        # A word that is explained by itself is not explained.
        if (finished and not text.endswith(".")) or tally.targets > 1:
            return math.inf
        return tally.cost + self.repetition.cost(tally.words, finished) + self.span.cost(len(tally.words), finished)

    def wanted(self, tokens: Tokens) -> Sequence[int]:
        return ()
