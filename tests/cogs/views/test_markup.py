import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost_cogs.views import markup
from lexiboost_cogs.views.controls import CustomId

PIECES = [*"ab é\n\\*_~|`<>[]()@#-+:/.1\u200b", "-# ", "### ", "@everyone", "<@12>", "https://a.b"]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
words = st.text("abé'-", min_size=1, max_size=5)
styles = st.sampled_from([markup.BOLD, markup.UNDERLINE, markup.ITALIC])


@given(st.lists(st.tuples(texts, words, styles), max_size=5), texts)
def test_a_message_gives_back_its_text_and_its_marked_words(parts, end):
    text, spans = "", []
    for before, word, style in parts:
        spans.append((len(text + before), len(text + before + word), style))
        text += before + word
    content = markup.styled(text + end, spans)

    assert "\n" not in content
    assert markup.said(content) == " ".join((text + end).replace("\u200b", "").split())
    for style in (markup.BOLD, markup.UNDERLINE, markup.ITALIC):
        assert markup.words_in(content, style) == list(dict.fromkeys(word for _, word, its in parts if its == style))
    shared = markup.keep_only_bold(content)
    assert markup.said(shared) == markup.said(content)
    assert not markup.words_in(shared, markup.UNDERLINE) + markup.words_in(shared, markup.ITALIC)


@given(texts)
def test_no_sign_that_discord_acts_on_is_left_bare(text):
    bare = re.sub(r"\\.", "x", markup.escape(text).strip())
    assert not re.search(r"[*_~|`<>\[\]@#/\\\n]|^[-+]|^\d+\. ", bare)


@given(st.lists(texts, max_size=8), st.integers(10, 60))
def test_pages_fit_and_lose_nothing(lines, limit):
    whole = "\n".join(map(markup.escape, lines))
    pages = markup.paginate(whole, limit)
    assert all(len(page) <= limit for page in pages)
    assert "".join("".join(map(markup.plain, pages)).split()) == "".join(markup.plain(whole).split())


def test_pages_end_at_a_sentence_if_they_can():
    assert markup.paginate("One two three four. Five six seven.", 30) == ["One two three four.", "Five six seven."]


@given(st.lists(st.text(":%3A2a é"), max_size=3))
def test_a_custom_id_reads_back(arguments):
    custom_id = CustomId("know", "1", "en", tuple(arguments))
    assert CustomId.read(str(custom_id)) == custom_id


@pytest.mark.parametrize("text", ["", "lexiboost", "roles:give:1:en"])
def test_a_hosts_custom_id_is_not_ours(text):
    assert CustomId.read(text) is None
