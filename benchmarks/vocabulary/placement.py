"""Placement on simulated learners. Only the first kind forgets words in the way that the estimate assumes."""

import math
import random
from collections.abc import Callable
from statistics import mean, median, quantiles

from lexiboost.tutor.vocabulary.placement import PlacementTest
from lexiboost_lexicon import lexicon_for

SIZES = (300, 1000, 3000, 10_000)
"""From Starter to C1."""
FALSE_CLAIMS = 0.1
"""The share of unknown words that a learner ticks. It is none of the shares that the estimate considers."""
WORDS = 30_000
"""The ranks that a learner's words are drawn from: as many as the estimate covers."""

Difficulty = Callable[[int, random.Random], float]

KINDS: dict[str, Difficulty] = {
    "logistic": lambda rank, chance: rank * (1 / chance.uniform(1e-9, 1) - 1) ** 0.3,
    "very ragged": lambda rank, chance: rank * math.exp(chance.gauss(0, 1)),
    # One word in ten is missed however common, and one in twenty is as easy as a word ten times commoner.
    "gaps and hobbies": lambda rank, chance: rank * chance.choices((1, 100, 0.1), (85, 10, 5))[0],
}


def place(size: int, difficulty: Difficulty, chance: random.Random) -> tuple[float, int]:
    """The signed relative error, and the number of screens. The learner knows the words that are easiest for them."""
    lexicon = lexicon_for("en")
    known = set(sorted(range(1, WORDS + 1), key=lambda rank: difficulty(rank, chance))[:size])
    test = PlacementTest("en", chance.randrange(2**24))
    screens = 0
    while not test.is_over:
        words = enumerate(test.screen().words)
        test.answer({at for at, word in words if lexicon.rank(word) in known or chance.random() < FALSE_CLAIMS})
        screens += 1
    return test.size / size - 1, screens


def report(learners: int, seed: int) -> None:
    chance = random.Random(seed)
    print(f"Placement: median error (bias), {learners} learners in each cell, {FALSE_CLAIMS:.0%} false claims")
    print(f"{'':18}" + "".join(f"{size:>14,}" for size in SIZES))
    everyone = []
    for kind, difficulty in KINDS.items():
        print(f"{kind:18}", end="")
        for size in SIZES:
            results = [place(size, difficulty, chance) for _ in range(learners)]
            errors = [error for error, _ in results]
            print(f"{f'{median(map(abs, errors)):.0%} ({median(errors):+.0%})':>14}", end="", flush=True)
            everyone += results
        print()
    errors, screens = [abs(error) for error, _ in everyone], [count for _, count in everyone]
    print(f"All: median {median(errors):.1%}, 90th percentile {quantiles(errors, n=10)[-1]:.1%}")
    print(f"Screens: {mean(screens):.1f} on average, {max(screens)} at most\n")
