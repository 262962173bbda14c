"""Word errors, and how sure a difference between two systems is."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from lexiboost_inference.asr.training.manifest import Clip

RESAMPLES = 5000


@cache
def words(text: str, language: str = "en") -> tuple[str, ...]:
    return tuple(_normaliser(language)(text).split())


def errors(clip: Clip, text: str) -> int:
    return Levenshtein.distance(words(clip.transcript, clip.language), words(text, clip.language))


def error_rate(clips: Sequence[Clip], texts: Sequence[str]) -> str:
    """Word errors in percent, with the 95% interval."""
    wrong = list(map(errors, clips, texts))
    return _ratio(clips, wrong, [len(words(clip.transcript, clip.language)) for clip in clips], "{:.1f}")


def change(clips: Sequence[Clip], texts: Sequence[str], baseline: Sequence[str]) -> str:
    """The relative change in word errors from the baseline's, in percent, with the paired 95% interval."""
    before = np.array(list(map(errors, clips, baseline)))
    return _ratio(clips, np.array(list(map(errors, clips, texts))) - before, before, "{:+.0f}")


def _ratio(clips: Sequence[Clip], top: Sequence[int], bottom: Sequence[int], form: str) -> str:
    """Whole speakers are resampled, because one speaker's clips go wrong together."""
    _, speakers = np.unique([clip.speaker or str(clip.path) for clip in clips], return_inverse=True)
    top, bottom = np.bincount(speakers, top), np.bincount(speakers, bottom)
    drawn = np.random.default_rng(0).integers(len(top), size=(RESAMPLES, len(top)))
    low, high = np.percentile(100 * top[drawn].sum(1) / bottom[drawn].sum(1).clip(1), [2.5, 97.5])
    return f"{form} ({form} to {form})".format(100 * top.sum() / max(bottom.sum(), 1), low, high)


@cache
def _normaliser(language: str) -> Callable[[str], str]:
    # The package is large, and must not count towards the worker's memory.
    from whisper.normalizers import BasicTextNormalizer, EnglishTextNormalizer

    return EnglishTextNormalizer() if language == "en" else BasicTextNormalizer()
