"""Which words of a hypothesis the recogniser is unsure of."""

import re
from itertools import pairwise

from lexiboost_inference.asr.search import Hypothesis
from lexiboost_inference.asr.tokens import Tokens

SURE = 0.5
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Chinese and Japanese leave no spaces, so each of their characters counts as a word.
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}](?:[^\s{UNSPACED}]*[^\s{UNSPACED}.,;:!?…\"'”»)。、，！？])?")


def marked_text(hypothesis: Hypothesis, tokens: Tokens) -> tuple[str, list[tuple[int, int]]]:
    """The text, and the start and end of each doubtful word."""
    padded = tokens.decode(hypothesis.tokens)
    text, lead = padded.strip(), len(padded) - len(padded.lstrip())
    ends = [len(tokens.decode(hypothesis.tokens[:count])) - lead for count in range(len(hypothesis.tokens) + 1)]
    weak = [span for span, chance in zip(pairwise(ends), hypothesis.chances, strict=True) if chance < SURE]
    words = (word.span() for word in WORD.finditer(text))
    return text, [(start, end) for start, end in words if any(left < end and start < right for left, right in weak)]
