"""Greedy decoding of a line that mostly copies a given text, so that each pass can try several of its tokens."""

from difflib import SequenceMatcher

from lexiboost_inference.llm.engines.base import Query, Tokens
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search

GUESSED_AHEAD = 6
"""Tokens of the text that one pass tries to copy. Those after a change are wasted."""
MOST_ADDED_TOKENS = 12
"""A line that outgrows the text by more is no longer a rewrite of it."""


def rewrite(model: Model, prompt: Tokens, text: str, copy_bias: float) -> Search[str]:
    """It leaves the text only for a token that is `copy_bias` nats likelier."""
    tokenizer = model.tokenizer
    source = tokenizer.continuation(" " + " ".join(text.split()))
    written: Tokens = ()
    while len(written) < len(source) + MOST_ADDED_TOKENS:
        guess = _still_to_copy(source, written)[:GUESSED_AHEAD]
        steps = [guess[place : place + 1] for place in range(len(guess))] or [()]
        predictions = yield [Query(prompt + written + guess[:place], 1, step) for place, step in enumerate(steps)]
        for step, prediction in zip(steps, predictions, strict=True):
            [(token, log_prob)] = prediction.top
            if step and prediction.probed[0] + copy_bias >= log_prob:
                written += step
                continue
            if token in tokenizer.stops or b"\n" in tokenizer.piece(token):
                return tokenizer.text(written)
            written += (token,)
            break
    return tokenizer.text(written)


def _still_to_copy(source: Tokens, written: Tokens) -> Tokens:
    *matches, _ = SequenceMatcher(None, source[: len(written) + 3], written, autojunk=False).get_matching_blocks()
    return source[matches[-1].a + matches[-1].size :] if matches else source
