"""Writing a review card: a gap in a sentence that the learner has not seen."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost.tutor.practice.hints import plan_hint
from lexiboost.tutor.words import Words
from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.text import ExampleJob, Length, Sentence
from lexiboost_inference.lexicon import Vocabulary
from lexiboost_storage import Store
from lexiboost_storage.reviews import StoredCard

LENGTH: Length = "medium"
TRIES = 2

Ask = Callable[[ExampleJob], Awaitable[Sentence]]


class CardWriter:
    def __init__(self, store: Store, words: Words, use_bank: bool) -> None:
        self._store = store
        self._words = words
        self._use_bank = use_bank

    async def write(self, learner: Learner, word: str, ask: Ask) -> bool:
        """Store a card for a scheduled word. False if no sentence could be had."""
        vocabulary = await self._words.vocabulary(learner)
        seen = await self._store.seen.get(learner.id, learner.language, word)
        sentence = await self._from_bank(word, vocabulary, seen) or await self._new(word, vocabulary, seen, ask)
        if not sentence:
            return False
        [gap] = (mark for mark in sentence.marks if mark.kind == "target")
        letters, shown = await asyncio.to_thread(plan_hint, gap.word, word, vocabulary)
        card_id, unknown = secrets.token_hex(8), len(sentence.unknown)
        card = StoredCard(card_id, word, sentence.text, gap.start, gap.end, letters, shown, unknown)
        await self._store.reviews.deck(learner.id, learner.language).add_card(card)
        return True

    async def _from_bank(self, word: str, vocabulary: Vocabulary, seen: list[str]) -> MarkedText | None:
        banked = await self._store.bank.find(vocabulary.language, word, LENGTH) if self._use_bank else []
        fresh = (MarkedText.of(text, vocabulary, word) for text in banked if text not in seen)
        return next((sentence for sentence in fresh if _has_one_gap(sentence) and not sentence.unknown), None)

    async def _new(self, word: str, vocabulary: Vocabulary, seen: list[str], ask: Ask) -> MarkedText | None:
        """The first sentence with no unknown word, or else the one with the fewest."""
        tried: list[MarkedText] = []
        for _ in range(TRIES):
            avoid = (*seen, *(sentence.text for sentence in tried))
            try:
                written = await ask(ExampleJob(word, vocabulary, length=LENGTH, avoid=avoid))
            except JobRefused:
                break
            tried.append(sentence := MarkedText.of(written.text, vocabulary, word))
            if written.good and self._use_bank:
                await self._store.bank.add(vocabulary.language, word, LENGTH, written.text)
            if _has_one_gap(sentence) and not sentence.unknown and sentence.text not in seen:
                break
        usable = [sentence for sentence in tried if _has_one_gap(sentence) and sentence.text not in seen]
        return min(usable, key=lambda sentence: len(sentence.unknown), default=None)


def _has_one_gap(sentence: MarkedText) -> bool:
    """A second use of the word would give the answer away."""
    return sum(mark.kind == "target" for mark in sentence.marks) == 1
