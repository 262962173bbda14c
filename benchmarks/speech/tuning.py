"""Choose the weights of CTC and of the language model, and measure that choice by cross-validation over speakers."""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.speech.saved import TranscriptCache
from benchmarks.speech.scoring import error_rate, errors
from benchmarks.speech.systems import Systems
from lexiboost_inference.asr.ctc import CtcScorer, spell
from lexiboost_inference.asr.training.manifest import Clip, read_manifest
from lexiboost_inference.asr.weights import SHIPPED

FOLDS = 4
GRID = list(product((0, 0.1, 0.2, 0.3, 0.4), (0, 0.1, 0.2, 0.3, 0.4), (0, 0.5, 1, 1.5)))
"""CTC weight, language model weight and word bonus."""


def candidates(clip: Clip, systems: Systems, guided: bool) -> str:
    """For each segment, each wording with its scores."""
    recogniser, segments = systems.guided(), []
    tokenizer = recogniser.engine.tokenizer
    for encoded in systems.encoded(clip.path.read_bytes()):
        best = (recogniser.guided(encoded) if guided else systems.first_pass(encoded))[: recogniser.params.width]
        texts = [tokenizer.decode(one.tokens).strip() for one in best]
        spelling = CtcScorer(encoded.letters, tokenizer, 1)([one.tokens for one in best])
        lm_scores = recogniser.guide.lm_scores(texts) if len(texts) > 1 else [0]
        counts = [len(spell(text).split()) for text in texts]
        segments.append(list(zip(texts, [one.decoder_score for one in best], spelling, lm_scores, counts, strict=True)))
    return json.dumps(segments)


def chosen(segments: list, ctc: float, lm_weight: float, bonus: float) -> str:
    weights = [1 - ctc, ctc, lm_weight, bonus]
    return " ".join(max(segment, key=lambda one: np.dot(one[1:], weights))[0] for segment in segments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--saved", type=Path, required=True)
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--unguided", action="store_true", help="rescore the first pass, not the guided one")
    options = parser.parse_args()
    systems = Systems(options.weights)
    saved = TranscriptCache(options.saved, "candidates-unguided" if options.unguided else "candidates")
    listed = [(manifest.stem, clip) for manifest in options.manifests for clip in read_manifest(manifest)]
    texts = []
    for _, clip in tqdm(listed, unit="clip", leave=False):
        segments = json.loads(saved.of(clip, lambda clip: candidates(clip, systems, not options.unguided)))
        texts.append([chosen(segments, *setting) for setting in GRID])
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
