"""What it costs a sentence to be too short or too long."""

import math
from dataclasses import dataclass

# For each word missing. It is the dearer, since the model's own score already favours a short sentence.
SHORT_COST = 2.5
# For each word over.
LONG_COST = 1.5
# A sentence this many words over is not going to end.
MOST_OVER = 10


@dataclass(frozen=True, slots=True)
class LengthRange:
    fewest: int
    most: int
    reward: float = 0.9
    """For each word. Every word lowers a log-probability, so without it the shortest sentence would always win."""

    def cost(self, words: int, finished: bool) -> float:
        over = max(words - self.most, 0)
        if over > MOST_OVER:
            return math.inf
        short = max(self.fewest - words, 0) if finished else 0
        return SHORT_COST * short + LONG_COST * over - self.reward * (words - over)
