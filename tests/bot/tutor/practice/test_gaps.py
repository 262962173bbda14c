import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.tutor.practice.answers import judge
from lexiboost.tutor.practice.hints import hint_for, plan_hint
from lexiboost_lexicon import Vocabulary, lexicon_for
from lexiboost_storage.reviews import StoredCard


def hint(answer, entry, learning=()):
    letters, shown = plan_hint(answer, entry, Vocabulary("en", 1000, learning=frozenset(learning)))
    return hint_for(answer, letters[:shown])


@given(st.integers(1, 16000))
def test_a_hint_shows_the_first_letter_and_at_most_half(rank):
    [word] = lexicon_for("en").ranked(rank, rank)
    shown = hint(word, word)
    assert all(seen in ("_", letter) for seen, letter in zip(shown, word, strict=True))
    assert 2 * shown.count("_") >= sum(map(str.isalpha, word))
    assert shown[0] == word[0] or len(word) == 1


def test_a_hint_shows_more_where_more_words_look_alike():
    assert hint("xylophone", "xylophone") == "x________"
    assert hint("xylophone", "xylophone", ["xenophobe", "xenophile"]).count("_") == 7
    assert hint("scared", "scare").count("_") < 5


def test_the_words_inside_a_split_phrase_are_shown():
    assert hint("gave it up", "give up").split()[1:] == ["it", "u_"]


@pytest.mark.parametrize(
    ("language", "entry", "answer", "verdicts"),
    [
        (
            "en",
            "borrow",
            "borrowed",
            {
                "right": ["BORROWED", " “borrowed.” ", "so: borrowed it", "ｂｏｒｒｏｗｅｄ"],
                "form": ["borrow", "Borrowing"],
                "typo": ["borowed", "borrowde"],
                "wrong": ["", "?", "lent", "burrowed", "borrowed lent", "\ud800", "x" * 100_000],
            },
        ),
        ("en", "go", "went", {"form": ["go", "gone"], "wrong": ["wemt", "want"]}),
        ("en", "give up", "gave it up", {"right": ["gave  it up"], "form": ["give up", "gave up"], "wrong": ["give"]}),
        ("en", "don't", "don’t", {"right": ["don't", "dont"]}),
        ("es", "canción", "canción", {"right": ["Cancio\u0301n"], "accents": ["cancion"], "form": ["canciones"]}),
    ],
)
def test_answers_are_judged_kindly(language, entry, answer, verdicts):
    card = StoredCard("", entry, f"So, {answer} it.", 4, 4 + len(answer), [], 0, 0)
    for verdict, answers in verdicts.items():
        assert [judge(typed, card, lexicon_for(language)) for typed in answers] == [verdict] * len(answers)
