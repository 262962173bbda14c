"""Ranking the lemmas, and writing the table."""

import math
from collections import defaultdict
from pathlib import Path

from lexiboost_lexicon.building.kinds import Kinds
from lexiboost_lexicon.building.readings import find_readings
from lexiboost_lexicon.building.sources import Frequencies, listed_here, read_dictionary
from lexiboost_lexicon.languages import LANGUAGES
from lexiboost_lexicon.table import Entry, Family, Kind, Tone, write_table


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

    rules = LANGUAGES[language]
    totals = {}
    for lemma, its_forms in forms.items():
        if kinds[lemma] == Kind.WORD and tones.get(lemma) != Tone.OFFENSIVE and lemma not in rules.contractions:
            totals[lemma] = sum(map(frequency, its_forms))
        elif kinds[lemma] == Kind.NAME and lemma in dictionary.with_part_of_speech and lemma not in tones:
            # "baker" is counted with all the Bakers, so "bakers" alone says how common the word is.
            totals[lemma] = sum(frequency(form) for form in its_forms if form != lemma) * 2
    for short, word in rules.elisions.items():
        if word in readings and readings[word][0] in totals:
            totals[readings[word][0]] += frequency.elided(short)
    ordered = sorted(filter(totals.__getitem__, totals), key=totals.__getitem__, reverse=True)
    ranks = {lemma: rank for rank, lemma in enumerate(ordered, 1)}

    def entry(word: str) -> Entry:
        lemmas = readings[word]
        tone = tones.get(word) or tones.get(lemmas[0], Tone.PLAIN)
        rank = min((ranks[lemma] for lemma in lemmas if lemma in ranks), default=None)
        zipf = math.log10(share) + 9 if (share := frequency(word)) else 0
        kind = kinds[lemmas[0]]
        if kind == Kind.NAME and word != lemmas[0] and word in dictionary.with_part_of_speech:
            kind = Kind.WORD_OR_NAME
        elif kind == Kind.WORD and word in dictionary.capitalised:
            if not rules.capitalises_nouns:
                kind = Kind.WORD_OR_NAME
            elif lemmas[0] not in dictionary.lower_case:
                kind = Kind.CAPITALISED_NOUN
        return Entry(word, lemmas, rank, zipf, kind, tone, classify.is_commoner_abroad(word, kind, forms[lemmas[0]]))

    families = (Family(lemma, ranks.get(lemma), tuple(forms[lemma]), tuple(shared[lemma])) for lemma in sorted(forms))
    write_table(path, map(entry, words), families)
