"""Telling ordinary words from names, abbreviations and foreign words."""

from collections.abc import Sequence
from statistics import median

from lexiboost_lexicon.building.sources import Dictionary, Frequencies, listed_here
from lexiboost_lexicon.languages import LANGUAGES
from lexiboost_lexicon.table import Kind

_NEIGHBOURS = ("de", "en", "es", "fr", "it", "nl")
_VOWELS = frozenset("aeiouyàáâãäåèéêëìíîïòóôõöùúûüœ")
_TOO_COMMON_FOR_A_NAME = 1e-3
"""A share of running text. Only the words of a language's grammar are more frequent."""


class Kinds:
    """Frequency lists ignore case, so "mike" is ranked by all the Mikes. Names show in three other ways.

    They are about as common in other languages, they are seldom inflected, and in English they often own things.
    """

    def __init__(self, language: str, dictionary: Dictionary, frequency: Frequencies) -> None:
        self._language = language
        self._rules = LANGUAGES[language]
        self._dictionary = dictionary
        self._frequency = frequency
        abroad = {other: Frequencies(other, rarest=1e-7) for other in _NEIGHBOURS if other != language}
        self._abroad = list(abroad.values())
        self._common_abroad: dict[str, float] = {}
        for other in self._abroad:
            for word in other.at_least(3e-6):
                self._common_abroad[word] = max(other(word), self._common_abroad.get(word, 0))
        self._english = abroad.get("en", frequency)
        self._listed = dict.fromkeys(listed_here("ordinary", language), Kind.WORD)
        self._listed |= dict.fromkeys(listed_here("marginal", language), Kind.MARGINAL)
        self._listed |= dict.fromkeys(listed_here("names", language), Kind.NAME)

    def of(self, lemma: str, forms: Sequence[str]) -> Kind:
        if lemma in self._listed:
            return self._listed[lemma]
        if len(lemma) == 1:
            return Kind.WORD if lemma in self._rules.one_letter_words else Kind.MARGINAL
        own = self._frequency(lemma)
        if not 0 < own < _TOO_COMMON_FOR_A_NAME:
            return Kind.WORD
        inflected = sum(self._frequency(form) for form in forms if form != lemma) / own
        travels = median(frequency(lemma) for frequency in self._abroad) > 0.18 * own
        if self._is_name(lemma, inflected, travels):
            return Kind.NAME
        return Kind.MARGINAL if self._is_marginal(lemma, inflected, travels) else Kind.WORD

    def is_commoner_abroad(self, word: str, kind: Kind, relatives: Sequence[str]) -> bool:
        """Dictionaries of English list "casa" and "pero", but whoever writes them is seldom writing English.

        "pour" is commoner in French too, but "poured" shows that it is at home here.
        """
        if word not in self._common_abroad or self._common_abroad[word] < 15 * (own := self._frequency(word)):
            return False
        at_home = sum(self._frequency(form) for form in relatives if form != word) > max(0.15 * own, 3e-7)
        return kind >= Kind.NAME or (own < 3e-5 and not at_home)

    def _is_name(self, word: str, inflected: float, travels: bool) -> bool:
        if inflected > 0.13:
            return False
        in_english = self._english(word)
        owns = self._english(f"{word}'s") / in_english if in_english else 0
        capitalised = word in self._dictionary.capitalised
        if self._language == "en":
            if capitalised and word not in self._dictionary.with_part_of_speech:
                return travels or inflected < 0.08
            return (travels and owns > 0.012) or (capitalised and owns > 0.03 and inflected < 0.005)
        if not (capitalised or word in self._dictionary.without_lemma):
            return False
        name_in_english = owns > 0.012 and self._english(f"{word}s") < 0.1 * in_english
        return name_in_english and in_english > 0.03 * self._frequency(word)

    def _is_marginal(self, word: str, inflected: float, travels: bool) -> bool:
        if _VOWELS.isdisjoint(word):
            return True
        own, well_spelt = self._frequency(word), word in self._dictionary.well_spelt
        only_spelt = word in self._dictionary.without_lemma
        if self._language == "en" and only_spelt:
            return True
        if self._language != "en" and self._english(word) > 8 * own and not well_spelt:
            return True
        if len(word) == 2:
            return own < 3e-4 and (travels or self._language == "en") and inflected < 1
        return len(word) == 3 and travels and inflected < 0.13 and (not well_spelt or only_spelt)
