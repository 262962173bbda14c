"""Greedy decoding of a line that mostly copies a given text, so that each pass can try several of its tokens."""

from difflib import SequenceMatcher

from lexiboost_inference.llm.engines.base import Query, Tokens
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search

GUESSED_AHEAD = 6
"""Tokens of the text that one pass tries to copy. Those after a change are wasted."""
SKIP_BIAS = 1.0
"""In nats, for the token after the next. To drop a word is a smaller change than to put another in its place."""
MOST_ADDED_TOKENS = 12
"""A line that outgrows the text by more is no longer a rewrite of it."""


def rewrite(model: Model, prompt: Tokens, text: str, copy_bias: float) -> Search[str]:
    """It leaves the text only for a token that is `copy_bias` nats likelier."""
    tokenizer = model.tokenizer
    source = tokenizer.continuation(" " + " ".join(text.split()))
    written: Tokens = ()
    while len(written) < len(source) + MOST_ADDED_TOKENS:
        ahead = _still_to_copy(source, written)
        places = range(max(min(len(ahead), GUESSED_AHEAD), 1))
        predictions = yield [Query(prompt + written + ahead[:place], 2, ahead[place : place + 2]) for place in places]
        for place, prediction in zip(places, predictions, strict=True):
            scores = dict(prediction.top)
            biased = zip(ahead[place:], prediction.probed, (copy_bias, SKIP_BIAS), strict=False)
            scores |= {token: log_prob + bias for token, log_prob, bias in reversed([*biased])}
            token = max(scores, key=scores.__getitem__)
            if token in tokenizer.stops or b"\n" in tokenizer.piece(token):
                return tokenizer.text(written)
            written += (token,)
            if (token,) != ahead[place : place + 1]:
                break
    return tokenizer.text(written)


def _still_to_copy(source: Tokens, written: Tokens) -> Tokens:
    *matches, _ = SequenceMatcher(None, source[: len(written) + 3], written, autojunk=False).get_matching_blocks()
    return source[matches[-1].a + matches[-1].size :] if matches else source
