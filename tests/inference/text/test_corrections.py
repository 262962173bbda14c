import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.tasks.correct import apply_edits, small_edits
from lexiboost_inference.tasks.pieces import LONGEST_PIECE_BYTES, pieces
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import CheckJob
from lexiboost_lexicon import lexicon_for


@pytest.mark.parametrize(
    ("written", "rewrite", "expected"),
    [
        ("she go home", "She goes home.", "she goes home"),
        ("I dont have car", "I don't have a car.", "I don't have a car"),
        ("We catched two mouses", "We caught two mice", "We caught two mice"),
        ("We drived and goed home", "We drove and walked home", "We drove and goed home"),
        ("Is cold today.", "It is cold today.", "It is cold today."),
        ("The life is hard.", "Life is hard.", "Life is hard."),
        ("She said Tom is here", "She said that Tom is here", "She said that Tom is here"),
        ("I like big houses.", "I enjoy large houses.", "I like big houses."),
        ("I like it too", "I like it", "I like it too"),
        ("I have 2 kids", "I have 3 kids", "I have 2 kids"),
        ("I do like it", "I do not like it", "I do like it"),
        ("I do not know", "I don't know", "I do not know"),
        ("Hello there", "", "Hello there"),
    ],
)
def test_only_grammar_and_spelling_change(written, rewrite, expected):
    assert apply_edits(written, small_edits(written, rewrite, lexicon_for("en"))) == expected


async def test_a_mistake_is_mended_and_the_rest_left_as_typed(ask):
    text = "I like it 😀\n\nShe go to school every days.  Do you?"
    assert (await ask(CheckJob(text, "en"))).text in {
        text.replace("days", "day"),
        text.replace("days", "day").replace("go", "goes"),
    }


@pytest.mark.parametrize("text", ["We live in a small town.", "😀 !!!"])
async def test_what_is_right_is_untouched(ask, text):
    assert (await ask(CheckJob(text, "en"))).text == text


@pytest.mark.parametrize("text", ["我去学校。" * 400, "鑫" * 2000, "Я пью чай. " * 300, "有3个，有 20 个。" * 99])
async def test_a_text_in_another_script_is_turned_away(ask, text):
    with pytest.raises(JobRefused, match="only check English"):
        await ask(CheckJob(text, "en"))


@pytest.mark.parametrize("filler", ["鑫" * 2000, "🦩" * 3000, "xq7" * 1300, "鑫 " * 1500])
async def test_what_is_no_sentence_is_passed_over_and_the_rest_is_checked(ask, filler):
    checked = (await ask(CheckJob(f"{filler} She go to school every days.", "en"))).text
    assert checked.startswith(filler)
    assert checked.endswith("every day.")


@given(st.lists(st.sampled_from(["a", "Go", " ", " ", ".", "\n", "é", "鑫", "🦩" * 30, "x" * 40, "3"]), max_size=300))
def test_the_pieces_to_check_are_short_parts_of_the_text_in_order(parts):
    text, end = "".join(parts), 0
    for start, piece in pieces(text):
        assert start >= end
        assert text.startswith(piece, start)
        assert 0 < len(piece.encode()) <= LONGEST_PIECE_BYTES
        end = start + len(piece)
