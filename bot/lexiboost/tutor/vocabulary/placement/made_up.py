"""Words that look as if they belonged to a language, and do not."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lexiboost_lexicon import Lexicon

_CONTEXT = 3
"""Letters. With fewer the words cannot be pronounced, and with more they come out as real ones."""
_LENGTHS = range(5, 10)
"""Nearly every shorter word is one letter from a real one."""
_MODEL_WORDS = 6000
"""The letters follow the commonest words, because rare ones are often borrowed and spelt as in another language."""
_LOOKALIKES = 30_000
"""A made-up word must not resemble any word that a learner may know, which takes in the highest placement."""


def made_up_words(lexicon: Lexicon, chance: random.Random) -> Iterator[str]:
    """Each letter follows the three before it as in some real word. No word comes twice."""
    following = _following_letters(lexicon)
    made = set()
    while True:
        word = "^" * _CONTEXT
        while not word.endswith("$") and len(word) < _CONTEXT + _LENGTHS.stop:
            word += chance.choice(following[word[-_CONTEXT:]])
        word, whole = word.strip("^$"), word.endswith("$")
        if whole and len(word) in _LENGTHS and word not in made and _is_clearly_made_up(word, lexicon):
            made.add(word)
            yield word


def _is_clearly_made_up(word: str, lexicon: Lexicon) -> bool:
    """An honest learner might tick a misspelling, or a real word with a prefix or an ending."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if lexicon.entry(word):
        return False
    ends = (part for cut in range(1, len(word)) for part in (word[:cut], word[cut:]))
    if any(len(part) >= max(5, len(word) - 3) and lexicon.rank(part) for part in ends):
        return False
    if any(lexicon.rank(word[:cut]) and lexicon.rank(word[cut:]) for cut in range(3, len(word) - 2)):
        return False
    if any(
        lexicon.is_sensitive(word[start:end]) for start in range(len(word)) for end in range(start + 3, len(word) + 1)
    ):
        return False
    return process.extractOne(word, _real_words(lexicon), scorer=OSA.distance, score_cutoff=1) is None


@cache
def _real_words(lexicon: Lexicon) -> list[str]:
    return lexicon.most_frequent(_LOOKALIKES)


@cache
def _following_letters(lexicon: Lexicon) -> dict[str, list[str]]:
    following = defaultdict(list)
    for word in filter(str.isalpha, _real_words(lexicon)[:_MODEL_WORDS]):
        padded = "^" * _CONTEXT + word + "$"
        for end in range(_CONTEXT, len(padded)):
            following[padded[end - _CONTEXT : end]].append(padded[end])
    return following
