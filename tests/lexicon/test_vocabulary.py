import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_lexicon import Vocabulary, lexicon_for


def vocabulary(top=0, known="", learning="", unknown="", language="en"):
    return Vocabulary(
        language, top, *(frozenset(filter(None, words.split(","))) for words in (known, learning, unknown))
    )


@pytest.mark.parametrize("word", ["went", "Children", "don't", "dog’s", "doesn't", "dogs"])
def test_forms_of_a_known_word_are_known(word):
    assert vocabulary(known="go,child,do,dog").knows(word)
    assert not vocabulary(known="cat").knows(word)


def test_one_form_makes_its_lemma_known_and_no_lookalike():
    learner = vocabulary(known="went,found,saw")
    assert all(map(learner.knows, ["go", "going", "find", "seen"]))
    assert not any(map(learner.knows, ["founded", "sawing"]))


def test_a_level_is_the_first_lemmas_of_the_order():
    last, beyond = lexicon_for("en").ranked(500, 501)
    assert vocabulary(500).knows(last)
    assert not vocabulary(500).knows(beyond)


def test_an_unknown_form_leaves_the_other_forms_known():
    learner = vocabulary(500, unknown="went")
    assert (learner.knows("went"), learner.knows("go"), learner.knows("gone")) == (False, True, True)


def test_an_entry_for_a_lemma_overrides_the_level_in_all_its_forms():
    learner = vocabulary(500, known="gone", learning="child", unknown="go")
    assert list(map(learner.status, ["went", "gone", "children", "child's"])) == ["unknown", "known", *["learning"] * 2]


def test_with_words_overrides_entries_and_changes_no_original():
    learner = vocabulary(learning="harbour", unknown="go")
    assert all(map(learner.with_words(["Harbour", "go"]).knows, ["harbours", "went"]))
    assert not learner.knows("harbour")


def test_phrases_and_compounds():
    learner = vocabulary(500, learning="give up")
    assert learner.status("gave up") == "learning"
    assert learner.knows("gave")
    assert learner.knows("well-known")
    assert not learner.knows("well-groomed")


def test_it_can_be_a_key_and_travel_in_a_job():
    learner = vocabulary(300, known="harbour")
    assert {learner: 1}[pickle.loads(pickle.dumps(learner))]


def test_prefixes():
    learner = vocabulary(100, known="seek,zorblat")
    assert all(map(learner.may_become_known, ["Wen", "soug", "zorb", "didn", "didn'", "won'"]))
    assert not any(map(learner.may_become_known, ["zeb", "seekx", "harb"]))


@pytest.mark.parametrize("language", ["en", "es", "fr"])
@given(st.integers(0, 3000), st.lists(st.integers(1, 9000), min_size=1, max_size=4), st.randoms())
def test_no_prefix_of_a_known_word_is_ruled_out(language, top, ranks, chance):
    lexicon = lexicon_for(language)
    families = [lexicon.forms(lexicon.ranked(rank, rank)[0]) for rank in ranks]
    learner = Vocabulary(language, top, frozenset(chance.choice(forms) for forms in families[1:]))
    forms = [chance.choice(forms) for forms in families]
    words = [*forms, "-".join(forms[:2]), *(form + ending for form in forms for ending in lexicon.rules.endings)]
    for word in filter(learner.knows, [*words, *(short + forms[-1] for short in lexicon.rules.elisions)]):
        assert all(learner.may_become_known(word[:end]) for end in range(len(word) + 1)), word
