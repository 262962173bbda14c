"""Whisper's tokens: the special ones, and the text of the others."""

import json
import string
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

FILES = ("config.json", "generation_config.json", "tokenizer.json")
WHISPER_CODES = {"fil": "tl", "jv": "jw", "nb": "no"}


class WhisperTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        config = json.loads((folder / "generation_config.json").read_text("utf-8"))
        special = {token.content: at for at, token in self._tokenizer.get_added_tokens_decoder().items()}
        self.end: int = special["<|endoftext|>"]
        """Every token above this one is special."""
        self.start: int = special["<|startoftranscript|>"]
        self._no_timestamps: int = special["<|notimestamps|>"]
        self.no_speech = self._no_timestamps - 1
        self.symbols: list[int] = config.get("suppress_tokens") or []
        """Brackets, notes and the like, with which Whisper would describe sounds."""
        self._transcribe: int | None = config.get("task_to_id", {}).get("transcribe")
        languages = config.get("lang_to_id") or {"en": self.start}
        self.languages: dict[str, int] = {name.strip("<|>"): token for name, token in languages.items()}
        self.normalise = lru_cache(maxsize=None)(self._normalise)

    def code_of(self, language: str) -> str | None:
        """Whisper's code for a language, if it knows it."""
        base = language.lower().replace("_", "-").partition("-")[0]
        code = WHISPER_CODES.get(base, base)
        return code if code in self.languages else None

    def prompt(self, code: str) -> list[int]:
        task = [self.languages[code], self._transcribe] if self._transcribe else []
        return [self.start, *task, self._no_timestamps]

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(tokens))
        return text

    def _normalise(self, token: int) -> str:
        """A token without its case and punctuation. One that is a part of a character stands for itself."""
        text = self.decode([token])
        return f"<{token}>" if "\ufffd" in text else text.lower().strip(string.punctuation.replace("'", ""))
