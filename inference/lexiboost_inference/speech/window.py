"""Whisper's 30-second window, without paying for its silence.

Whisper was trained with every clip padded to 30 s, and it uses that padding as scratch space: cut it off, and it drops
or repeats words. So one frame of silence in every `STRIDE` is kept, at its own position, and attention counts it
`STRIDE` times.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiboost_inference.speech.audio import Floats

FRAME_SAMPLES = 320
WINDOW_FRAMES = 1500
STRIDE = 16
CLOSING_FRAMES = 16
EDGE_FRAMES = 2
"""The convolutions see the end of the input from the last frames, so those do not pass for silence."""


class Window(NamedTuple):
    samples: Floats
    """[clips, samples], ending in silence."""
    positions: NDArray[np.int64]
    """The place of each encoded frame in the 30 s."""
    bias: Floats
    """Added to the attention score of each frame: the log of the number of frames that it stands for."""


def window_for(clips: Sequence[Floats]) -> Window:
    frames = min(max(map(len, clips)) // FRAME_SAMPLES + CLOSING_FRAMES, WINDOW_FRAMES)
    samples = np.zeros((len(clips), (frames + EDGE_FRAMES) * FRAME_SAMPLES), np.float32)
    for row, clip in zip(samples, clips, strict=True):
        row[: len(clip)] = clip
    stand_ins = np.arange(STRIDE // 2, WINDOW_FRAMES, STRIDE)
    positions = np.concatenate([np.arange(frames), stand_ins[stand_ins >= frames]])
    return Window(samples, positions, np.where(positions < frames, 0, np.log(STRIDE)).astype(np.float32))
