"""A CTC head over English letters, and the score that it gives to the decoder's tokens by their spelling."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from lexiboost_inference.asr.audio import Floats
from lexiboost_inference.asr.tokenizer import WhisperTokenizer

ALPHABET = "_ 'abcdefghijklmnopqrstuvwxyz"
BLANK = 0
WILDCARD = "*"
"""Stands for digits and signs, whose sound their spelling does not tell."""
# In nats a frame, so that a wildcard does not swallow the words beside it.
WILDCARD_COST = 0.15
# Finite, so that a weight of zero cancels it.
IMPOSSIBLE = -1e4

ForwardScores = NDArray[np.float64]
"""For each number of frames from none to all, the log-probability that they spell a text."""


class CtcHead(nn.Module):
    def __init__(self, audio_width: int, width: int = 256, blocks: int = 3) -> None:
        super().__init__()
        self.narrow = nn.Linear(audio_width, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(blocks))
        self.convolutions = nn.ModuleList(nn.Conv1d(width, width, 5, padding=2) for _ in range(blocks))
        self.letters = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(ALPHABET)))
        self.dropout = nn.Dropout(0.15)

    def forward(self, encoded: Tensor) -> Tensor:
        frames = self.narrow(self.dropout(encoded))
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            frames = frames + self.dropout(F.gelu(convolution(norm(frames).transpose(1, 2))).transpose(1, 2))
        logits: Tensor = self.letters(frames)
        return logits.float().log_softmax(-1)


def spell(text: str) -> str:
    """The text in the head's alphabet, with a space before each word."""
    text = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    text = re.sub(r"[^\w\s'$%&£€°+=/–—-]", "", text)
    text = re.sub(r"[^a-z'\s–—-]+", WILDCARD, text)
    return "".join(f" {word}" for word in re.findall(r"[^\s–—-]+", text))


def greedy(letters: Floats) -> str:
    best = (letter for letter, _ in groupby(letters.argmax(-1).tolist()))
    return " ".join("".join(ALPHABET[letter] for letter in best if letter != BLANK).split())


class CtcScorer:
    """Prefix scores as in Watanabe et al. (2017), with each recursion over time solved as one running sum."""

    def __init__(self, letters: Floats, tokenizer: WhisperTokenizer, weight: float) -> None:
        self._tokenizer, self._weight = tokenizer, weight
        columns = np.column_stack([letters, letters.max(-1) - WILDCARD_COST]).T.astype(np.float64)
        self._scores = dict(zip(ALPHABET + WILDCARD, columns, strict=True))
        self._sums = {letter: np.concatenate([[0], scores.cumsum()]) for letter, scores in self._scores.items()}
        self._root = np.full(len(letters) + 1, -np.inf), self._sums[ALPHABET[BLANK]], 0.0
        # A text is always asked for soon after its prefixes, so a small cache spares nearly all the work.
        self._state = lru_cache(maxsize=2048)(self._compute)

    def __call__(self, texts: Sequence[Sequence[int]]) -> list[float]:
        return [
            self._weight * self.score(self._tokenizer.decode(text), text[-1] == self._tokenizer.end) for text in texts
        ]

    def score(self, text: str, whole: bool) -> float:
        """The log-probability that the audio spells `text`, or else something that starts with it."""
        on_letter, on_blank, prefix = self._state(spell(text))
        return max(float(np.logaddexp(on_letter[-1], on_blank[-1])) if whole else prefix, IMPOSSIBLE)

    def _compute(self, spelling: str) -> tuple[ForwardScores, ForwardScores, float]:
        if not spelling:
            return self._root
        before, letter = spelling[:-1], spelling[-1]
        on_letter, on_blank, _ = self._state(before)
        ready = on_blank if before.endswith(letter) else np.logaddexp(on_letter, on_blank)
        on_letter = self._stay(letter, ready)
        prefix = float(np.logaddexp.reduce(ready[:-1] + self._scores[letter]))
        return on_letter, self._stay(ALPHABET[BLANK], on_letter), prefix

    def _stay(self, letter: str, ready: ForwardScores) -> ForwardScores:
        """Paths that leave `ready` at any frame, and stay on `letter` from then on."""
        sums = self._sums[letter]
        return np.concatenate([[-np.inf], sums[1:] + np.logaddexp.accumulate((ready - sums)[:-1])])
