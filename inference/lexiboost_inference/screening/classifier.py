"""The screen's first step: a regression on sentence embeddings, fitted once to the labelled samples in this package."""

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
from lexiboost_inference.screening.ridge import KernelRidge
from lexiboost_jobs.text import Concern

SAMPLES = files(__package__).joinpath("samples.tsv")
CONCERNS: tuple[Concern, ...] = get_args(Concern)
FITTED = "fitted.npz"
SHARPNESS = 2.0
"""Higher values made more leave-one-out errors."""


class ConcernClassifier:
    def __init__(self) -> None:
        """The first time, this downloads the encoder and fits the samples."""
        self.version = hashlib.sha256(SAMPLES.read_bytes() + repr((CONCERNS, SHARPNESS)).encode()).hexdigest()[:8]
        folder = converted(ENCODER_MODEL, f"screen-2-{self.version}", _convert_and_fit)
        self.encoder = encoder.SentenceEncoder(folder)
        self.regression = KernelRidge.load(folder / FITTED)

    def scores(self, texts: Sequence[str]) -> Floats:
        """A row for each text and a column for each of `CONCERNS`. A score is near 1 if it applies, else near 0."""
        return self.regression.predict(self.encoder.encode(texts))


def labelled_samples() -> tuple[list[str], Floats]:
    """The texts, and the scores that they should get."""
    rows = list(csv.DictReader(SAMPLES.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    labels = np.array([[row["label"] == concern for concern in CONCERNS] for row in rows], np.float32)
    return [row["text"] for row in rows], labels


def _convert_and_fit(source: Path, target: Path) -> None:
    encoder.convert(source, target)
    texts, labels = labelled_samples()
    embeddings = encoder.SentenceEncoder(target).encode(tqdm(texts, "Fitting the content screen", unit="sample"))
    KernelRidge.fit(embeddings, labels, SHARPNESS).save(target / FITTED)
