"""Ranking the lemmas, and writing the table."""

import math
from collections import defaultdict
from pathlib import Path

from lexiboost_inference.lexicon.building.kinds import Kinds
from lexiboost_inference.lexicon.building.readings import find_readings
from lexiboost_inference.lexicon.building.sources import Frequencies, listed_here, read_dictionary
from lexiboost_inference.lexicon.languages import LANGUAGES
from lexiboost_inference.lexicon.table import Entry, Family, Kind, Tone, write_table


def build_table(language: str, path: Path) -> None:
    frequency = Frequencies(language)
    dictionary = read_dictionary(language, frequency)
    readings = find_readings(dictionary.paradigms, frequency)
    kinds = dict.fromkeys(dictionary.upper_case - readings.keys(), Kind.MARGINAL)
    kinds |= dict.fromkeys(dictionary.capitalised - readings.keys(), Kind.NAME)
    readings |= {word: (word,) for word in kinds}

    words = sorted(readings)
    forms, shared = defaultdict(list), defaultdict(list)
    for word in sorted(words, key=frequency, reverse=True):
        forms[readings[word][0]].append(word)
        for lemma in readings[word][1:]:
            shared[lemma].append(word)
    classify = Kinds(language, dictionary, frequency)
    kinds |= {lemma: classify.of(lemma, forms[lemma]) for lemma in forms.keys() - kinds.keys()}
    tones = dict.fromkeys(listed_here("sensitive", language), Tone.SENSITIVE)
    tones |= dict.fromkeys(listed_here("offensive", language), Tone.OFFENSIVE)

    fit = (lemma for lemma in forms if kinds[lemma] == Kind.WORD and tones.get(lemma) != Tone.OFFENSIVE)
    totals = {lemma: total for lemma in fit if (total := sum(map(frequency, forms[lemma])))}
    ranks = {lemma: rank for rank, lemma in enumerate(sorted(totals, key=totals.__getitem__, reverse=True), 1)}
    capitalises_nouns = LANGUAGES[language].capitalises_nouns

    def entry(word: str) -> Entry:
        lemmas = readings[word]
        tone = tones.get(word) or tones.get(lemmas[0], Tone.PLAIN)
        rank = min((ranks[lemma] for lemma in lemmas if lemma in ranks), default=None)
        zipf = math.log10(share) + 9 if (share := frequency(word)) else 0
        kind = kinds[lemmas[0]]
        if kind == Kind.WORD and word in dictionary.capitalised:
            if not capitalises_nouns:
                kind = Kind.WORD_OR_NAME
            elif lemmas[0] not in dictionary.lower_case:
                kind = Kind.CAPITALISED_NOUN
        return Entry(word, lemmas, rank, zipf, kind, tone, classify.is_commoner_abroad(word))

    families = (Family(lemma, ranks.get(lemma), tuple(forms[lemma]), tuple(shared[lemma])) for lemma in sorted(forms))
    write_table(path, map(entry, words), families)
