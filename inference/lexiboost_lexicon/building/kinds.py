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
_RAREST_LOADED_ABROAD = 1e-7
"""Rarer words of the other languages decide nothing, and would only take memory."""
_COMMON_ABROAD = 3e-6
"""A word must be this frequent in another language for a learner to be likely to write it in that one."""
_TIMES_COMMONER_ABROAD = 15
"""Languages share many words at similar frequencies, so only a large gap shows where one belongs."""
_COMMON_HERE = 3e-5
"""A word this frequent belongs to the language, whatever it means elsewhere."""
_FORMS_AT_HOME = 0.15
"""A word whose other forms reach this share of it is inflected here, which a quoted foreign word is not."""
_RAREST_FORMS_AT_HOME = 3e-7
"""Below this, the count of a word's other forms may be made of slips."""
_TRAVELLING_SHARE = 0.18
"""A word that keeps this share of its frequency in most other languages is not translated, as a name is not."""
_MOST_INFLECTED_NAME = 0.13
"""A word whose other forms exceed this share of it is an ordinary one, since names seldom have a plural."""
_MOST_INFLECTED_LOCAL_NAME = 0.08
"""Stricter, for a capitalised word that other languages do not use."""
_HARDLY_INFLECTED = 0.005
"""Stricter still, for a word that the dictionary also lists as an ordinary one."""
_OWNING_SHARE = 0.012
"""A word whose possessive reaches this share of it often stands for a person."""
_CLEARLY_OWNING_SHARE = 0.03
"""Enough on its own, where the other languages give no sign."""
_MOST_PLURAL_NAME = 0.1
"""In English, a word whose plural reaches this share of it is a noun such as "king", and no name."""
_LEAST_SHARE_IN_ENGLISH = 0.03
"""English says nothing about a word that it hardly uses."""
_TIMES_COMMONER_IN_ENGLISH = 8
"""Other languages' dictionaries list English words that their texts only quote."""
_COMMON_TWO_LETTERS = 3e-4
"""Real words of two letters are mostly those of the grammar, and so very frequent. The rest are abbreviations."""


class Kinds:
    """Frequency lists ignore case, so "mike" is ranked by all the Mikes. Names show in three other ways.

    They are about as common in other languages, they are seldom inflected, and in English they often own things.
    """

    def __init__(self, language: str, dictionary: Dictionary, frequency: Frequencies) -> None:
        self._language = language
        self._rules = LANGUAGES[language]
        self._dictionary = dictionary
        self._frequency = frequency
        abroad = {other: Frequencies(other, rarest=_RAREST_LOADED_ABROAD) for other in _NEIGHBOURS if other != language}
        self._abroad = list(abroad.values())
        self._common_abroad: dict[str, float] = {}
        for other in self._abroad:
            for word in other.at_least(_COMMON_ABROAD):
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
        travels = median(frequency(lemma) for frequency in self._abroad) > _TRAVELLING_SHARE * own
        if self._is_name(lemma, inflected, travels):
            return Kind.NAME
        return Kind.MARGINAL if self._is_marginal(lemma, inflected, travels) else Kind.WORD

    def is_commoner_abroad(self, word: str, kind: Kind, relatives: Sequence[str]) -> bool:
        """Dictionaries of English list "casa" and "pero", but whoever writes them is seldom writing English.

        "pour" is commoner in French too, but "poured" shows that it is at home here.
        """
        own = self._frequency(word)
        if word not in self._common_abroad or self._common_abroad[word] < _TIMES_COMMONER_ABROAD * own:
            return False
        inflected = sum(self._frequency(form) for form in relatives if form != word)
        at_home = inflected > max(_FORMS_AT_HOME * own, _RAREST_FORMS_AT_HOME)
        return kind >= Kind.NAME or (own < _COMMON_HERE and not at_home)

    def _is_name(self, word: str, inflected: float, travels: bool) -> bool:
        if inflected > _MOST_INFLECTED_NAME:
            return False
        in_english = self._english(word)
        owns = self._english(f"{word}'s") / in_english if in_english else 0
        capitalised = word in self._dictionary.capitalised
        if self._language == "en":
            if capitalised and word not in self._dictionary.with_part_of_speech:
                return travels or inflected < _MOST_INFLECTED_LOCAL_NAME
            only_owns = capitalised and owns > _CLEARLY_OWNING_SHARE and inflected < _HARDLY_INFLECTED
            return (travels and owns > _OWNING_SHARE) or only_owns
        if not (capitalised or word in self._dictionary.without_lemma):
            return False
        name_in_english = owns > _OWNING_SHARE and self._english(f"{word}s") < _MOST_PLURAL_NAME * in_english
        return name_in_english and in_english > _LEAST_SHARE_IN_ENGLISH * self._frequency(word)

    def _is_marginal(self, word: str, inflected: float, travels: bool) -> bool:
        if _VOWELS.isdisjoint(word):
            return True
        own, well_spelt = self._frequency(word), word in self._dictionary.well_spelt
        only_spelt = word in self._dictionary.without_lemma
        if self._language == "en" and only_spelt:
            return True
        if self._language != "en" and self._english(word) > _TIMES_COMMONER_IN_ENGLISH * own and not well_spelt:
            return True
        if len(word) == 2:
            return own < _COMMON_TWO_LETTERS and (travels or self._language == "en") and inflected < 1
        return len(word) == 3 and travels and inflected < _MOST_INFLECTED_NAME and (not well_spelt or only_spelt)
