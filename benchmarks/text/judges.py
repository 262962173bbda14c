"""Measures that need no rater, from models that have nothing to do with the one that wrote the sentence."""

from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from benchmarks.text.harness import Row
from lexiboost_inference.models import model_folder
from lexiboost_lexicon import Vocabulary, mark

GUESSES = 10


class Judges:
    @cached_property
    def _reader(self) -> tuple[Any, Any]:
        folder = model_folder("openai-community/gpt2")
        return AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)

    @cached_property
    def _guesser(self) -> tuple[Any, Any]:
        folder = model_folder("FacebookAI/roberta-base")
        return AutoTokenizer.from_pretrained(folder), AutoModelForMaskedLM.from_pretrained(folder)

    async def measure(self, text: str, target: str) -> Row:
        with torch.inference_mode():
            return {"loss": self._loss(text) if text else 0, "guessed": self._guesses(text, target)}

    def _loss(self, text: str) -> float:
        tokenizer, model = self._reader
        tokens = tokenizer(tokenizer.bos_token + text, return_tensors="pt").input_ids
        return round(float(model(tokens, labels=tokens).loss), 3)

    def _guesses(self, text: str, target: str) -> bool:
        """Whether a form of the target is among the guesses for its gap. A word of several tokens never is."""
        tokenizer, model = self._guesser
        vocabulary = Vocabulary("en")
        uses = [found for found in mark(text, vocabulary, target) if found.kind == "target"]
        for use in reversed(uses):
            text = text[: use.start] + tokenizer.mask_token + text[use.end :]
        if not uses:
            return False
        tokens = tokenizer(text, return_tensors="pt").input_ids
        best = model(tokens).logits[tokens == tokenizer.mask_token_id][0].topk(GUESSES).indices
        return any(tokenizer.decode(token).strip().lower() in vocabulary.lexicon.forms(target) for token in best)
