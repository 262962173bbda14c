"""The smallest fix of a learner's text. A wrong correction is worse than none, so each edit must prove itself."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache

from rapidfuzz.distance import OSA

from lexiboost_inference.llm.engines.base import Query, Tokens
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.pieces import pieces
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import Checked, CheckJob, Edit, apply_edits
from lexiboost_lexicon import Lexicon, Word, lexicon_for, split_words

# How many nats likelier than the learner's own sentence an edit must make it.
SURE = 2.5
# The model's rewrite leaves the learner's words only for a token that is this much likelier.
COPY_BIAS = 0.5
# Tokens of the learner's that one pass tries to copy. Those after a change are wasted.
GUESSED_AHEAD = 8
# A rewrite that outgrows the text by more is no longer a correction.
MOST_ADDED_TOKENS = 12
# In words. A longer edit is rewording.
LONGEST_EDIT = 2
# In letters, as "ing" is.
LONGEST_ENDING = 3
# The most frequent words of a language are its articles, prepositions and auxiliaries, which an edit may swap freely.
GRAMMAR_WORDS = 120
# Two spellings that share this much are one word with a slip in it.
SAME_SPELLING = 0.6


def check(model: Model, job: CheckJob) -> Search[Checked]:
    lexicon = lexicon_for(job.language)
    parts = list(pieces(job.text))
    if not parts and any(map(str.isalpha, job.text)):
        raise JobRefused(f"I can only check {lexicon.rules.name}. Please write in {lexicon.rules.name}.")
    found = yield from together(weighed_edits(model, text, lexicon) for _, text in parts)
    edits = [
        Edit(offset + edit.start, offset + edit.end, edit.new, "grammar", "This is how we say it.", is_sure=True)
        for (offset, _), weighed in zip(parts, found, strict=True)
        for edit, gain in weighed.items()
        if gain > SURE
    ]
    return Checked(apply_edits(job.text, edits), tuple(edits))


def weighed_edits(model: Model, text: str, lexicon: Lexicon) -> Search[dict[Edit, float]]:
    """The edits of grammar and spelling in the model's rewrite, each with what it gains when made alone."""
    prompt = yield from model.ask(prompts.corrections(lexicon.language), text)
    rewrite = yield from _rewrite(model, prompt, text)
    edits = list(small_edits(text, rewrite, lexicon))
    if not edits:
        return {}
    versions = [text, *(apply_edits(text, [edit]) for edit in edits)]
    original, *edited = yield from model.score([(prompt, version) for version in versions])
    return {edit: score - original for edit, score in zip(edits, edited, strict=True)}


def small_edits(text: str, rewrite: str, lexicon: Lexicon) -> Iterable[Edit]:
    """Changes of words that mend the text without rewording it. Case and punctuation stay the learner's."""
    old, new = split_words(text), split_words(rewrite)
    old_plain, new_plain = [[lexicon.normalise(word.text) for word in words] for words in (old, new)]
    for kind, first, last, new_first, new_last in SequenceMatcher(
        None, old_plain, new_plain, autojunk=False
    ).get_opcodes():
        removed, added = old_plain[first:last], new_plain[new_first:new_last]
        if kind != "equal" and _mends(removed, added, lexicon) and ((removed and added) or last < len(old)):
            yield _edit(old, first, last, [word.text for word in new[new_first:new_last]])


def _edit(old: Sequence[Word], first: int, last: int, added: list[str]) -> Edit:
    if added and last > first:
        return Edit(old[first].start, old[last - 1].end, " ".join(added))
    # Words are put in or taken out before the next one, which takes over or gives up a sentence's capital.
    following = old[last].text
    if old[first].opens_sentence and old[first].text[0].isupper():
        following = following[0].upper() + following[1:] if not added else _uncapitalised(following)
    return Edit(old[first].start, old[last].end, " ".join([*added, following]))


def _uncapitalised(word: str) -> str:
    return word.lower() if len(word) > 1 and word.istitle() else word


def _mends(removed: list[str], added: list[str], lexicon: Lexicon) -> bool:
    """Whether only grammar words, endings and spellings change, and a yes stays a yes."""
    if max(len(removed), len(added)) > LONGEST_EDIT or lexicon.is_offensive(" ".join(added)):
        return False
    if "".join(removed).replace("'", "") == "".join(added).replace("'", ""):
        return True
    if len(removed) == 2 and [lexicon.stem(word) for word in added if "'" in word] == removed[:1]:
        # "Do not" is as right as "don't".
        return False

    negations = prompts.samples_for(lexicon.language).negations
    if len({any(re.fullmatch(negations, word) for word in words) for words in (removed, added)}) > 1:
        return False

    def accounted_for(word: str, others: list[str]) -> bool:
        is_grammar = lexicon.lemma(word) in _grammar_words(lexicon)
        return is_grammar or any(_same_word(word, other, lexicon) for other in others)

    return all(accounted_for(word, added) for word in removed) and all(accounted_for(word, removed) for word in added)


@cache
def _grammar_words(lexicon: Lexicon) -> frozenset[str]:
    return frozenset(lexicon.most_frequent(GRAMMAR_WORDS))


def _same_word(one: str, other: str, lexicon: Lexicon) -> bool:
    alike = one.isalpha() and OSA.normalized_similarity(one, other) >= SAME_SPELLING
    return alike or not _roots(one, lexicon).isdisjoint(_roots(other, lexicon))


def _roots(word: str, lexicon: Lexicon) -> set[str]:
    """A word's lemmas. One that does not exist may be a regular ending on an irregular word: goed, childs."""
    if lexicon.rank(word):
        return set(lexicon.lemmas(word))
    return {word[: len(word) - ending] for ending in range(LONGEST_ENDING + 1)} - {""}


def _rewrite(model: Model, prompt: Tokens, text: str) -> Search[str]:
    """Greedy decoding. Most of it copies the learner, so each pass tries several of their tokens at once."""
    tokenizer = model.tokenizer
    source = tokenizer.continuation(" " + " ".join(text.split()))
    written: Tokens = ()
    while len(written) < len(source) + MOST_ADDED_TOKENS:
        guess = _still_to_copy(source, written)[:GUESSED_AHEAD]
        steps = [guess[place : place + 1] for place in range(len(guess))] or [()]
        predictions = yield [Query(prompt + written + guess[:place], 1, step) for place, step in enumerate(steps)]
        for step, prediction in zip(steps, predictions, strict=True):
            [(token, log_prob)] = prediction.top
            if step and prediction.probed[0] + COPY_BIAS >= log_prob:
                written += step
                continue
            if token in tokenizer.stops or b"\n" in tokenizer.piece(token):
                return tokenizer.text(written)
            written += (token,)
            break
    return tokenizer.text(written)


def _still_to_copy(source: Tokens, written: Tokens) -> Tokens:
    *matches, _ = SequenceMatcher(None, source[: len(written) + 3], written, autojunk=False).get_matching_blocks()
    return source[matches[-1].a + matches[-1].size :] if matches else source
