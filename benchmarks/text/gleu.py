"""GLEU (Napoles, Sakaguchi, Post and Tetreault, 2016), and the Penn Treebank tokens that JFLEG is written in."""

import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean

ORDERS = range(1, 5)
DRAWS = 500
CLITIC = r"(?:n't|'s|'re|'ve|'ll|'d|'m)\b"


def gleu(sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 100: the mean over draws of one reference for each sentence."""
    counts = [
        [_counts(source.split(), output.split(), reference.split()) for reference in some]
        for source, output, some in zip(sources, outputs, references, strict=True)
    ]
    draw = random.Random(0)
    return 100 * mean(_score(*map(sum, zip(*map(draw.choice, counts), strict=True))) for _ in range(DRAWS))


def as_typed(tokens: str) -> str:
    return re.sub(rf" (?=[,.;:!?)%]|{CLITIC})|(?<=\() ", "", tokens.strip())


def as_tokens(text: str) -> str:
    return re.sub(rf"(?<=\w)(?={CLITIC})|(?<=\S)(?=[,.;:!?)%]+(?: |$))|(?<=\()", " ", text)


def _counts(source: list[str], output: list[str], reference: list[str]) -> list[int]:
    counts = [len(output), len(reference)]
    for order in ORDERS:
        old, new, wanted = (
            Counter(zip(*(words[skip:] for skip in range(order)), strict=False))
            for words in (source, output, reference)
        )
        left_in = sum(count for gram, count in (new & old).items() if gram not in wanted)
        counts += [max((new & wanted).total() - left_in, 0), new.total()]
    return counts


def _score(length: int, wanted_length: int, *grams: int) -> float:
    precision = mean(math.log(right / made) for right, made in zip(grams[::2], grams[1::2], strict=True))
    return math.exp(min(0, 1 - wanted_length / length) + precision)
