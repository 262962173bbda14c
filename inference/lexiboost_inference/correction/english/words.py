"""What is known of an English word by itself: the lists that hold it, its forms and its parts of speech."""

import tomllib
from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import lemminflect

from lexiboost_lexicon import lexicon_for
from lexiboost_lexicon.dictionary import senses
from lexiboost_lexicon.languages import word_set

USUAL_SHARE = 0.85
"""A word counts as one part of speech when this share of its uses in WordNet's tagged texts are that."""
_CACHED_WORDS = 10_000
"""Learners use fewer."""
_WORDNET_NAMES = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))


@cache
def listed(*names: str) -> frozenset[str]:
    return word_set(" ".join(_tables()["lists"][name] for name in names))


@cache
def groups(name: str) -> list[list[str]]:
    return [group.split() for group in _tables()["groups"][name]]


def takes_preposition(word: str, preposition: str) -> bool:
    return not word_set(_tables()["prepositions"].get(preposition, "")).isdisjoint({word, *lemmas(word, "VERB")})


@lru_cache(_CACHED_WORDS)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    return dict(lemminflect.getAllLemmas(word)) if word else {}


def lemmas(word: str, part_of_speech: str) -> tuple[str, ...]:
    return _lemmas(word).get(part_of_speech, ())


@lru_cache(_CACHED_WORDS)
def tags(word: str) -> frozenset[str]:
    """The Penn Treebank tags that it can have, such as VBD for a past form and NNS for a plural."""
    found: set[str] = set()
    for part_of_speech in _lemmas(word):
        for lemma in lemmas(word, part_of_speech):
            forms = lemminflect.getAllInflections(lemma, part_of_speech)
            found |= {tag for tag, spellings in forms.items() if word in spellings}
            # The tables leave out a participle that is spelt as the past.
            if word in forms.get("VBD", ()) and ("VBN" not in forms or word.endswith(("ed", "rnt", "got"))):
                found.add("VBN")
    return frozenset(found)


@lru_cache(_CACHED_WORDS)
def usual_part(word: str) -> str | None:
    """NOUN, VERB, ADJ or ADV, if the word is seldom anything else."""
    possible = set(_lemmas(word))
    if len(possible) == 1:
        return possible.pop()
    uses: Counter[str] = Counter()
    for sense in senses(word, lexicon_for("en")) if word else ():
        if (part := _WORDNET_NAMES.get(sense.part_of_speech)) in possible:
            uses[part] += sense.uses
    return next((part for part, count in uses.items() if count > USUAL_SHARE * uses.total()), None)


def is_plural(word: str) -> bool:
    return word in listed("plural_subjects") or ("NNS" in tags(word) and word not in lemmas(word, "NOUN")[:1])


def shared_lemma(old: str, new: str, part_of_speech: str) -> str | None:
    """The word of which both are forms."""
    return next((lemma for lemma in lemmas(new, part_of_speech) if lemma in lemmas(old, part_of_speech)), None)


def misformed_lemma(old: str, new: str, part_of_speech: str, *endings: str) -> str | None:
    """The lemma of `new`, if `old` is a regular ending where none belongs: goed, childs, gooder."""
    if shared_lemma(old, new, part_of_speech):
        return None
    for lemma in lemmas(new, part_of_speech):
        stems = {lemma, new, lemma + lemma[-1], lemma.removesuffix("e"), lemma[:-1] + "i"}
        if old in {stem + ending for stem in stems for ending in endings}:
            return lemma
    return None


def are_one_verb(old: str, new: str) -> bool:
    return bool(shared_lemma(old, new, "VERB") or misformed_lemma(old, new, "VERB", "ed"))


def differ_in_number(old: str, new: str) -> bool:
    """Whether they are the singular and the plural of one noun."""
    return {old, new} == {"person", "people"} or (
        bool(shared_lemma(old, new, "NOUN")) and is_plural(old) != is_plural(new)
    )


def is_form_of(word: str, *verb_lists: str) -> bool:
    return not listed(*verb_lists).isdisjoint(lemmas(word, "VERB"))


def can_be_noun(word: str) -> bool:
    return bool(lemmas(word, "NOUN"))
