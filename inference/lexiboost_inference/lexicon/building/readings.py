"""Which lemmas each word belongs to.

Dictionaries list every possible link, and some would make a rare word known: "evening" is a form of "to even", and
"canned" of "can". Frequencies tell them apart, because the forms of one lemma are about as common as each other.
"""

from collections import defaultdict
from collections.abc import Mapping, Set

from lexiboost_inference.lexicon.building.sources import Frequencies, Paradigm

_LIKELIEST = 0.3
"""The share of a word's frequency that a lemma must account for to be its likeliest reading."""
_POSSIBLE = 0.08
"""The share that it must account for to be a reading at all."""
_RARE_AS_A_VERB = 0.01
_NOUN_IN_ITS_OWN_RIGHT = 0.2


def find_readings(
    paradigms: Mapping[Paradigm, Set[str]], frequency: Frequencies, false_links: Set[tuple[str, str]]
) -> dict[str, tuple[str, ...]]:
    """The lemmas of each word, the likeliest first. Every lemma is its own likeliest reading."""
    support = _support(paradigms, frequency, false_links)
    headwords = {lemma for lemma, _ in paradigms}
    readings = {}
    for word in {form for forms in paradigms.values() for form in forms}:
        links = support.get(word)
        if not links:
            readings[word] = (word,)
            continue
        ordered = sorted(links, key=lambda lemma: (-links[lemma], lemma)) if len(links) > 1 else list(links)
        best, own = links[ordered[0]], frequency(word)
        if word not in headwords:
            lemmas = [lemma for lemma in ordered if links[lemma] >= _POSSIBLE * best]
            # "united" is far more common than "unite", and must not lift it into a beginner's words.
            readings[word] = tuple(lemmas) if best >= _POSSIBLE * own or own < 1e-6 else (word, *lemmas)
            continue
        lemmas = [lemma for lemma in ordered if links[lemma] >= _POSSIBLE * own]
        plural = max((frequency(form) for form in paradigms.get((word, "noun"), ()) if form != word), default=0)
        stands_alone = best < _LIKELIEST * own or plural > _NOUN_IN_ITS_OWN_RIGHT * own
        readings[word] = (word, *lemmas) if stands_alone else tuple(lemmas)
    return _without_chains(readings)


def _support(
    paradigms: Mapping[Paradigm, Set[str]], frequency: Frequencies, false_links: Set[tuple[str, str]]
) -> dict[str, dict[str, float]]:
    """For each word and lemma, about how often the word would occur as a form of that lemma."""
    support: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (lemma, part), forms in paradigms.items():
        base = frequency(lemma)
        inflected = {form: frequency(form) for form in forms if form != lemma}
        if part == "verb":
            # The form in -s is often a noun's plural, so it says nothing about the verb.
            verbal = sum(share for form, share in inflected.items() if not form.endswith("s"))
            if verbal < _RARE_AS_A_VERB * base:
                continue
        first, second, *_ = *sorted(inflected.values(), reverse=True)[:2], 0, 0
        for form, share in inflected.items():
            if (form, lemma) in false_links:
                continue
            sibling = second if share == first else first
            if not part:
                expected = max(base, sibling)
            else:
                expected = min(base, 5 * sibling) if part != "noun" and len(inflected) > 1 else base
            support[form][lemma] = max(expected, support[form].get(lemma, 0))
    return support


def _without_chains(readings: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Cuts the links to a headword that is mostly a form itself, or "find" would lead through "found" to "founded"."""
    lemmas = {word for word, found in readings.items() if found[0] == word}
    return {
        word: found if lemmas.issuperset(found) else tuple(lemma for lemma in found if lemma in lemmas) or (word,)
        for word, found in readings.items()
    }
