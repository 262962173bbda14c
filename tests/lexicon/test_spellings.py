import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_lexicon import Vocabulary, lexicon_for, mark
from lexiboost_lexicon.languages import word_set

PAIRS = [
    pair.split("=")
    for pair in sorted(
        word_set("""
    colour=color favourite=favorite neighbourhood=neighborhood behaviours=behaviors grey=gray realise=realize
    organisation=organization analysed=analyzed theatre=theater centred=centered kilometres=kilometers
    travelling=traveling jewellery=jewelry defence=defense catalogue=catalog programme=program tyre=tire plough=plow
    pyjamas=pajamas aluminium=aluminum anaemia=anemia manoeuvre=maneuver skilful=skillful judgement=judgment
    sceptical=skeptical cosy=cozy mould=mold practised=practiced café=cafe
    """)
    )
]


def marked(text, vocabulary, target=""):
    return [(found.word, found.kind) for found in mark(text, vocabulary, target)]


@pytest.mark.parametrize("pair", PAIRS, ids="=".join)
def test_either_spelling_is_the_same_word(pair):
    english = lexicon_for("en")
    for one, other in (pair, pair[::-1]):
        assert Vocabulary("en", known=frozenset({one})).knows(other)
        assert Vocabulary("en", 16000, learning=frozenset({one})).status(other) == "learning"
        assert Vocabulary("en", 16000, unknown=frozenset({one})).status(other) == "unknown"
        assert marked(other, Vocabulary("en"), target=one) == [(other, "target")]
        assert english.rank(one) == english.rank(other)
        learner = Vocabulary("en", known=frozenset({one}))
        assert all(learner.may_become_known(other[:end]) for end in range(len(other)))


@pytest.mark.parametrize(
    "pair",
    ["four=for", "scoured=scored", "mourning=morning", "timbre=timber", "filled=filed", "prise=prize", "résumé=resume"],
)
def test_words_that_only_look_like_two_spellings(pair):
    one, other = pair.split("=")
    assert not Vocabulary("en", known=frozenset({other})).knows(one)


def test_forms_and_phrases_cross_the_spellings():
    learner = Vocabulary("en", 100, known=frozenset({"neighbors"}), learning=frozenset({"shopping center"}))
    assert marked("The neighbour's shopping centre", learner) == [("shopping centre", "learning")]
    assert marked("He apologised.", learner, target="apologize") == [("apologised", "target")]


def test_a_word_keeps_its_own_spelling_and_takes_one_rank():
    english = lexicon_for("en")
    assert [english.lemma(word) for word in ("harbours", "harbors")] == ["harbour", "harbor"]
    assert len({"colour", "color"} & set(english.most_frequent(16000))) == 1
    assert english.complete("colou", 1) == ["colour"]


@pytest.mark.parametrize(
    "word", ["résumé", "pâté", "rôle", "vice versa", "to and fro", "déjà vu", "ad hoc", "status quo", "laissez-faire"]
)
def test_borrowed_words_and_set_phrases_are_words(word):
    assert lexicon_for("en").is_word(word)


def test_a_stray_accent_or_half_a_phrase_is_no_word():
    assert not any(map(lexicon_for("en").is_word, ["dóg", "versa", "ladder versa"]))


@given(st.sampled_from(["government", "difficult", "office", "first", "fluffy", "shit", "sex"]), st.data())
def test_soft_hyphens_and_ligatures_change_no_word(word, data):
    english = lexicon_for("en")
    typeset = word.replace("ffi", "ﬃ").replace("ff", "ﬀ").replace("fi", "ﬁ").replace("fl", "ﬂ")
    cut = data.draw(st.integers(1, len(typeset) - 1))
    typeset = typeset[:cut] + data.draw(st.sampled_from("\u00ad\u2060\u200d")) + typeset[cut:]
    assert [english.normalise(found.text) for found in english.split(f"A {typeset}.")] == ["a", word]
    for check in (english.is_offensive, english.is_sensitive, english.rank):
        assert check(f"the {typeset}") == check(f"the {word}")


def test_tone_holds_in_either_spelling():
    english = lexicon_for("en")
    for word in english.most_frequent(30_000):
        assert len({english.is_sensitive(spelling) for spelling in english.spellings(word)}) == 1, word
    assert all(map(english.is_sensitive, ["paedophiles", "pedophiles", "pro\u00adﬆitute"]))


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("the govern-\nment", "the government"),
        ("every- \r\n  one", "everyone"),
        ("in-\nfor\u00ad\nmation", "information"),
        ("impor- tant", "important"),
        ("dif-\nﬁcult", "difﬁcult"),
        ("Zarn-\nlax", "Zarnlax"),
        ("well-\nknown", "well-known"),
        ("car- pet", "car- pet"),
        ("dog -\nhouse", "dog -\nhouse"),
    ],
)
def test_words_broken_at_the_end_of_a_line(broken, whole):
    assert lexicon_for("en").dehyphenate(broken) == whole
