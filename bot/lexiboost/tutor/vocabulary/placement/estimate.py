"""How many words a learner knows, from which words they say they know.

The chance of knowing a word falls with its rank along a logistic curve, whose middle and raggedness are unknown. So is
the share of unknown words that the learner claims anyway, which made-up words reveal. This keeps the probability of
each combination of the three.
"""

import math
from functools import cache
from itertools import accumulate, pairwise, product

_MIDDLES = tuple(60 * 1.06**step for step in range(106))
"""Ranks from 60 to about 27,000, in steps that are finer than the test can tell apart."""
_RAGGEDNESS = {0.12: 0.2, 0.25: 0.35, 0.4: 0.3, 0.6: 0.15}
"""Each value with its prior probability. The larger it is, the less a rank says of whether a word is known."""
_FALSE_CLAIMS = {0.01: 0.3, 0.06: 0.25, 0.13: 0.22, 0.25: 0.13, 0.5: 0.06, 0.9: 0.04}
"""Each share with its prior probability: most learners are honest, and a few tick everything."""
_OVERLOOKED = 0.02
"""The chance of not ticking a word that one knows."""
_USUAL_SIZE = 1800
"""The middle of the prior: a learner at about level A2."""
_SPREAD_OF_SIZES = 1.5
"""The prior's standard deviation in the size's logarithm, wide enough for the answers to outweigh it."""
_MOST_WORDS = 30_000
"""The rank up to which known words are summed, which is far past the highest level."""


class Estimate:
    def __init__(self) -> None:
        # One row for each curve, from the smallest vocabulary up, and one column for each share of false claims.
        self._weights = [
            [_prior(size) * _RAGGEDNESS[raggedness] * likely for likely in _FALSE_CLAIMS.values()]
            for size, _, raggedness in _curves()
        ]

    def observe(self, rank: int | None, claimed: bool) -> None:
        """A made-up word has no rank."""
        for (_, middle, raggedness), row in zip(_curves(), self._weights, strict=True):
            known = _chance_of_knowing(rank, middle, raggedness) if rank else 0
            for column, false_claims in enumerate(_FALSE_CLAIMS):
                chance = known * (1 - _OVERLOOKED) + (1 - known) * false_claims
                row[column] *= chance if claimed else 1 - chance

    def size(self, quantile: float = 0.5) -> float:
        totals = list(accumulate(map(sum, self._weights)))
        return next(curve[0] for curve, total in zip(_curves(), totals, strict=True) if total >= quantile * totals[-1])

    def spread(self) -> float:
        """The standard deviation of the size's logarithm, which is about its relative error."""
        return math.log(self.size(0.84) / self.size(0.16)) / 2

    def false_claims(self) -> float:
        columns = [sum(column) for column in zip(*self._weights, strict=True)]
        return sum(share * weight for share, weight in zip(_FALSE_CLAIMS, columns, strict=True)) / sum(columns)


def _chance_of_knowing(rank: float, middle: float, raggedness: float) -> float:
    return 1 / (1 + math.pow(rank / middle, 1 / raggedness))


def _prior(size: float) -> float:
    return math.exp(-((math.log(size / _USUAL_SIZE) / _SPREAD_OF_SIZES) ** 2) / 2)


@cache
def _curves() -> list[tuple[float, float, float]]:
    """The size, middle and raggedness of each curve. Its size is the area under it."""
    edges = [_MOST_WORDS ** (step / 100) for step in range(101)]
    bands = [((low + high) / 2, high - low) for low, high in pairwise(edges)]
    return sorted(
        (sum(width * _chance_of_knowing(rank, middle, raggedness) for rank, width in bands), middle, raggedness)
        for middle, raggedness in product(_MIDDLES, _RAGGEDNESS)
    )
