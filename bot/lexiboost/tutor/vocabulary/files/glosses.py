"""Lists in which only a space parts each word from its meaning: "ladder steps", "kettle hervidor"."""

import re
from collections.abc import Sequence

from lexiboost.tutor.vocabulary.files.annotations import UNMARKED_LABEL
from lexiboost.tutor.vocabulary.files.cells import entries_of
from lexiboost_lexicon import Lexicon
from lexiboost_lexicon.dictionary import is_listed, senses
from lexiboost_lexicon.lexicon import MAX_PHRASE_WORDS

_LIST_MARK = re.compile(r"[,;，、]")
_BEFORE_OTHER_LETTERS = re.compile(r"[A-Za-z]{3,}(?=[^\x00-\x7f])")
"""Chinese and Japanese lists may put no space before the meaning."""
_SAMPLED_LINES = 100
"""Enough to tell a list's layout, however long it is."""
_SAMPLED_LENGTH = 200
"""Characters. The start of a line shows whether a meaning follows its word."""
_DEFINING_WORDS = 4
"""A definition opens with what the thing is. Its later words are as likely to be those of a phrase: boil, water."""
_GRAMMAR_RANK = 50
"""Words this common are in most definitions, and so show nothing."""


def have_glosses(lines: Sequence[str], lexicon: Lexicon) -> bool:
    """False if most of the lines could be phrases."""
    sample = lines[:: max(len(lines) // _SAMPLED_LINES, 1)]
    return len(sample) > 1 and 2 * sum(_has_gloss(line[:_SAMPLED_LENGTH], lexicon) for line in sample) > len(sample)


def split_gloss(line: str, lexicon: Lexicon) -> list[str]:
    """The longest entry that the line starts with, and the rest."""
    if len(sides := UNMARKED_LABEL.split(line, maxsplit=1)) > 1:
        return list(sides)
    words = line.split(maxsplit=MAX_PHRASE_WORDS)
    for count in range(min(len(words), MAX_PHRASE_WORDS), 1, -1):
        # Through `entries_of`, so that "to give up" and "el perro" count as one entry.
        entries = entries_of(" ".join(words[:count]), lexicon)
        if len(entries) == 1 and is_listed(entries[0], lexicon.language):
            return [" ".join(words[:count]), " ".join(words[count:])]
    if words and not lexicon.is_word(words[0]) and (unspaced := _BEFORE_OTHER_LETTERS.match(line)):
        return [unspaced[0], line[unspaced.end() :]]
    return line.split(maxsplit=1) or [line]


def _has_gloss(line: str, lexicon: Lexicon) -> bool:
    if UNMARKED_LABEL.search(line):
        return True
    head, *rest = split_gloss(line, lexicon)
    if not any(rest) or _LIST_MARK.search(head):
        return False
    gloss = rest[0]
    if all(lexicon.lemma(head) in lexicon.lemmas(form) for form in gloss.split()):
        return True  # A table of irregular verbs: go went gone.
    return _is_in_language(head, lexicon) != _is_in_language(gloss, lexicon) or _defines(gloss, head, lexicon)


def _is_in_language(text: str, lexicon: Lexicon) -> bool:
    words = [word.text for word in lexicon.split(text)]
    return 2 * sum(lexicon.is_word(word) and not lexicon.is_foreign(word) for word in words) > len(words)


def _defines(gloss: str, word: str, lexicon: Lexicon) -> bool:
    def telling_lemmas(text: str) -> set[str]:
        lemmas = {lexicon.lemma(found.text) for found in lexicon.split(text)}
        return {lemma for lemma in lemmas if (lexicon.rank(lemma) or 0) > _GRAMMAR_RANK}

    defining = (text for sense in senses(word, lexicon) for text in (sense.opening(_DEFINING_WORDS), *sense.synonyms))
    return bool(telling_lemmas(gloss) & telling_lemmas(" ".join(defining)) - telling_lemmas(word))
