import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_lexicon import Vocabulary, mark

WORDS = {
    "en": "the went children don't friend's Tom 12 café naïve ladder weeknight car care careful well-known I".split(),  # noqa: SIM905
    "es": "el niño está también pingüino árbol canción había María más ñandú acción".split(),  # noqa: SIM905
    "fr": "l'homme été très garçon où forêt qu'il aujourd'hui cœur dit-il Paris écureuil".split(),  # noqa: SIM905
}


def texts(language):
    words = st.lists(
        st.tuples(st.sampled_from(WORDS[language]), st.sampled_from([" ", " ", ", "])), min_size=1, max_size=6
    )
    return st.tuples(st.just(language), words.map(lambda pairs: "".join(map("".join, pairs)).rstrip(", ") + "."))


@given(st.sampled_from(list(WORDS)).flatmap(texts), st.sampled_from([0, 100, 500, 3000]))
def test_the_search_and_the_checker_agree_token_by_token(tokenizer, language_and_text, top):
    language, text = language_and_text
    vocabulary = Vocabulary(language, top, known=frozenset({"café", "pingüino", "écureuil"}))
    marked = tuple(found.word for found in mark(text, vocabulary) if found.kind == "unknown")
    boost, tokens = WordBoost(vocabulary, 5), tokenizer.continuation(f" {text}")
    for end in range(1, len(tokens)):
        # The search never gives up on a word that the checker will pass.
        assert len(boost.tally(tokenizer.text(tokens[:end]).lstrip(), finished=False).unknown) <= len(marked)
    assert boost.tally(tokenizer.text(tokens).lstrip()).unknown == marked


def test_a_word_costs_by_its_level():
    vocabulary = Vocabulary("en", 500, learning=frozenset({"garden", "river"}))
    boost = WordBoost(vocabulary, 5, draw=1, practise=["river"])
    due, learning, known, near, rare = (
        boost.tally(f"A {word}.").cost for word in ["river", "garden", "house", "kitchen", "isthmus"]
    )
    assert due < learning < known == 0 < near < rare


def test_a_word_counts_as_soon_as_it_cannot_become_known():
    boost = WordBoost(Vocabulary("en", known=frozenset({"a", "week", "night"})), 5)
    assert [boost.tally(text, finished=False).unknown for text in ["A wee", "A week", "A weekni"]] == [
        (),
        (),
        ("weekni",),
    ]


def test_the_start_of_a_phrase_is_not_unknown():
    boost = WordBoost(Vocabulary("en", known=frozenset({"i", "it"})), 5, "give up")
    assert boost.tally("I gave it u", finished=False).unknown == ()
    assert boost.tally("I gave it up.").targets == 1
    assert boost.tally("I gave it.").unknown == ("gave",)


@pytest.mark.parametrize("cheat", ["A Zorblat.", "A house-time."])
def test_what_slips_past_the_checker_still_costs(cheat):
    assert WordBoost(Vocabulary("en", 500), 5).tally(cheat).cost >= 5


def test_a_swear_word_is_ruled_out_even_if_known():
    assert WordBoost(Vocabulary("en", 500, known=frozenset({"shit"})), 5).tally("It is shit.").cost == math.inf


def test_saying_the_learners_words_back_costs_more_than_adding_to_them():
    cost = Repetition(Vocabulary("en").lexicon, echoed="me want banana").cost
    assert cost(("you", "want", "bananas"), True) > cost(("bananas", "are", "sweet"), True) == 0
