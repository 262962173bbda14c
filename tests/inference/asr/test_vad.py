from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiboost_inference.asr.vad import FRAME_MS, LONGEST_SEGMENT_MS, plan_segments

RUNS = st.lists(st.tuples(st.sampled_from([0.0, 0.3, 0.99]), st.integers(3, 40) | st.integers(3, 2500)), max_size=25)


@settings(max_examples=150)
@given(RUNS)
def test_segments_fit_the_window_and_hold_all_the_speech_once(runs):
    probabilities = np.array(
        [probability for probability, frames in [(0, 1), *runs] for _ in range(frames)], np.float32
    )
    segments = plan_segments(probabilities, len(probabilities) * FRAME_MS)
    assert all(sum(end - start for _, (start, end) in segment) <= LONGEST_SEGMENT_MS for segment in segments)
    padded = [span.padded for segment in segments for span in segment]
    assert all(before[1] <= after[0] for before, after in pairwise(padded))
    covered = np.zeros(len(probabilities), bool)
    for start, end in padded:
        covered[start // FRAME_MS : end // FRAME_MS] = True
    assert covered[probabilities > 0.5].all()


def test_the_cut_falls_in_the_longest_pause():
    probabilities = np.ones(1200, np.float32)
    probabilities[300:306] = probabilities[800:815] = probabilities[600:606] = 0
    first, second = plan_segments(probabilities, 1200 * FRAME_MS)
    assert (first[-1].speech[1], second[0].speech[0]) == (800 * FRAME_MS, 815 * FRAME_MS)
