"""Finding the words in a text."""

import unicodedata
from dataclasses import dataclass

import regex

SOFT_HYPHEN = "\u00ad"
_INVISIBLE = f"{SOFT_HYPHEN}\u200c\u200d\u2060\ufeff"
"""Typesetting leaves these inside words."""
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(rf"{_LETTERS}(?:(?:['’‘ʼ´\-‐‑]|[{_INVISIBLE}]+){_LETTERS})*")
# A quotation or the words after a colon may open with a capital, as a sentence does.
_OPENING = regex.compile(r"[.!?…:\n¿¡“„«\p{Extended_Pictographic}]|[\"‘'(]$")
_TITLES = frozenset({"Dr", "Dra", "M", "Mme", "Mr", "Mrs", "Ms", "Prof", "Sr", "Sra", "Srta", "St"})
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ´`", "'") | dict.fromkeys("‐‑", "-") | dict.fromkeys(f"\u200b{_INVISIBLE}", "")
)


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    text: str
    opens_sentence: bool = False


def split_words(text: str) -> list[Word]:
    """Words and numbers as written. An apostrophe or a hyphen between letters stays inside its word."""
    words: list[Word] = []
    for match in _WORD.finditer(text):
        opens = not words or _opens_sentence(words[-1].text, text[words[-1].end : match.start()])
        words.append(Word(match.start(), match.end(), match[0], opens))
    return words


def normalise(word: str) -> str:
    """The spelling under which a word or a phrase is stored and compared."""
    if not word.isascii() or "`" in word:
        # NFKC takes ligatures apart, and makes plain letters of wide and ornamental ones.
        plain = unicodedata.normalize("NFKC", word.translate(_PLAIN))
        return " ".join(unicodedata.normalize("NFC", plain.lower().translate(_PLAIN)).split())
    return " ".join(word.lower().split())


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def is_title(text: str) -> bool:
    return text in _TITLES


def _opens_sentence(previous: str, gap: str) -> bool:
    return gap != " " and not (is_title(previous) and gap == ". ") and _OPENING.search(gap) is not None
