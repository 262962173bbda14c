"""Finding the speech in a recording, and cutting it at pauses into pieces that Whisper can take."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import distribution
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from lexiboost_inference.asr.audio import FULL_SCALE, AudioSegment, Floats, samples_of

FRAME_SAMPLES, CONTEXT_SAMPLES, FRAME_MS = 512, 64, 32
BLOCK_FRAMES = 512
# A stretch is speech while its chance stays above MAYBE, if it is above SURE for a syllable's length.
MAYBE, SURE, SYLLABLE_FRAMES = 0.2, 0.5, 3
CLEAR = 0.98
MARGIN_MS = 400
LONGEST_PIECE_MS, SHORT_PIECE_MS, SENTENCE_PAUSE_MS = 28_000, 15_000, 700

Span = tuple[int, int]
"""Start and end in milliseconds."""


class Stretch(NamedTuple):
    speech: Span
    kept: Span
    """With the sound on either side, where soft consonants are, but none that a neighbour has."""


@dataclass(frozen=True, slots=True)
class Piece:
    samples: Floats
    speech_seconds: float
    end_seconds: float
    is_clear: bool = True
    """Whether the detector was certain of speech at some point."""


class SpeechFinder:
    """Silero's voice activity detector."""

    def __init__(self) -> None:
        # Importing the package would set torch to one thread for the whole process.
        path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])

    def pieces(self, sound: AudioSegment) -> list[Piece]:
        sound = sound.normalize(headroom=3)
        chances = self._chances(sound)
        return [_piece(stretches, sound, chances) for stretches in plan_pieces(chances, len(sound))]

    def _chances(self, sound: AudioSegment) -> Floats:
        """The chance of speech in each frame."""
        pcm = np.frombuffer(sound.raw_data, np.int16)
        padded = np.pad(pcm, (CONTEXT_SAMPLES, FRAME_SAMPLES - len(pcm) % FRAME_SAMPLES))
        frames = sliding_window_view(padded, CONTEXT_SAMPLES + FRAME_SAMPLES)[::FRAME_SAMPLES]
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        chances = []
        for start in range(0, len(frames), BLOCK_FRAMES):
            inputs = {"input": frames[start : start + BLOCK_FRAMES] / FULL_SCALE, "h": hidden, "c": cell}
            block, hidden, cell = self._session.run(["speech_probs", "hn", "cn"], inputs)
            chances.append(block.ravel())
        return np.concatenate(chances)


def plan_pieces(chances: Floats, length_ms: int) -> list[list[Stretch]]:
    """The stretches of speech, split at the longest pauses."""
    spans = [part for span in _speech_spans(chances) for part in _cut_unbroken(span, chances)]
    pieces, waiting = [], [_with_margins(spans, length_ms)] if spans else []
    while waiting:
        group = waiting.pop()
        length = sum(end - start for _, (start, end) in group)
        pauses = [after.speech[0] - before.speech[1] for before, after in pairwise(group)]
        if length > LONGEST_PIECE_MS or (length > SHORT_PIECE_MS and max(pauses, default=0) >= SENTENCE_PAUSE_MS):
            # Among pauses of much the same length, the one nearest the middle leaves no scraps.
            cut = 1 + max(range(len(pauses)), key=lambda at: (pauses[at] // 100, -abs(2 * at + 1 - len(pauses))))
            waiting += [group[cut:], group[:cut]]
        else:
            pieces.append(group)
    return pieces


def _piece(stretches: list[Stretch], sound: AudioSegment, chances: Floats) -> Piece:
    joined = sum((sound[start:end] for _, (start, end) in stretches), AudioSegment.empty())
    speech_ms = sum(end - start for (start, end), _ in stretches)
    first, last = stretches[0].speech[0], stretches[-1].speech[1]
    is_clear = bool(chances[first // FRAME_MS : last // FRAME_MS].max() > CLEAR)
    return Piece(samples_of(joined), speech_ms / 1000, last / 1000, is_clear)


def _speech_spans(chances: Floats) -> list[Span]:
    edges = np.flatnonzero(np.diff(chances > MAYBE, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [
        (start * FRAME_MS, end * FRAME_MS)
        for start, end in edges
        if np.count_nonzero(chances[start:end] > SURE) >= SYLLABLE_FRAMES
    ]


def _cut_unbroken(span: Span, chances: Floats) -> Iterator[Span]:
    """Cut speech that runs on with no pause where it is weakest."""
    start, end = span
    longest = LONGEST_PIECE_MS - 2 * MARGIN_MS
    while end - start > longest:
        first, last = (start + longest // 2) // FRAME_MS, min(start + longest, end - 2000) // FRAME_MS
        cut = (first + int(chances[first:last].argmin())) * FRAME_MS
        yield start, cut
        start = cut
    yield start, end


def _with_margins(spans: list[Span], length: int) -> list[Stretch]:
    middles = [0, *((before[1] + after[0]) // 2 for before, after in pairwise(spans)), length]
    return [
        Stretch((start, end), (max(start - MARGIN_MS, middles[at]), min(end + MARGIN_MS, middles[at + 1])))
        for at, (start, end) in enumerate(spans)
    ]
