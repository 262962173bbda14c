from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiboost_inference.asr.pauses import FRAME_MS, LONGEST_PIECE_MS, plan_pieces

RUNS = st.lists(st.tuples(st.sampled_from([0.0, 0.3, 0.99]), st.integers(3, 40) | st.integers(3, 2500)), max_size=25)


@settings(max_examples=150)
@given(RUNS)
def test_pieces_fit_the_window_and_hold_all_the_speech_once(runs):
    chances = np.array([chance for chance, frames in [(0, 1), *runs] for _ in range(frames)], np.float32)
    pieces = plan_pieces(chances, len(chances) * FRAME_MS)
    assert all(sum(end - start for _, (start, end) in piece) <= LONGEST_PIECE_MS for piece in pieces)
    kept = [stretch.kept for piece in pieces for stretch in piece]
    assert all(before[1] <= after[0] for before, after in pairwise(kept))
    covered = np.zeros(len(chances), bool)
    for start, end in kept:
        covered[start // FRAME_MS : end // FRAME_MS] = True
    assert covered[chances > 0.5].all()


def test_the_cut_falls_in_the_longest_pause():
    chances = np.ones(1200, np.float32)
    chances[300:306] = chances[800:815] = chances[600:606] = 0
    first, second = plan_pieces(chances, 1200 * FRAME_MS)
    assert (first[-1].speech[1], second[0].speech[0]) == (800 * FRAME_MS, 815 * FRAME_MS)
