"""What it costs to say something again."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

from lexiboost_lexicon import Lexicon

Words = tuple[str, ...]

# The most frequent words of any language are its grammar, which must be free to repeat.
GRAMMAR_ZIPF = 6.2
# A content word that comes twice is sometimes needed, so it costs little.
SAME_WORD_COST = 1.5
# A pair of words that comes twice is the start of a loop.
SAME_PAIR_COST = 2.5
# Shorter runs of words are shared by any two sentences.
HEARD_RUN = 4
# For each such run from an earlier sentence, so a long quotation adds up.
HEARD_RUN_COST = 1.5
# Saying the learner's own words back is noticed sooner.
ECHO_RUN = 3
# For each such run.
ECHO_COST = 1.5
# A sentence that adds no word to what the learner said, however it turns it round: "You want a banana?"
PARROT_COST = 5.0
# For each recent sentence that began with the same two words: "That is nice. That is good."
OPENING_COST = 0.7
RECENT_OPENINGS = 6
# Sentences that share this much of their words are the same sentence.
TOO_ALIKE = 0.75


class Repetition:
    """Prices a sentence that repeats itself or one of the `earlier` sentences, or that parrots `echoed`."""

    def __init__(self, lexicon: Lexicon, earlier: Iterable[str] = (), echoed: str = "") -> None:
        self._lexicon = lexicon
        sentences = [words_of(text, lexicon) for text in earlier]
        self._earlier = [set(words) for words in sentences]
        self._heard = {run for words in sentences for run in runs(words, HEARD_RUN)}
        self._openings = Counter(words[:2] for words in sentences[-RECENT_OPENINGS:] if len(words) > 2)
        said = words_of(echoed, lexicon)
        self._echoes = set(runs(said, ECHO_RUN))
        self._echoed = set(content_lemmas(said, lexicon))
        self.cost = cache(self._cost)

    def _cost(self, words: Words, finished: bool) -> float:
        if finished and any(len(seen & set(words)) >= TOO_ALIKE * len(seen | set(words)) for seen in self._earlier):
            return math.inf
        content, pairs = content_lemmas(words, self._lexicon), runs(words, 2)
        return (
            SAME_WORD_COST * (len(content) - len(set(content)))
            + SAME_PAIR_COST * (len(pairs) - len(set(pairs)))
            + OPENING_COST * self._openings[words[:2]]
            + HEARD_RUN_COST * sum(run in self._heard for run in runs(words, HEARD_RUN))
            + PARROT_COST * (finished and len(words) >= ECHO_RUN and bool(content) and self._echoed.issuperset(content))
            + ECHO_COST * sum(run in self._echoes for run in runs(words, ECHO_RUN))
        )


def words_of(text: str, lexicon: Lexicon) -> Words:
    return tuple(lexicon.normalise(word.text) for word in lexicon.split(text))


def lemmas_of(text: str, lexicon: Lexicon) -> set[str]:
    return {lexicon.lemma(word.text) for word in lexicon.split(text)}


def content_lemmas(words: Iterable[str], lexicon: Lexicon) -> list[str]:
    return [lexicon.lemma(word) for word in words if lexicon.zipf(lexicon.lemma(word)) < GRAMMAR_ZIPF]


def runs(words: Words, length: int) -> list[Words]:
    return [words[start : start + length] for start in range(len(words) - length + 1)]
