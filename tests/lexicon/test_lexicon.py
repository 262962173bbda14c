import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_lexicon import level_sizes, lexicon_for


@pytest.fixture(scope="module")
def english():
    return lexicon_for("en")


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        ("en", "went=go children=child Don’t=do dog's=dog won't=will saw=see better=good lying=lie apps=app"),
        ("es", "comió=comer mujeres=mujer dámelo=dar verlo=ver buena=bueno"),
        ("fr", "suis=être yeux=œil l'=le belle=beau très=très"),
        ("de", "Häuser=haus ging=gehen fragte=fragen isst=essen Straße=straße"),
    ],
)
def test_lemmas(language, pairs):
    expected = dict(pair.split("=") for pair in pairs.split())
    assert {word: lexicon_for(language).lemma(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("word", "unrelated"),
    [("evening", "even"), ("canned", "can"), ("founded", "find"), ("wound", "wind"), ("number", "numb")],
)
def test_false_links_are_cut(english, word, unrelated):
    assert unrelated not in english.lemmas(word)


def test_a_word_keeps_all_its_likely_readings(english):
    assert set(english.lemmas("leaves")) == {"leave", "leaf"}


def test_forms_of_words_and_phrases(english):
    assert {"go", "goes", "went", "gone", "going"} <= set(english.forms("go"))
    assert "gave up" in english.forms("give up")
    assert english.lemma("Gave  up") == "give up"


def test_the_ranking_holds_only_ordinary_lemmas(english):
    size = level_sizes("en")["C2"]
    top = english.ranked(1, size)
    assert len(set(top)) == size
    assert all(english.lemma(word) == word and not any(map(str.isdigit, word)) for word in top)
    assert not {"s", "t", "john", "david", "london", "bbc", "km", "fuck", "shit", "dont", "went"} & set(top)
    assert {"the", "a", "i", "be", "good", "house"} <= set(top[:300])
    assert 3000 < english.rank("baker") < english.rank("mike")
    assert english.rank("went") == english.rank("go") == top.index("go") + 1


@pytest.mark.parametrize("word", ["ladder", "sesquipedalian", "Monday", "give up", "don't", "well-known", "naïve"])
def test_words(english, word):
    assert english.is_word(word)


@pytest.mark.parametrize("text", ["recieve", "teh", "dont", "", "q", "42", "a <@1>", "dog!", "a a a a a a", "\ud800"])
def test_not_words(english, text):
    assert not english.is_word(text)


def test_offensive_words_in_any_form_and_no_innocent_ones(english):
    assert all(map(english.is_offensive, ["Fucking", "bitches", "you piece of shit", "shit-faced"]))
    assert not any(map(english.is_offensive, ["class", "cocktail", "assess", "Scunthorpe", "sex"]))
    assert english.is_sensitive("sex")
    assert lexicon_for("es").is_offensive("mierda")


@pytest.mark.parametrize(
    ("language", "slip", "meant"),
    [
        ("en", "recieve", "receive"),
        ("en", "becuase", "because"),
        ("en", "givve up", "give up"),
        ("es", "tambien", "también"),
    ],
)
def test_the_first_suggestion_is_what_was_meant(language, slip, meant):
    assert lexicon_for(language).suggest(slip)[0] == meant


def test_nothing_rude_is_suggested_or_completed(english):
    assert "fuck" not in english.suggest("fukc") + english.complete("fu", 500)
    assert english.suggest("qqqqzzzz") == []


def test_completions_come_in_order_of_rank(english):
    assert english.complete("AB", 2) == ["about", "able"]
    assert english.complete("%", 5) == []


def test_words_are_shown_with_their_usual_capital():
    assert list(map(lexicon_for("de").written, ["haus", "straße", "gehen"])) == ["Haus", "Straße", "gehen"]
    assert list(map(lexicon_for("en").written, ["monday", "i", "dog"])) == ["Monday", "I", "dog"]


@given(st.text(max_size=30))
def test_any_text_can_be_looked_up_and_normalises_once(text):
    english = lexicon_for("en")
    normal = english.normalise(text)
    assert english.normalise(normal) == normal == english.normalise(unicodedata.normalize("NFD", text))
    assert english.rank(text) == english.rank(normal)
    assert all(word.startswith(normal) for word in english.complete(text, 3))


def test_an_unknown_language_is_named():
    with pytest.raises(ValueError, match="'xx'"):
        lexicon_for("xx")


def test_a_look_up_loads_no_dictionary_or_model_library(english):
    script = "import sys; from lexiboost_lexicon import *; lexicon_for('en').rank('went'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "numpy", "wordfreq", "simplemma", "lemminflect"} & set(loaded)
