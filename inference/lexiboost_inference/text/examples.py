"""An example sentence for a word, in words that the learner knows."""

import math
from collections.abc import Sequence

from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.text import ExampleJob, Length, Sentence
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch, Draft
from lexiboost_inference.text.boost import Tally, WordBoost
from lexiboost_inference.text.engines.base import Tokens
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.paper import LexicalBoost
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search

STRENGTH = 12.0
NO_TARGET_COST, LATE_TARGET_COST, SECOND_TARGET_COST = 4.0, 3.0, 8.0
# The width and margin of each pass. The next one runs only if this one found nothing good.
PASSES = ((4, 5.0), (8, 8.0))
SPANS: dict[Length, Span] = {"short": Span(5, 9), "medium": Span(8, 16), "long": Span(14, 26)}
GOOD = -1.5


class ExampleBrief:
    def __init__(self, model: Model, job: ExampleJob) -> None:
        lexicon = job.vocabulary.lexicon
        self.boost = WordBoost(job.vocabulary, STRENGTH if job.boost is None else job.boost, job.target)
        self._vocabulary = job.vocabulary
        self._span = SPANS[job.length]
        self._repetition = Repetition(lexicon, job.avoid)
        self._spelling = LexicalBoost(model.tokenizer, [job.target])

    def cost(self, text: str, finished: bool) -> float:
        tally = self.boost.tally(text, finished)
        count = len(tally.words)
        if tally.targets > 1 or (finished and not tally.targets):
            return math.inf
        cost = tally.cost + self._repetition.cost(tally.words, finished) + self._span.cost(count, finished)
        uses = self._uses(text, tally)
        if not uses:
            cost += NO_TARGET_COST + LATE_TARGET_COST * max(count + 3 - self._span.most, 0)
        return cost + SECOND_TARGET_COST * (uses > 1)

    def wanted(self, tokens: Tokens) -> Sequence[int]:
        return list(self._spelling.boosted(tokens))

    def _uses(self, text: str, tally: Tally) -> int:
        """Counts a target that is still being spelt too, or its first token would lose to easier words."""
        begun = tally.open_word
        if begun in self.boost.target_forms:
            return self.boost.tally(text).targets
        spelling = begun and any(form.startswith(begun) for form in self.boost.target_forms)
        return tally.targets + bool(spelling and not self._vocabulary.knows(begun))


def example(model: Model, job: ExampleJob) -> Search[Sentence]:
    question = f"{job.target} ({job.sense})" if job.sense else job.target
    prompt = yield from model.ask(prompts.examples(job.vocabulary.language, job.length), question)
    search, brief = BeamSearch(model.tokenizer, prompt), ExampleBrief(model, job)
    drafts: list[Draft] = []
    for width, margin in PASSES:
        drafts += yield from search.run(brief, width, margin)
        if drafts:
            break
    if not drafts:
        raise JobRefused("I could not make a sentence with that word. Please try another word.")
    best = max(drafts, key=lambda draft: draft.score)
    return Sentence(best.text, not brief.boost.tally(best.text).unknown and best.fluency > GOOD)
