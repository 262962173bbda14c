"""The paper's method as its authors ran it: a logits processor on `transformers.generate`, one sentence at a time."""

from typing import Any, Self

import torch
from transformers import AutoModelForCausalLM

from lexiboost_inference.llm.tokenizer import ChatTokenizer, Message
from lexiboost_inference.models import model_folder
from lexiboost_inference.tasks import paper
from lexiboost_lexicon import Vocabulary


class Peer:
    def __init__(self, model: Any, tokenizer: ChatTokenizer, vocabulary: Vocabulary) -> None:
        self._model = model
        self._tokenizer = tokenizer
        self._boost = paper.vocabulary_boost(tokenizer, vocabulary)
        self._stops = [*tokenizer.stops, *(token for token, piece in enumerate(tokenizer.pieces) if b"." in piece)]

    @classmethod
    def load(cls, model: str, vocabulary: Vocabulary) -> Self:
        """In the checkpoint's own precision, which is what transformers does unasked."""
        loaded: Any = AutoModelForCausalLM.from_pretrained(model_folder(model))
        return cls(loaded.cuda() if torch.cuda.is_available() else loaded, ChatTokenizer(model), vocabulary)

    async def example(self, word: str) -> str:
        prompt = self._tokenizer.prompt([*paper.instructions("English"), Message("user", f"Word: {word}")])
        target = paper.LexicalBoost(self._tokenizer, [word])

        def boost(so_far: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            text = tuple(so_far[0, len(prompt) :].tolist())
            logits[0, list(self._boost.boosted(text) | target.boosted(text))] += paper.RECOMMENDED_BOOST
            return logits

        torch.manual_seed(len(word))
        inputs = torch.tensor([prompt], device=self._model.device)
        written = self._model.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            logits_processor=[boost],
            do_sample=True,
            top_k=paper.TOP_K,
            top_p=paper.TOP_P,
            temperature=paper.TEMPERATURE,
            no_repeat_ngram_size=paper.NO_REPEAT,
            max_new_tokens=paper.MAX_TOKENS,
            eos_token_id=self._stops,
            pad_token_id=self._stops[0],
        )
        return self._tokenizer.text(written[0, len(prompt) :].tolist())
