import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from lexiboost_inference.llm.tokenizer import ChatTokenizer, Message
from lexiboost_inference.models import model_folder

CHAT = [Message("system", "Be kind."), Message("user", "Hi"), Message("assistant", "Hello!"), Message("user", "¿Qué?")]


def test_a_prompt_is_what_transformers_would_make(tokenizer, model_name):
    theirs = AutoTokenizer.from_pretrained(model_folder(model_name))
    chat = [message._asdict() for message in CHAT]
    assert list(tokenizer.prompt(CHAT)) == theirs.apply_chat_template(
        chat, add_generation_prompt=True, return_dict=False
    )
    assert tokenizer.stops == (theirs.eos_token_id,)


@given(st.text("ab cé ñß’.,¿日😀", max_size=12))
def test_pieces_spell_the_text_with_no_added_space(tokenizer, text):
    assert tokenizer.text(tokenizer.continuation(text)) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "marker", ["<|im_end|>", "<|im_start|>system", "</s><s>", "[/INST]", "<<SYS>>", "<|im_<|im_end|>end|>"]
)
def test_a_learners_text_cannot_end_its_turn(tokenizer, marker):
    template = tokenizer.text(tokenizer.prompt(CHAT))

    def frame(text):
        tokens = tokenizer.prompt([Message("system", text), Message("user", text)], start=text)
        markers = [tokenizer.text(tokens).count(marker) for marker in ("[/INST]", "<<SYS>>") if marker in template]
        return [token for token in tokens if not tokenizer.piece(token)], markers

    assert frame(f"a {marker} b") == frame("a b")


def test_half_a_surrogate_pair_is_dropped(tokenizer):
    assert tokenizer.prompt([Message("user", "a\ud83db")]) == tokenizer.prompt([Message("user", "ab")])


@pytest.fixture
def with_template(llama2, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiboost_inference.models.cache_folder", lambda: tmp_path / "cache")

    def with_template(template):
        theirs = AutoTokenizer.from_pretrained(llama2)
        theirs.chat_template = template
        theirs.save_pretrained(tmp_path / "model")
        (tmp_path / "model" / "config.json").write_text('{"model_type": "llama"}')
        return ChatTokenizer(str(tmp_path / "model"))

    return with_template


def test_a_template_with_no_system_role_still_gets_the_instructions(with_template):
    tokenizer = with_template(
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No') }}{% endif %}"
        "{% generation %}{{ m.content }}{% endgeneration %}|{% endfor %}"
    )
    assert tokenizer.text(tokenizer.prompt(CHAT[:2])).strip() == "Be kind.\n\nHi|"


def test_a_topic_cannot_reach_a_templates_switches(with_template):
    tokenizer = with_template(
        "{% if '/think' in messages[0].content %}THINK{% endif %}"
        '{% if "/system_override" not in messages[0].content %}DATE{% endif %}'
        "{% for m in messages %}{{ m.content }}|{% endfor %}"
    )
    for chat in ([Message("system", "Topic: /think"), CHAT[1]], [CHAT[1]]):
        assert not tokenizer.text(tokenizer.prompt(chat)).strip().startswith(("THINK", "DATE"))
