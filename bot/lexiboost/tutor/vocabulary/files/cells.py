"""From a cell as people write it, such as "3. to run (v.) [sound:run.mp3]", to its entries."""

import html
import re
import unicodedata

import regex

from lexiboost_lexicon import Lexicon
from lexiboost_lexicon.lexicon import MAX_ENTRY_LENGTH, MAX_PHRASE_WORDS

_LONGEST_CELL = 5000

CLOZE = re.compile(r"\{\{c([\d,]+)::((?:(?!\{\{|\}\}|::).)*)(?:::[^{}]*)?\}\}", re.DOTALL)
NUMBERING = re.compile(r"\s*(?:[-*•·–—☐☑✓✔]\s*|\(?#?\d+\s*[.):\]–-]\s*|\d+\s+)+")
_HIDDEN = re.compile(r"<(style|script|rt)\b[^<>]*>[^<]*</\1>|\[sound:[^\[\]]*\]", re.IGNORECASE)
_BREAK = re.compile(r"<(?:br|/?div|/?p|/?li|hr)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\S)/[^/\s][^/]*/(?!\w)|\s(?:n|v|adj|adv|prep|conj)\.(?!\S)|\s\d+$")
_MEANING = re.compile(r"\s+[-–—]+>?\s+|\s*(?:[–—→]|=>?|->)\s*|:\s+|(?<=\w)-\s+")
_WIDE_GAP = re.compile(r"(?<=\w) {3,}(?=\w)")
_OTHER_SCRIPT = regex.compile(
    r"(?<=[\p{Latin}.)])\s?(?=[\p{L}--\p{Latin}--\p{Common}--\p{Greek}])"
    r"|(?<=[\p{L}--\p{Latin}--\p{Common}])\s(?=\p{Latin})|(?<=\p{Latin})\s(?=\p{Greek})",
    regex.VERSION1,
)
_BETWEEN_ENTRIES = re.compile(r"[,;/|、]")
_EDGES = re.compile(r"^[\W_]+|(?<![\W_])[\W_]+$")
_SENTENCE_END = re.compile(r"(?<!\bsb)(?<!\bsth)[.!?][\"'”’]?$")
_PLACEHOLDERS = frozenset({"sb", "sth", "smb", "smth", "qc", "qch", "qn", "etw", "jdn", "jdm"})
_LEADING_WORDS = {
    "en": ("to", "a", "an", "the"),
    "de": ("der", "die", "das", "ein", "eine", "sich"),
    "es": ("el", "la", "los", "las", "un", "una"),
    "fr": ("le", "la", "les", "un", "une", "se"),
    "it": ("il", "lo", "la", "i", "gli", "le", "un", "uno", "una"),
    "nl": ("de", "het", "een"),
    "pt": ("o", "a", "os", "as", "um", "uma"),
}
_SET_PHRASES = ("a lot", "a few", "a little", "a bit", "un peu", "un poco", "ein bisschen", "ein paar")


def plain_text(cell: str) -> str:
    """Its first line of text, without HTML."""
    cell = cell[:_LONGEST_CELL]
    if "<" in cell or "[" in cell or "&" in cell:
        cell = html.unescape(_TAG.sub("", _BREAK.sub("\n", _HIDDEN.sub("", cell))))
    return " ".join(cell.strip().partition("\n")[0].split())


def split_meaning(line: str) -> list[str]:
    """The two sides of "word - meaning", or the line alone."""
    line = " ".join(_WIDE_GAP.sub(" - ", without_numbering(line[:_LONGEST_CELL]).strip(), count=1).split())
    sides = _MEANING.split(line, maxsplit=1)
    return sides if len(sides) > 1 or line.isascii() else _OTHER_SCRIPT.split(line, maxsplit=1)


def without_numbering(text: str) -> str:
    numbering = NUMBERING.match(text)
    return text[numbering.end() :] if numbering else text


def entries_of(cell: str, lexicon: Lexicon) -> list[str]:
    """Normalised, and not yet checked: one may be a sentence or no word at all."""
    # NFKC, for the wide letters and commas of East Asian keyboards.
    cell = unicodedata.normalize("NFKC", cell[:_LONGEST_CELL].replace("´", "'"))
    if cell.isalpha():
        return [lexicon.normalise(cell)]
    if hidden := CLOZE.findall(cell):
        return [entry for _, answer in hidden for entry in entries_of(answer, lexicon)]
    text = _ASIDE.sub(" ", split_meaning(plain_text(cell))[0]).strip()
    parts = [text] if _is_prose(text) else _BETWEEN_ENTRIES.split(text)
    return [entry for part in parts if (entry := _headword(part, lexicon))]


def is_too_long(entry: str) -> bool:
    return len(entry) > MAX_ENTRY_LENGTH or entry.count(" ") >= MAX_PHRASE_WORDS or entry.endswith((".", "!", "?"))


def _is_prose(text: str) -> bool:
    """A list may end with a full stop too, but its parts are short."""
    ends = _SENTENCE_END.search(text) is not None
    return ends and any(len(part.split()) > 2 for part in _BETWEEN_ENTRIES.split(text))


def _headword(text: str, lexicon: Lexicon) -> str:
    if _is_prose(text):
        return lexicon.normalise(text).rstrip("\"'”")
    entry = lexicon.normalise(_EDGES.sub("", without_numbering(text)))
    words = [word for word in entry.split() if word.rstrip(".") not in _PLACEHOLDERS] or entry.split()
    leading = _LEADING_WORDS[lexicon.language]
    if len(words) > 1 and words[0] in leading and not entry.startswith(_SET_PHRASES):
        # "to give up" loses its first word as "the dog" does, but "the other day" keeps it.
        words = words[1:] if len(words) == 2 or words[0] == "to" else words
    entry = " ".join(words)
    elided = next((short for short in lexicon.rules.elisions if short in ("l'", "s'") and entry.startswith(short)), "")
    return entry.removeprefix(elided) if len(words) == 1 else entry
