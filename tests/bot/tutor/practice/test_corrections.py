import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.corrections import Correction
from lexiboost_jobs.text import MAX_TEXT_LENGTH

TEXTS = st.text("ab é'.\n🙂", max_size=20)


@given(TEXTS, TEXTS)
def test_the_diff_holds_both_texts(text, corrected):
    pieces = Correction(text, corrected).pieces()
    assert "".join(piece for kind, piece in pieces if kind != "added") == text
    assert "".join(piece for kind, piece in pieces if kind != "removed") == corrected


def test_the_diff_is_in_whole_words_and_joins_neighbours():
    pieces = Correction("She don't likes it.", "She doesn't like it.").pieces()
    assert pieces == [("same", "She "), ("removed", "don't likes"), ("added", "doesn't like"), ("same", " it.")]


async def test_a_right_sentence_is_left_alone(text_worker, tutor, learner):
    assert not (await tutor.corrections.check(learner, "I like my new house.")).is_changed


@pytest.mark.parametrize("text", [" ", "a" * (MAX_TEXT_LENGTH + 1)], ids=len)
async def test_nothing_or_too_much_is_refused(alone, ana, text):
    with pytest.raises(TutorError):
        await alone.corrections.check(ana, text)
