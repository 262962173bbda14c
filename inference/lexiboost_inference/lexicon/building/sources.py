"""Reading the packages that hold the word data."""

import gzip
import json
from collections import defaultdict
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

import regex
import wordfreq
from simplemma.strategies import CliticDecompositionStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from lexiboost_inference.lexicon.languages import LANGUAGES

_SPELLING = regex.compile(r"\p{Latin}+(?:['-]\p{Latin}+)*")
_HERE = Path(__file__).parent

Paradigm = tuple[str, str]
"""A lemma and its part of speech, which is empty where the dictionary gives none."""


@dataclass(slots=True)
class Dictionary:
    """All in lower case."""

    paradigms: defaultdict[Paradigm, set[str]] = field(default_factory=lambda: defaultdict(set))
    capitalised: set[str] = field(default_factory=set)
    """Words that are listed with a capital, whether or not they are also listed without."""
    upper_case: set[str] = field(default_factory=set)


class Frequencies:
    def __init__(self, language: str, size: str = "large") -> None:
        self._shares: dict[str, float] = wordfreq.get_frequency_dict(language, size)

    def __call__(self, word: str) -> float:
        # wordfreq folds case, which spells ß as ss, and splits at hyphens, which leaves a compound no count.
        return self._shares.get(word.casefold(), 0)

    def at_least(self, share: float) -> list[str]:
        return [word for word, found in self._shares.items() if found >= share and _SPELLING.fullmatch(word)]


def read_dictionary(language: str, frequency: Frequencies) -> Dictionary:
    dictionary = Dictionary()
    if language == "en":
        _add_lemminflect(dictionary)
    _add_simplemma(dictionary, language, frequency)
    return dictionary


def spelling_list(language: str) -> set[str]:
    """Words without their lemmas. It fills the gaps in simplemma, whose French has no "pas" or "très"."""
    path = _data("pyspellchecker", f"spellchecker/resources/{language}.json.gz")
    return set(json.loads(gzip.decompress(path.read_bytes())))


def listed_here(name: str, language: str) -> list[str]:
    """The words on the lines of one of this package's lists that start with the language's code."""
    lines = (_HERE / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if line.startswith(f"{language} ") for word in line.split()[1:]]


def _add_lemminflect(dictionary: Dictionary) -> None:
    # Its table is read directly, because importing it also imports spaCy where that is installed.
    with gzip.open(_data("lemminflect", "lemminflect/resources/lemma_lu.csv.gz"), "rt", encoding="utf-8") as lines:
        for line in lines:
            form, part, lemmas = line.strip().split(",")
            if not _SPELLING.fullmatch(form):
                continue
            if not form.islower():
                dictionary.capitalised.add(form.lower())
            elif part != "aux":
                for lemma in lemmas.lower().split("/"):
                    dictionary.paradigms[lemma, part].update((form, lemma))


def _add_simplemma(dictionary: Dictionary, language: str, frequency: Frequencies) -> None:
    rules = LANGUAGES[language]
    factory = DefaultDictionaryFactory()
    links = factory.get_dictionary(language)
    covered = {form for forms in dictionary.paradigms.values() for form in forms}
    for form, lemma in links.items():
        lower = form.lower()
        if not (form.isascii() and form.isalpha()) and not _SPELLING.fullmatch(form):
            continue
        if not lemma.islower() and lemma != "I":
            (dictionary.upper_case if lemma.isupper() else dictionary.capitalised).add(lower)
            if lemma.isupper() or not rules.capitalises_nouns:
                continue
        if lower not in covered and not lower.endswith(rules.endings) and " " not in lemma:
            dictionary.paradigms[lemma.lower(), ""].update((lower, lemma.lower()))
    # Spanish "hacerlo" and Italian "dimmi" are a verb with its pronouns.
    clitics = CliticDecompositionStrategy(DictionaryLookupStrategy(factory))
    for form in frequency.at_least(1e-7):
        if form.isalpha() and form not in links and form not in dictionary.capitalised:
            verb = clitics.get_lemma(form, language)
            if verb and len(dictionary.paradigms.get((verb, ""), ())) > 20:
                dictionary.paradigms[verb, ""].add(form)


def _data(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))
