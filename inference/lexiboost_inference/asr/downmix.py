"""Mixing channels into one, so that none is dropped and none cancels another."""

import numpy as np
from numpy.typing import NDArray

# Polarity is judged on the telephone band, since a miswired cable inverts the voice but not the mains hum.
LOWEST_HERTZ = 300
HIGHEST_HERTZ = 3400
# Unrelated channels correlate a little by chance, and flipping them back and forth would click.
INVERTED_CORRELATION = -0.1


def downmix(block: NDArray[np.int16], rate: int) -> NDArray[np.int16]:
    """The mean of a second at most, of [samples, channels]. A channel that opposes those before it is flipped."""
    if block.shape[1] == 1:
        return block[:, 0]
    signs, mix = [], np.zeros(HIGHEST_HERTZ - LOWEST_HERTZ, complex)
    for spectrum in np.fft.rfft(block.T, rate)[:, LOWEST_HERTZ:HIGHEST_HERTZ]:
        opposes = np.vdot(mix, spectrum).real < INVERTED_CORRELATION * np.linalg.norm(mix) * np.linalg.norm(spectrum)
        signs.append(-1 if opposes else 1)
        mix += signs[-1] * spectrum
    mean: NDArray[np.float64] = (block * signs).mean(axis=1)
    return mean.astype(np.int16)
