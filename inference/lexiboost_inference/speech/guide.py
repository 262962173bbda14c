"""The frozen language model: its states under a correction prompt, and how likely it finds a sentence."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from lexiboost_inference.jobs.base import Device
from lexiboost_inference.speech.audio import Floats
from lexiboost_inference.speech.tokens import Tokens
from lexiboost_inference.text.batching import Batcher
from lexiboost_inference.text.cache import Keep
from lexiboost_inference.text.engines import load_engine
from lexiboost_inference.text.engines.base import Query
from lexiboost_inference.text.tokenizer import ChatTokenizer, Message

INSTRUCTION = (
    "You will be provided with a statement in quotes. Correct the wrong words and provide your revised version."
)


class Guide:
    def __init__(self, model: str, tokens: Tokens, device: Device) -> None:
        self.language_model = Batcher(load_engine(model, device))
        self.tokenizer = ChatTokenizer(model)
        self._tokens = tokens
        self._translate = lru_cache(maxsize=None)(self._translate_token)

    def prompt(self, instruction: str, hypothesis: str) -> tuple[int, ...]:
        messages = [Message("system", instruction), Message("user", f'"{hypothesis}"')]
        return self.tokenizer.prompt(messages, start='"')

    def states(self, prompt: tuple[int, ...], texts: Sequence[Sequence[int]]) -> Floats:
        """The last hidden state after the prompt and each text in Whisper's tokens.

        The two tokenizers differ, so each of Whisper's tokens is spelt out by itself. A longer text then always extends
        a shorter one, which keeps the states causal and the cache useful.
        """
        queries = [Query(prompt + self.spelt_out(text), hidden=True) for text in texts]
        return np.array([prediction.hidden for prediction in self.language_model.predict(queries)], np.float32)

    def spelt_out(self, text: Sequence[int]) -> tuple[int, ...]:
        return tuple(part for at, token in enumerate(text) for part in self._translate(token, at == 0))

    def fluency(self, sentences: Sequence[str]) -> list[float]:
        """The log-probability of each sentence, less that of the opening which they all share."""
        texts = [self.tokenizer.continuation(f'\n"{sentence}"') for sentence in sentences]
        shared = next((at for at, column in enumerate(zip(*texts, strict=False)) if len(set(column)) > 1), 1) or 1
        queries = [Query(text[:at], probe=[text[at]]) for text in texts for at in range(shared, len(text))]
        scores = (prediction.probed[0] for prediction in self.language_model.predict(queries))
        return [sum(islice(scores, len(text) - shared)) for text in texts]

    def forget(self, instruction: str) -> None:
        """Drop what was said from the cache, and keep the instruction."""
        self.language_model.cache.keep(self.prompt(instruction, ""), Keep.PROMPT)
        self.language_model.cache.expire()

    def _translate_token(self, token: int, first: bool) -> tuple[int, ...]:
        text = self._tokens.decode([token])
        return self.tokenizer.continuation(text.lstrip() if first else text)
