"""Whisper's 30-second window, without paying for its silence.

Whisper was trained with every clip padded to 30 s, and it uses that padding as scratch space: cut it off, and it drops
or repeats words. So a sample of the silent frames is kept, each at its own position, and attention counts each of them
as many times as the frames that it stands for.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiboost_inference.asr.audio import Floats

# The encoder has a frame for each 20 ms of its 30 s.
FRAME_SAMPLES = 320
WINDOW_FRAMES = 1500
EDGE_FRAMES = 2
"""The convolutions see the end of the input from the last frames, so those do not pass for silence."""


class Padding(NamedTuple):
    closing: int
    """Frames of silence that are kept whole after the clip."""
    run: int
    period: int
    start: int
    """After those, `run` frames in a row are kept in every `period`, from `start` on."""


SPARSE = Padding(closing=16, run=1, period=16, start=8)
"""Enough for a model that was trained on it."""
DENSE = Padding(closing=32, run=8, period=64, start=0)
"""For a model that was not."""


class Window(NamedTuple):
    samples: Floats
    """[clips, samples], ending in silence."""
    positions: NDArray[np.int64]
    """The place of each encoded frame in the 30 s."""
    bias: Floats
    """Added to the attention score of each frame: the log of the number of frames that it stands for."""


def window_for(clips: Sequence[Floats], padding: Padding) -> Window:
    frames = min(max(map(len, clips)) // FRAME_SAMPLES + padding.closing, WINDOW_FRAMES)
    samples = np.zeros((len(clips), (frames + EDGE_FRAMES) * FRAME_SAMPLES), np.float32)
    for row, clip in zip(samples, clips, strict=True):
        row[: len(clip)] = clip
    every = np.arange(WINDOW_FRAMES)
    positions = every[(every < frames) | ((every - padding.start) % padding.period < padding.run)]
    bias = np.where(positions < frames, 0, np.log(padding.period / padding.run))
    return Window(samples, positions, bias.astype(np.float32))
