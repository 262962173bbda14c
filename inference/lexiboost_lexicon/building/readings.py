"""Which lemmas each word belongs to.

Dictionaries list every possible link, and some would make a rare word known: "evening" is a form of "to even", and
"canned" of "can". Frequencies tell them apart, because the forms of one lemma are about as common as each other.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set

from lexiboost_lexicon.building.sources import Paradigm

Frequency = Callable[[str], float]

_LIKELIEST = 0.3
"""The share of a word's frequency that a lemma must account for to be its likeliest reading."""
_POSSIBLE = 0.08
"""The share that it must account for to be a reading at all."""
_RARE_AS_A_VERB = 0.01
"""A word whose verb forms are rarer than this share of it is hardly ever a verb, and gets no such forms."""
_INFLECTED_IN_ITS_OWN_RIGHT = 0.2
"""A word whose own forms reach this share of it is a lemma, even if it is also a form: building, buildings."""
_RAREST_ALONE = 1e-6
"""A rarer form stays with its lemma, because its count is too small to show that it has a life of its own."""
_MOST_TIMES_A_SIBLING = 5
"""A form of a verb or an adjective is expected to be at most this much commoner than the others."""


def find_readings(paradigms: Mapping[Paradigm, Set[str]], frequency: Frequency) -> dict[str, tuple[str, ...]]:
    """The lemmas of each word, the likeliest first. Every lemma is its own likeliest reading."""
    evidence = _Evidence(paradigms, frequency)
    return _without_chains({word: evidence.readings(word) for word in evidence.words})


class _Evidence:
    def __init__(self, paradigms: Mapping[Paradigm, Set[str]], frequency: Frequency) -> None:
        self._paradigms = paradigms
        self._frequency = frequency
        self._headwords = {lemma for lemma, _ in paradigms}
        self.words: dict[str, str] = {}
        self._ambiguous: set[str] = set()
        for (lemma, _), forms in paradigms.items():
            self._ambiguous.update(form for form in forms if self.words.setdefault(form, lemma) != lemma)
        # For each word and lemma, about how often the word would occur as a form of that lemma.
        self._support: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._clear_forms: defaultdict[str, float] = defaultdict(float)
        for (lemma, part), forms in paradigms.items():
            if len(forms) > 1:
                self._weigh(lemma, part, forms)

    def readings(self, word: str) -> tuple[str, ...]:
        links = self._support.get(word)
        if not links:
            return (word,)
        ordered = sorted(links, key=lambda lemma: (-links[lemma], lemma))
        best, own = links[ordered[0]], self._frequency(word)
        if word not in self._headwords:
            lemmas = [lemma for lemma in ordered if links[lemma] >= _POSSIBLE * min(best, own)]
            # "united" is far more common than "unite", and must not lift it into a beginner's words.
            stands_alone = best < _POSSIBLE * own and own > _RAREST_ALONE
        else:
            lemmas = [lemma for lemma in ordered if links[lemma] >= _POSSIBLE * own or self._rarer_verb(lemma, word)]
            stands_alone = best < _LIKELIEST * own or self._clear_forms[word] > _INFLECTED_IN_ITS_OWN_RIGHT * own
        return (word, *lemmas) if stands_alone else tuple(lemmas)

    def _weigh(self, lemma: str, part: str, forms: Set[str]) -> None:
        base = self._frequency(lemma)
        shares = {form: self._frequency(form) for form in forms if form != lemma}
        # The form in -s is often a noun's plural, so it says nothing about the verb.
        if part == "verb" and sum(shares[form] for form in shares if form[-1] != "s") < _RARE_AS_A_VERB * base:
            return
        clear = sum(share for form, share in shares.items() if form not in self._ambiguous)
        self._clear_forms[lemma] = max(clear, self._clear_forms[lemma])
        first, second, *_ = *sorted(shares.values(), reverse=True)[:2], 0, 0
        for form, share in shares.items():
            if part:
                sibling = second if share == first else first
                expected = base if part == "noun" or len(shares) == 1 else min(base, _MOST_TIMES_A_SIBLING * sibling)
            elif len(form) < len(lemma) and lemma in self._paradigms.get((form, ""), ()):
                # Each is listed as a form of the other: "Marken" is mostly the plural of "Marke", and no verb.
                expected = clear
            else:
                expected = max(base, clear)
            self._support[form][lemma] = max(expected, self._support[form].get(lemma, 0))

    def _rarer_verb(self, lemma: str, word: str) -> bool:
        """A weak link to a rarer verb is true and harmless: whoever knows "grind" knows "ground"."""
        return self._frequency(lemma) < self._frequency(word) and word in self._paradigms.get((lemma, "verb"), ())


def _without_chains(readings: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Cuts the links to a headword that is mostly a form itself, or "find" would lead through "found" to "founded"."""
    lemmas = {word for word, found in readings.items() if found[0] == word}
    return {
        word: found if lemmas.issuperset(found) else tuple(lemma for lemma in found if lemma in lemmas) or (word,)
        for word, found in readings.items()
    }
