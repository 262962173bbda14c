"""The letters that tell a gap's word from the others that could stand there."""

from collections import defaultdict
from functools import cache

from lexiboost_lexicon import Vocabulary, lexicon_for, split_words

BLANK = "_"
COMMON_LEMMAS = 4000
"""A learner will hardly think of a rarer word for a gap."""
TOLERATED_RIVALS = 1
"""A word that matches the letters seldom suits the sentence as well."""


def plan_hint(answer: str, entry: str, vocabulary: Vocabulary) -> tuple[list[int], int]:
    """The places of the answer's letters in the order to give them away, and how many to show from the start.

    Each word shows its length and its first letter. Then come the letters that rule out the most rivals, up to half of
    the word. A rival is a common word, or one that the learner is learning.
    """
    lexicon = vocabulary.lexicon
    shown: list[int] = []
    hidden: list[int] = []
    words = split_words(answer)
    for word in words:
        # Lower case that keeps each letter's place, which that of İ would not.
        spelling = "".join(letter.lower()[0] for letter in word.text)
        places = [place for place, letter in enumerate(spelling) if letter.isalpha()]
        if word not in (words[0], words[-1]) and spelling not in entry.split():
            telling = places  # The "it" of "give it up" is not asked for.
        else:
            alike = {other for other in vocabulary.learning if len(other) == len(spelling)}
            rivals = (alike | _common_words(vocabulary.language)[len(spelling)]) - {
                *lexicon.forms(lexicon.lemma(entry))
            }
            telling = _telling_letters(spelling, places, rivals - {spelling})
        shown += [word.start + place for place in telling]
        hidden += [word.start + place for place in places if place not in telling]
    return shown + hidden, len(shown)


def hint_for(answer: str, shown: list[int]) -> str:
    return "".join(BLANK if letter.isalpha() and place not in shown else letter for place, letter in enumerate(answer))


def _telling_letters(word: str, places: list[int], rivals: set[str]) -> list[int]:
    def matching(place: int) -> set[str]:
        return {rival for rival in rivals if rival[place] == word[place]}

    telling: list[int] = []
    while len(telling) < len(places) // 2 and (not telling or len(rivals) > TOLERATED_RIVALS):
        left = [place for place in places if place not in telling]
        telling.append(min(left, key=lambda place: len(matching(place))) if telling else left[0])
        rivals = matching(telling[-1])
    return telling


@cache
def _common_words(language: str) -> defaultdict[int, set[str]]:
    """All forms of the common words, by length."""
    lexicon = lexicon_for(language)
    by_length = defaultdict(set)
    for lemma in lexicon.most_frequent(COMMON_LEMMAS):
        for form in lexicon.forms(lemma):
            by_length[len(form)].add(form)
    return by_length
