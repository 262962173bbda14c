"""Kernel ridge regression on sentence embeddings, fitted once to the labelled samples in this package."""

import csv
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import get_args

import numpy as np
from tqdm import tqdm

from lexiboost_inference.llm.engines.base import Floats
from lexiboost_inference.models import converted
from lexiboost_inference.screening import ENCODER_MODEL, encoder
from lexiboost_jobs.text import Concern

SAMPLES = files(__package__).joinpath("samples.tsv")
CONCERNS: tuple[Concern, ...] = get_args(Concern)
FITTED = "fitted.npz"
SHARPNESS = 2.0
"""How fast a sample's say falls with its distance. Higher values made more leave-one-out errors."""
RIDGE = 0.1
"""Keeps one odd label from ruling its neighbours."""


class ConcernClassifier:
    def __init__(self) -> None:
        """The first time, this downloads the encoder and fits the samples."""
        version = hashlib.sha256(SAMPLES.read_bytes() + repr((CONCERNS, SHARPNESS, RIDGE)).encode()).hexdigest()[:8]
        folder = converted(ENCODER_MODEL, f"screen-1-{version}", _convert_and_fit)
        self._encoder = encoder.SentenceEncoder(folder)
        with np.load(folder / FITTED) as fitted:
            self._centre, self._samples, self._weights = fitted["centre"], fitted["samples"], fitted["weights"]

    def scores(self, texts: Sequence[str]) -> Floats:
        """A row for each text and a column for each of `CONCERNS`. A score is near 1 if it applies, else near 0."""
        directions = _directions(self._encoder.encode(texts), self._centre)
        return np.asarray(_kernel(directions, self._samples) @ self._weights)


def _convert_and_fit(source: Path, target: Path) -> None:
    encoder.convert(source, target)
    rows = list(csv.DictReader(SAMPLES.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = tqdm([row["text"] for row in rows], "Fitting the content screen", unit="sample")
    embeddings = encoder.SentenceEncoder(target).encode(texts)
    centre = embeddings.mean(axis=0)
    samples = _directions(embeddings, centre)
    labels = np.array([[row["label"] == concern for concern in CONCERNS] for row in rows], np.float32)
    weights = np.linalg.solve(_kernel(samples, samples) + RIDGE * np.eye(len(rows)), labels)
    np.savez(target / FITTED, centre=centre, samples=samples, weights=weights.astype(np.float32))


def _directions(embeddings: Floats, centre: Floats) -> Floats:
    offsets = embeddings - centre
    return np.asarray(offsets / np.linalg.norm(offsets, axis=1, keepdims=True))


def _kernel(texts: Floats, samples: Floats) -> Floats:
    return np.asarray(np.exp(SHARPNESS * (texts @ samples.T - 1)))
