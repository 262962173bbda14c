"""Ranking the lemmas, and writing the table."""

import math
from collections import defaultdict
from pathlib import Path

from lexiboost_inference.lexicon.building.kinds import Kinds
from lexiboost_inference.lexicon.building.readings import find_readings
from lexiboost_inference.lexicon.building.sources import Frequencies, listed_here, read_dictionary, spelling_list
from lexiboost_inference.lexicon.table import Entry, Family, Kind, write_table


def build_table(language: str, path: Path) -> None:
    frequency = Frequencies(language)
    dictionary = read_dictionary(language, frequency)
    false_links = {(form, lemma) for form, lemma in (link.split(">") for link in listed_here("false_links", language))}
    readings = find_readings(dictionary.paradigms, frequency, false_links)
    rude = set(listed_here("offensive", language))
    for word in (*rude, *listed_here("ordinary", language)):
        readings.setdefault(word, (word,))
    for word in spelling_list(language) - dictionary.capitalised:
        if word.isalpha() and frequency(word):
            readings.setdefault(word, (word,))
    classify = Kinds(language, dictionary, frequency)
    kinds = {word: classify.of(word) for word, lemmas in readings.items() if lemmas[0] == word}
    for words, kind in ((dictionary.capitalised, Kind.NAME), (dictionary.upper_case, Kind.MARGINAL)):
        for word in words - readings.keys():
            readings[word], kinds[word] = (word,), kind

    forms, shared = defaultdict(list), defaultdict(list)
    for word in sorted(sorted(readings), key=frequency, reverse=True):
        forms[readings[word][0]].append(word)
        for lemma in readings[word][1:]:
            shared[lemma].append(word)
    totals = {lemma: sum(map(frequency, words)) for lemma, words in forms.items()}
    fit = (lemma for lemma, total in totals.items() if total and kinds[lemma] < Kind.NAME and lemma not in rude)
    ranks = {lemma: rank for rank, lemma in enumerate(sorted(fit, key=totals.__getitem__, reverse=True), 1)}

    def entry(word: str) -> Entry:
        lemmas = readings[word]
        rank = min((ranks[lemma] for lemma in lemmas if lemma in ranks), default=None)
        zipf = math.log10(share) + 9 if (share := frequency(word)) else 0
        kind = kinds[lemmas[0]]
        if kind == Kind.WORD and word in dictionary.capitalised and language != "de":
            kind = Kind.WORD_OR_NAME
        return Entry(word, lemmas, rank, zipf, kind, word in rude or lemmas[0] in rude)

    families = (Family(lemma, ranks.get(lemma), tuple(forms[lemma]), tuple(shared[lemma])) for lemma in sorted(forms))
    write_table(path, map(entry, sorted(readings)), families)
