"""Judging a typed answer kindly."""

import re
import unicodedata
from typing import Literal

from rapidfuzz.distance import OSA

from lexiboost_lexicon import Lexicon
from lexiboost_storage.reviews import StoredCard

Verdict = Literal["right", "accents", "form", "typo", "wrong"]

SHORTEST_WITH_TYPO = 5
LONGEST_ANSWER = 1000
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})


def judge(typed: str, card: StoredCard, lexicon: Lexicon) -> Verdict:
    """Case, spaces and punctuation never count, and the whole sentence will do."""
    typed = typed[:LONGEST_ANSWER]
    answer = card.sentence[card.start : card.end]
    if _letters(typed) in (_letters(answer), _letters(card.sentence)):
        return "right"
    bare = _bare(typed)
    if bare in _without_accents(answer) | _without_accents(card.sentence):
        return "accents"
    forms = [card.word, *lexicon.forms(lexicon.lemma(card.word))]
    if any(bare in _without_accents(form) for form in forms):
        return "form"
    # One letter from the answer, a real word is another word: "horse" for "house".
    is_slip = len(_bare(answer)) >= SHORTEST_WITH_TYPO and not lexicon.is_word(_letters(typed))
    return "typo" if is_slip and OSA.distance(bare, _bare(answer)) == 1 else "wrong"


def _letters(text: str) -> str:
    return re.sub(r"[\W_ʼ]", "", unicodedata.normalize("NFKC", text).lower())


def _bare(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFD", _letters(text).casefold().translate(LIGATURES)))


def _without_accents(text: str) -> set[str]:
    """How a keyboard without accents writes it: schon or schoen."""
    return {_bare(text), _bare(_letters(text).translate(SPELT_OUT))}
