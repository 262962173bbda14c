import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.correction import without_calques


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Despite of the risks, we discussed about it.", "Despite the risks, we discussed it."),
        ("Open the light please", "Turn on the light please"),
        ("we made a lot of photos", "we took a lot of photos"),
    ],
)
def test_a_calque_is_mended_with_its_capital_and_its_form(written, mended):
    assert without_calques(written) == mended


@pytest.mark.parametrize("text", ["We made a photo album.", "I have 20 years of experience.", "I dıscuss about it"])
def test_words_that_only_look_like_one_are_kept(text):
    assert without_calques(text) == text


@given(st.lists(st.sampled_from(["MAKE", "a", "photo", "İ", "ſtrong", "rain", "open", "the", "light", "\n", "é"])))
def test_mending_twice_changes_no_more(words):
    once = without_calques(" ".join(words))
    assert without_calques(once) == once
