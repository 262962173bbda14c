import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.llm.prose import MESSAGE_PART

WHOLE = [
    "Yes.",
    ' The past of "go" is "went".',
    'Say: "I am here. Come in!"',
    "\n2. Add the milk.",
    "- a cat\n",
    "Here are three:\n\n",
    "It is $3.50, please.",
    "Ask Dr. Li at 5 p.m. today!",
    "¿Qué tal (de verdad)?",
]


@pytest.mark.parametrize("text", WHOLE)
def test_a_part_is_allowed_all_the_way_and_ends_only_at_its_end(text):
    beginnings = [MESSAGE_PART.text(text.encode()[:end]) for end in range(len(text.encode()) + 1)]
    assert None not in beginnings
    assert MESSAGE_PART.is_finished(beginnings[-1])
    assert {part.strip() for part in beginnings if MESSAGE_PART.is_finished(part)} == {text.strip()}


@given(
    st.text('ab A1.:/ \n"', max_size=6), st.sampled_from(["*", "_", "`", "@", "<", "#", "[", "|", "://", "a.com", "😀"])
)
def test_no_part_holds_markup_a_link_or_a_mention(start, unwanted):
    assert MESSAGE_PART.text(f"{start}{unwanted}".encode()) is None
