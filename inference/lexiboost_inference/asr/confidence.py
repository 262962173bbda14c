"""Which words of a hypothesis the recogniser is unsure of."""

import re
from itertools import pairwise

from lexiboost_inference.asr.search import Hypothesis
from lexiboost_inference.asr.tokenizer import WhisperTokenizer

# Under this, the decoder thinks that a token is more likely wrong than right.
CONFIDENCE_THRESHOLD = 0.5
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Chinese and Japanese leave no spaces, so each of their characters counts as a word.
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}](?:[^\s{UNSPACED}]*[^\s{UNSPACED}.,;:!?…\"'”»)。、，！？])?")


def marked_text(hypothesis: Hypothesis, tokenizer: WhisperTokenizer) -> tuple[str, list[tuple[int, int]]]:
    """The text, and the start and end of each doubtful word."""
    padded = tokenizer.decode(hypothesis.tokens)
    text, lead = padded.strip(), len(padded) - len(padded.lstrip())
    ends = [len(tokenizer.decode(hypothesis.tokens[:count])) - lead for count in range(len(hypothesis.tokens) + 1)]
    weak = [
        span
        for span, probability in zip(pairwise(ends), hypothesis.probabilities, strict=True)
        if probability < CONFIDENCE_THRESHOLD
    ]
    words = (word.span() for word in WORD.finditer(text))
    return text, [(start, end) for start, end in words if any(left < end and start < right for left, right in weak)]
