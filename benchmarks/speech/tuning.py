"""Choose the weights of CTC and of the language model, and measure that choice by cross-validation over speakers."""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.speech.saved import Saved
from benchmarks.speech.scoring import error_rate, errors
from benchmarks.speech.systems import Systems
from lexiboost_inference.asr.ctc import CtcScorer, spell
from lexiboost_inference.asr.training.manifest import Clip, read_manifest
from lexiboost_inference.asr.weights import SHIPPED

FOLDS = 4
GRID = list(product((0, 0.1, 0.2, 0.3, 0.4), (0, 0.1, 0.2, 0.3, 0.4), (0, 0.5, 1, 1.5)))
"""CTC weight, fluency weight and word bonus."""


def candidates(clip: Clip, systems: Systems, guided: bool) -> str:
    """For each piece, each wording with its scores."""
    recogniser, pieces = systems.guided(), []
    tokens = recogniser.engine.tokens
    for heard in systems.heard(clip.path.read_bytes()):
        best = (recogniser.guided(heard) if guided else systems.first_pass(heard))[: recogniser.tuning.width]
        texts = [tokens.decode(one.tokens).strip() for one in best]
        spelling = CtcScorer(heard.letters, tokens, 1)([one.tokens for one in best])
        fluency = recogniser.guide.fluency(texts) if len(texts) > 1 else [0]
        counts = [len(spell(text).split()) for text in texts]
        pieces.append(list(zip(texts, [one.decoder_score for one in best], spelling, fluency, counts, strict=True)))
    return json.dumps(pieces)


def chosen(pieces: list, ctc: float, fluency: float, bonus: float) -> str:
    weights = [1 - ctc, ctc, fluency, bonus]
    return " ".join(max(piece, key=lambda one: np.dot(one[1:], weights))[0] for piece in pieces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--saved", type=Path, required=True)
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--unguided", action="store_true", help="rescore the first pass, not the guided one")
    options = parser.parse_args()
    systems = Systems(options.weights)
    saved = Saved(options.saved, "candidates-unguided" if options.unguided else "candidates")
    listed = [(manifest.stem, clip) for manifest in options.manifests for clip in read_manifest(manifest)]
    texts = []
    for _, clip in tqdm(listed, unit="clip", leave=False):
        pieces = json.loads(saved.of(clip, lambda clip: candidates(clip, systems, not options.unguided)))
        texts.append([chosen(pieces, *setting) for setting in GRID])
    wrong = np.array([[errors(clip, text) for text in row] for (_, clip), row in zip(listed, texts, strict=True)])
    folds = np.unique([clip.speaker for _, clip in listed], return_inverse=True)[1] % FOLDS
    choices = [int(wrong[folds != fold].sum(0).argmin()) for fold in range(FOLDS)]
    best = int(wrong.sum(0).argmin())
    print(f"Best on all speakers: {GRID[best]}. In each fold: {[GRID[choice] for choice in choices]}.\n")
    print("| Set | Word errors with the best setting, % | Cross-validated, % |\n| --- | --- | --- |")
    for manifest in options.manifests:
        rows = [at for at, (name, _) in enumerate(listed) if name == manifest.stem]
        clips = [listed[at][1] for at in rows]
        fitted, held_out = [texts[at][best] for at in rows], [texts[at][choices[folds[at]]] for at in rows]
        print(f"| {manifest.stem} | {error_rate(clips, fitted)} | {error_rate(clips, held_out)} |")


if __name__ == "__main__":
    main()
