"""A text as the words that grammar sees: "don't" is "do" and "not", and "u" is "you"."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib.resources import files

import regex

from lexiboost_lexicon import Lexicon, Word, split_words
from lexiboost_lexicon.languages import word_set


class WordClass(Enum):
    ARTICLE = "articles"
    PREPOSITION = "prepositions"
    PRONOUN = "pronouns"
    AUXILIARY = "auxiliaries"
    OTHER_GRAMMAR = "others"
    CONTENT = "content"


@dataclass(frozen=True, slots=True)
class Token:
    plain: str
    """Normalised and in full."""
    word: Word
    """The written word that it is, or is a part of."""
    part: int
    parts: int
    gap_before: str
    """What stands between its word and the one before, or the start of the text. The next is the same for the end."""
    gap_after: str
    word_class: WordClass
    lemmas: frozenset[str]
    readings: frozenset[str]
    """Tokens that share one differ only in style."""
    is_chat: bool
    is_filler: bool
    is_number: bool

    @property
    def has_digit(self) -> bool:
        return not self.is_chat and any(map(str.isdigit, self.plain))

    @property
    def is_last_part(self) -> bool:
        return self.part == self.parts - 1

    @property
    def follows_mark(self) -> bool:
        return not self.part and bool(self.gap_before.strip(" '’-"))

    @property
    def precedes_mark(self) -> bool:
        return self.is_last_part and bool(self.gap_after.strip(" '’-"))

    @property
    def opens_sentence(self) -> bool:
        return self.word.opens_sentence and not self.part

    @property
    def lacks_apostrophe(self) -> bool:
        return self.parts > 1 and (" " in self.word.text or self.word.text.lower() in _WITHOUT_APOSTROPHE)

    def matches(self, other: "Token") -> bool:
        is_same_number = self.has_digit != other.has_digit and self.is_number and other.is_number
        return is_same_number or not self.readings.isdisjoint(other.readings)


_NEGATED = "do does did is are was were have has had would could should must need"
_SUBJECTS = "i you he she it we they that there who what"
CONTRACTIONS: Mapping[tuple[str, str], str] = {
    **{(verb, "not"): f"{verb}n't" for verb in _NEGATED.split()},
    **{(host, "will"): f"{host}'ll" for host in word_set(_SUBJECTS)},
    **{(host, verb): f"{host}'d" for host in word_set(_SUBJECTS) for verb in ("had", "would")},
    **{(host, "have"): f"{host}'ve" for host in word_set("i you we they who would could should")},
    **{(host, "are"): f"{host}'re" for host in word_set("you we they who what")},
    **{
        (host, verb): f"{host}'s"
        for host in word_set("he she it that there here who what where how")
        for verb in ("has", "is")
    },
    ("i", "am"): "i'm",
    ("can", "not"): "can't",
    ("will", "not"): "won't",
    ("let", "us"): "let's",
}
# Of two readings, the later one above stays.
_IN_FULL = {short: full for full, short in CONTRACTIONS.items()} | {"cannot": ("can", "not")}
_WORDS_OF_THEIR_OWN = word_set("its were well ill hell shell id wed shed lets whore")
_WITHOUT_APOSTROPHE = {
    bare: full
    for short, full in _IN_FULL.items()
    if "'" in short and (bare := short.replace("'", "")) not in _WORDS_OF_THEIR_OWN
}
_OTHER_READING = {"is": "has", "would": "had"}
"""What else 's and 'd can stand for."""
_PRONOUN_I = regex.compile(r"(?<![\w-])[iI](?![\w-])")
_DRAWN_OUT = regex.compile(r"(\p{L})\1{2,}")


@dataclass(frozen=True, slots=True)
class _WordClasses:
    classes: Mapping[str, WordClass]
    chat: Mapping[str, str]
    variants: Mapping[str, str]
    numbers: str
    fillers: str


@cache
def _word_classes(language: str) -> _WordClasses:
    table = tomllib.loads((files(__package__) / "word_classes.toml").read_text(encoding="utf-8"))[language]
    classes = {word: each for each in WordClass for word in table.get(each.value, "").split()}
    return _WordClasses(classes, table["chat"], table.get("variants", {}), table["numbers"], table["fillers"])


def word_class(word: str, language: str) -> WordClass:
    return _word_classes(language).classes.get(word, WordClass.CONTENT)


def tokenise(text: str, lexicon: Lexicon) -> list[Token]:
    words = [piece for word in split_words(text) for piece in _without_elisions(word, lexicon)]
    if lexicon.language == "en":
        words = _with_whole_contractions(words, text)
    ends, starts = [0, *(word.end for word in words)], [*(word.start for word in words), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    return [token for place, word in enumerate(words) for token in _tokens(word, gaps[place], gaps[place + 1], lexicon)]


def _without_elisions(word: Word, lexicon: Lexicon) -> list[Word]:
    if not lexicon.rules.elisions or "'" not in lexicon.normalise(word.text):
        return [word]
    return [
        Word(word.start + piece.start, word.start + piece.end, piece.text, word.opens_sentence and not piece.start)
        for piece in lexicon.split(word.text)
    ]


def _with_whole_contractions(words: list[Word], text: str) -> list[Word]:
    """Joins "i m" and "don`t", which have something else in the apostrophe's place."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        if text[last.end : word.start] in (" ", "`") and f"{last.text}'{word.text}".lower() in _IN_FULL:
            joined[-1] = Word(last.start, word.end, text[last.start : word.end], last.opens_sentence)
        else:
            joined.append(word)
    return joined


def _tokens(word: Word, gap_before: str, gap_after: str, lexicon: Lexicon) -> Iterator[Token]:
    known = _word_classes(lexicon.language)
    written = lexicon.normalise(word.text)
    is_english = lexicon.language == "en"
    contracted = _IN_FULL.get(written.replace(" ", "'")) or _WITHOUT_APOSTROPHE.get(written) if is_english else None
    parts = contracted or known.chat.get(written, written).split() or [written]
    is_filler = regex.fullmatch(known.fillers, written) is not None
    is_drawn_out = _DRAWN_OUT.search(written) is not None and not lexicon.rank(written)
    for part, plain in enumerate(parts):
        readings = {*lexicon.spellings(plain), known.variants.get(plain, plain)}
        if contracted and part:
            readings.add(_OTHER_READING.get(plain, plain))
        yield Token(
            plain=plain,
            word=word,
            part=part,
            parts=len(parts),
            gap_before=gap_before,
            gap_after=gap_after,
            word_class=word_class(plain, lexicon.language),
            lemmas=frozenset(lexicon.lemmas(plain)),
            readings=frozenset(readings),
            is_chat=is_filler or is_drawn_out or written in known.chat,
            is_filler=is_filler,
            is_number=plain[:1].isdigit() or regex.fullmatch(known.numbers, plain) is not None,
        )


def with_pronoun_i(text: str, spelling: str) -> str:
    """English text with each "I" written as "I" or as "i"."""
    return str(_PRONOUN_I.sub(spelling, text))
