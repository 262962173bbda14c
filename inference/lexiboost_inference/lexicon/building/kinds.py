"""Telling ordinary words from names, abbreviations and foreign words."""

from statistics import median

from lexiboost_inference.lexicon.building.sources import Dictionary, Frequencies, listed_here
from lexiboost_inference.lexicon.languages import LANGUAGES
from lexiboost_inference.lexicon.table import Kind

_NEIGHBOURS = ("de", "en", "es", "fr", "it", "nl", "pl", "sv")
_VOWELS = frozenset("aeiouyàáâãäåèéêëìíîïòóôõöùúûüœ")


class Kinds:
    """Frequency lists ignore case, but a name shows itself by being about as common in other languages."""

    def __init__(self, language: str, dictionary: Dictionary, frequency: Frequencies) -> None:
        self._rules = LANGUAGES[language]
        self._dictionary = dictionary
        self._frequency = frequency
        self._abroad = [Frequencies(other, "small") for other in _NEIGHBOURS if other != language]
        self._ordinary = set(listed_here("ordinary", language))

    def of(self, word: str) -> Kind:
        if word in self._ordinary:
            return Kind.WORD
        if len(word) == 1:
            return Kind.WORD if word in self._rules.one_letter_words else Kind.MARGINAL
        own = self._frequency(word)
        abroad = [frequency(word) for frequency in self._abroad] if own else [0]
        travels = median(abroad) > 0.12 * own
        if word in self._dictionary.capitalised and not self._rules.capitalises_nouns:
            return Kind.NAME if travels and own < 5e-4 else Kind.WORD_OR_NAME
        if _VOWELS.isdisjoint(word) or (own < 3e-4 and len(word) < 3 and travels):
            return Kind.MARGINAL
        return Kind.WORD
