import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.edits import Correction
from lexiboost_jobs.text import MAX_TEXT_LENGTH, Edit

TEXTS = st.text("ab é'.\n🙂", max_size=20)


@st.composite
def corrections(draw):
    text = draw(TEXTS)
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    spans = [(start, draw(st.sampled_from([start, end]))) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    return Correction(text, tuple(Edit(start, end, draw(TEXTS)) for start, end in spans))


@given(corrections())
def test_the_diff_holds_both_texts(correction):
    pieces = correction.pieces()
    assert "".join(piece for kind, piece in pieces if kind != "added") == correction.text
    assert "".join(piece for kind, piece in pieces if kind != "removed") == correction.corrected


@given(corrections())
def test_sentences_and_passages_hold_the_whole_text_and_each_edit(correction):
    for parts in (list(correction.sentences()), list(correction.passages(5))):
        assert "".join(part.text for part in parts) == correction.text
        assert "".join(part.corrected for part in parts) == correction.corrected
        assert sum(len(part.fixes()) for part in parts) == len(correction.edits)


def test_the_diff_is_in_whole_words_and_joins_neighbours():
    pieces = Correction("She don't likes it.", (Edit(6, 6, "es"), Edit(14, 15, ""))).pieces()
    assert pieces == [("same", "She "), ("removed", "don't likes"), ("added", "doesn't like"), ("same", " it.")]


@pytest.mark.parametrize(
    ("text", "edits", "replacements"),
    [
        ("I have dog.", [Edit(7, 7, "a ")], [("have dog", "have a dog")]),
        ("I have dog.", [Edit(6, 6, " a")], [("have dog", "have a dog")]),
        ("Two dog bark.", [Edit(7, 7, "s")], [("dog", "dogs")]),
        ("I am agree", [Edit(2, 5, "")], [("I am agree", "I agree")]),
        ("Oh, listen, Sam", [Edit(10, 10, " up")], [("listen", "listen up")]),
        ("I have dogg.", [Edit(7, 7, "a "), Edit(10, 11, "")], [("have", "have a"), ("dogg", "dog")]),
    ],
)
def test_a_fix_is_in_whole_words_and_its_context_holds_no_other_mistake(text, edits, replacements):
    assert [fix.replacement for fix in Correction(text, tuple(edits)).fixes(2)] == replacements


def test_a_doubtful_word_is_spared_and_gets_no_new_neighbour():
    correction = Correction("He go with dog", (Edit(3, 5, "goes"), Edit(11, 11, "a ")))
    assert correction.sparing([(11, 14)]).corrected == "He goes with dog"
    assert correction.sparing([(3, 5)]).corrected == "He go with a dog"


async def test_a_right_sentence_is_left_alone(text_worker, tutor, learner):
    assert not (await tutor.corrections.check(learner, "I like my new house.")).is_changed


@pytest.mark.parametrize("text", [" ", "a" * (MAX_TEXT_LENGTH + 1)], ids=len)
async def test_nothing_or_too_much_is_refused(alone, ana, text):
    with pytest.raises(TutorError):
        await alone.corrections.check(ana, text)
