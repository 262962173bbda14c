"""Judging kindly whether a learner has put their own sentence right."""

import re
from collections.abc import Callable

from rapidfuzz.distance import OSA, Levenshtein

from lexiboost.tutor.practice.answers import LONGEST_ANSWER, Verdict
from lexiboost.tutor.practice.edits import Correction
from lexiboost_lexicon import Lexicon
from lexiboost_lexicon.splitting import normalise, without_accents

CONTRACTIONS = {
    r"\bcan'?t\b|\bcannot\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"'m\b": " am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"(?<=\bhe)'s\b|(?<=\bshe)'s\b|(?<=\bit)'s\b|(?<=hat)'s\b|(?<=here)'s\b": " is",
}


def plain_words(text: str) -> list[str]:
    """Without case, punctuation or apostrophes."""
    return re.findall(r"\w+", normalise(text).replace("'", ""))


def _words_in_full(text: str) -> list[str]:
    text = normalise(text)
    for short, full in CONTRACTIONS.items():
        text = re.sub(short, full, text)
    return plain_words(text)


def _bare_words(text: str) -> list[str]:
    return list(map(without_accents, plain_words(text)))


READINGS: list[tuple[Callable[[str], list[str]], Verdict]] = [
    (plain_words, "right"),
    (_words_in_full, "right"),
    (_bare_words, "accents"),
]


def can_be_asked(sentence: Correction) -> bool:
    """Whether a sure edit changes more than an answer is free to leave out, such as an apostrophe."""
    mended = sentence.only_sure().corrected
    return all(read(mended) != read(sentence.text) for read in (plain_words, _words_in_full))


def judge_mending(typed: str, sentence: Correction, lexicon: Lexicon) -> Verdict:
    """The whole sentence will do, and so will just the mended words. Only the sure edits are needed."""
    typed = typed[:LONGEST_ANSWER]
    versions = {sentence.corrected, sentence.only_sure().corrected}
    for read, verdict in READINGS:
        if read(typed) == read(sentence.text):
            return "wrong"
        if any(_shows_the_fix(read(typed), read(sentence.text), read(right)) for right in versions):
            return verdict
    answer, wrong = plain_words(typed), plain_words(sentence.text)
    return "typo" if any(_has_one_slip(answer, wrong, plain_words(right), lexicon) for right in versions) else "wrong"


def _shows_the_fix(answer: list[str], wrong: list[str], right: list[str]) -> bool:
    changes = [(step.dest_start, step.dest_end) for step in Levenshtein.opcodes(wrong, right) if step.tag != "equal"]
    if not answer or not changes:
        return False
    if answer in (right, [word for start, end in changes for word in right[start:end]]):
        return True
    # One word may stand for a pair that has lost the other: "cheaper" for "more cheaper".
    is_copied = len(answer) > 1 and bool(_places(answer, wrong))
    first, last = changes[0][0], changes[-1][1]
    return not is_copied and any(start <= first and last <= start + len(answer) for start in _places(answer, right))


def _places(run: list[str], words: list[str]) -> list[int]:
    return [start for start in range(len(words)) if words[start : start + len(run)] == run]


def _has_one_slip(answer: list[str], wrong: list[str], right: list[str], lexicon: Lexicon) -> bool:
    """Whether all that differs is a typo in a word that the learner had right."""
    slips = [(typed, meant) for typed, meant in zip(answer, right, strict=False) if typed != meant]
    if len(answer) != len(right) or len(slips) != 1:
        return False
    [(typed, meant)] = slips
    return meant in wrong and OSA.distance(typed, meant) == 1 and not lexicon.is_word(typed)
