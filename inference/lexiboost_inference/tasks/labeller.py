"""A second opinion on the text model's labels, from a regression on the embeddings of labelled samples.

The two err on different messages: the model reads a few samples closely, and the regression has seen hundreds.
"""

import csv
import hashlib
import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from lexiboost_inference.models import converted
from lexiboost_inference.screening import ENCODER_MODEL
from lexiboost_inference.screening.classifier import FITTED, SHARPNESS
from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.screening.ridge import KernelRidge

SampleSet = Literal["intents", "stages", "topics", "disclosures"]
"""The model-written files in `labelled/`."""

SAY = 7.0
"""In nats, for a label of which the regression is sure. From 3 to 10 the blend is about as good."""


class Labeller:
    def __init__(self, encoder: SentenceEncoder) -> None:
        """The first time, this fits the samples."""
        self.encoder = encoder
        self._fitted = {name: self._load(name) for name in get_args(SampleSet)}

    def blend(self, name: SampleSet, text: str, chances: Mapping[str, float]) -> dict[str, float]:
        """The model's `chances` of each label for the text, moved by those of the samples that are like it."""
        labels, regression = self._fitted[name]
        [scores] = regression.predict(self.encoder.encode([text]))
        weights = {label: chances[label] * math.exp(SAY * score) for label, score in zip(labels, scores, strict=True)}
        return {label: weight / sum(weights.values()) for label, weight in weights.items()}

    def _load(self, name: str) -> tuple[list[str], KernelRidge]:
        table = (Path(__file__).parent / "labelled" / f"{name}.tsv").read_text("utf-8")
        rows = list(csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
        labels = sorted({row["label"] for row in rows})
        version = hashlib.sha256(repr((table, SHARPNESS)).encode()).hexdigest()[:8]
        folder = converted(ENCODER_MODEL, f"{name}-1-{version}", partial(self._fit, rows, labels))
        return labels, KernelRidge.load(folder / FITTED)

    def _fit(self, rows: list[dict[str, str]], labels: list[str], _source: Path, target: Path) -> None:
        wanted = np.array([[row["label"] == label for label in labels] for row in rows], np.float32)
        KernelRidge.fit(self.encoder.encode(row["text"] for row in rows), wanted, SHARPNESS).save(target / FITTED)


def likeliest(chances: Mapping[str, float]) -> str:
    return max(chances, key=chances.__getitem__)
