"""Prompts in the model's own chat template, and the exact bytes of each token."""

import json
import re
import shutil
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jinja2 import TemplateError

from lexiboost_inference.models import converted
from lexiboost_inference.text.engines.base import Tokens

BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")
# Markers such as [INST] and <<SYS>>, which some templates write as ordinary text.
TEMPLATE_MARKER = re.compile(r"<+[^<>\s]+>+|\[[^\[\]\s]+\]")


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


def settings_folder(model: str) -> Path:
    """The model's configuration and tokenizer, copied so that later starts need neither network nor weights."""

    def copy(source: Path, target: Path) -> None:
        for file in source.iterdir():
            if file.suffix in {".json", ".model", ".jinja", ".txt"}:
                shutil.copyfile(file, target / file.name)

    return converted(model, "settings", copy)


class ChatTokenizer:
    def __init__(self, model: str) -> None:
        from transformers import AutoTokenizer

        folder = settings_folder(model)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        if not self._tokenizer.chat_template:
            raise ValueError(f"{model} has no chat template. Choose a chat or instruct model.")
        self._backend = self._tokenizer.backend_tokenizer
        self.pieces = _pieces(self._backend)
        """The bytes that each token adds to a text. Special tokens add none."""
        added = {token.content: index for index, token in self._backend.get_added_tokens_decoder().items()}
        sample = self._render([Message("system", "a"), Message("user", "b"), Message("assistant", "END")], False)
        closers = [added[marker] for marker in TEMPLATE_MARKER.findall(sample.split("END")[-1]) if marker in added]
        self.stops: Tokens = tuple(sorted({self._tokenizer.eos_token_id, *closers} - {None}))
        """The tokens that end the model's turn."""
        markers = {text for text in [*added, *TEMPLATE_MARKER.findall(sample)] if len(text.strip()) > 1}
        self._markers = re.compile("|".join(map(re.escape, sorted(markers))) or "(?!)")

    def prompt(self, messages: Sequence[Message], start: str = "") -> Tokens:
        """The messages, then the model's turn opened with `start`."""
        plain = [Message(role, self._defuse(content)) for role, content in messages]
        text = self._render(plain, True)
        # A template such as Llama 2's leaves the space after its last marker to the model.
        gap = " " if start and not text[-1].isspace() else ""
        return tuple(self._backend.encode(text + gap + self._defuse(start), add_special_tokens=False).ids)

    def continuation(self, text: str) -> Tokens:
        """The tokens of `text` in the middle of a text, without the space that SentencePiece puts at the start."""
        anchor = self._backend.encode("\n", add_special_tokens=False).ids
        tokens = self._backend.encode("\n" + self._defuse(text), add_special_tokens=False).ids
        if tokens[: len(anchor)] == anchor:
            return tuple(tokens[len(anchor) :])
        # The line break merged with the text, as it does with a leading space in some byte-level tokenizers.
        return tuple(self._backend.encode(self._defuse(text), add_special_tokens=False).ids)

    def piece(self, token: int) -> bytes:
        # A model's output layer may be padded past its tokenizer.
        return self.pieces[token] if token < len(self.pieces) else b""

    def text(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self.piece, tokens)).decode(errors="ignore")

    def _defuse(self, text: str) -> str:
        """Break up whatever would read as a special token or a turn's marker."""
        text = unicodedata.normalize("NFC", text.encode(errors="ignore").decode())
        while self._markers.search(text):
            text = self._markers.sub(lambda marker: " ".join(marker[0]), text)
        return text

    def _render(self, messages: Sequence[Message], open_turn: bool) -> str:
        try:
            chat = [message._asdict() for message in messages]
            options = {"add_generation_prompt": open_turn, "enable_thinking": False}
            return str(self._tokenizer.apply_chat_template(chat, tokenize=False, **options))
        except TemplateError:
            if messages[0].role != "system":
                raise
            # The template has no system role.
            system, first, *rest = messages
            return self._render([Message("user", f"{system.content}\n\n{first.content}"), *rest], open_turn)


def _pieces(backend: Any) -> list[bytes]:
    from transformers.convert_slow_tokenizer import bytes_to_unicode

    byte_level = "ByteLevel" in json.dumps(json.loads(backend.to_str())["decoder"])
    byte_of = {character: byte for byte, character in bytes_to_unicode().items()}
    added = backend.get_added_tokens_decoder()
    vocabulary: dict[str, int] = backend.get_vocab()
    pieces = [b""] * (max(vocabulary.values()) + 1)
    for text, token in vocabulary.items():
        if token in added:
            continue
        if byte_level:
            pieces[token] = bytes(byte_of[character] for character in text)
        elif byte := BYTE_PIECE.fullmatch(text):
            pieces[token] = bytes.fromhex(byte[1])
        else:
            pieces[token] = text.replace("▁", " ").encode()
    return pieces
