"""An example sentence for a word, in words that the learner knows."""

import math
from collections.abc import Sequence
from dataclasses import replace

from lexiboost_inference.llm.beam import BeamSearch, Draft, Effort
from lexiboost_inference.llm.boost import Tally, WordBoost
from lexiboost_inference.llm.engines.base import Tokens
from lexiboost_inference.llm.length import Span
from lexiboost_inference.llm.model import Lesson, Model
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.paper import LexicalBoost
from lexiboost_inference.tasks.ranking import best_example
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import ExampleJob, Length, Sentence
from lexiboost_lexicon.dictionary import senses

STRENGTH = 12.0
NO_TARGET_COST, LATE_TARGET_COST, SECOND_TARGET_COST = 4.0, 3.0, 8.0
# "Shrink means to get smaller" talks about the word instead of using it.
MENTION_COST = 8.0
QUICK, VARIED = Effort(3, 3, most_strain=3.5), Effort(2, 3, most_strain=4.5, least_score=-16)
OPENINGS, MORE_OPENINGS, SLACK = 5, 10, 4.0
# Merits. A good sentence ends the search and may go into the bank; if all are poor, the search goes wider.
GOOD, POOR = -4.8, -10.0
# When all else fails: a clean sentence at some strain, against a natural one with unknown words.
STUBBORN, LENIENT, LENIENT_STRENGTH, UNKNOWN_COST = Effort(6, 8, most_strain=14), Effort(4, 6), 5.0, 16.0
RARE_ZIPF, GLOSS_WORDS = 2.4, 16
SPANS: dict[Length, Span] = {"short": Span(5, 9), "medium": Span(9, 14, 0.7), "long": Span(14, 26)}


class ExampleBrief:
    def __init__(self, model: Model, job: ExampleJob, strength: float, most_unknown: float) -> None:
        lexicon, book = job.vocabulary.lexicon, prompts.phrasebook(job.vocabulary.language)
        self.boost = WordBoost(job.vocabulary, strength, job.target)
        self._most_unknown = most_unknown
        self._vocabulary = job.vocabulary
        self._mentions = [phrase for phrase in book.mentions if self.boost.target_forms.isdisjoint(phrase.split())]
        if any(sense.part_of_speech != "noun" for sense in senses(job.target, lexicon)[:1]):
            self._mentions.append(f"{job.target.lower()} is a")
        self._span = SPANS[job.length]
        self._repetition = Repetition(lexicon, [*job.avoid, *(sentence for _, sentence in book.examples[job.length])])
        self._spelling = LexicalBoost(model.tokenizer, [job.target])

    def cost(self, text: str, finished: bool) -> float:
        tally = self.boost.tally(text, finished)
        count = len(tally.words)
        if tally.targets > 1 or (finished and not tally.targets) or len(tally.unknown) > self._most_unknown:
            return math.inf
        cost = tally.cost + self._repetition.cost(tally.words, finished) + self._span.cost(count, finished)
        cost += MENTION_COST * sum(f" {phrase} " in f" {text.lower()} " for phrase in self._mentions)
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
    search = yield from _search(model, prompts.examples(job.vocabulary.language, job.length), job)
    clean = ExampleBrief(model, job, STRENGTH, most_unknown=0)
    if job.boost is None:
        drafts = yield from _unstrained(model, job, search, clean)
        runs = [(ExampleBrief(model, job, LENIENT_STRENGTH, math.inf), LENIENT), (clean, STUBBORN)]
    else:
        drafts, runs = [], [(ExampleBrief(model, job, job.boost, math.inf), LENIENT)]
    if not drafts:
        found = yield from together(search.run(brief, effort) for brief, effort in runs)
        drafts = [draft for run in found for draft in run]
    if not drafts:
        # With hardly any known words, even a mild boost leads only to dead ends.
        drafts = yield from search.run(ExampleBrief(model, job, 0, math.inf), LENIENT)
    if not drafts:
        raise JobRefused("I could not make a sentence with that word. Please try another word.")
    merits = {
        draft.text: _merit(draft) - UNKNOWN_COST * len(clean.boost.tally(draft.text).unknown)
        for draft in sorted(drafts, key=_merit)
    }
    best = yield from best_example(model, merits, job.target, job.vocabulary)
    return Sentence(best, good=merits[best] > GOOD and not job.sense and job.boost is None)


def _unstrained(model: Model, job: ExampleJob, search: BeamSearch, brief: ExampleBrief) -> Search[list[Draft]]:
    """Sentences that the model might have written unpushed. A dead end costs little, as it is soon given up."""
    drafts = (yield from search.run(brief, QUICK))[:1]
    if drafts and _merit(drafts[0]) > GOOD:
        return drafts
    listed = yield from _search(model, prompts.listed_examples(job.vocabulary.language, job.length), job)
    drafts += yield from _varied(listed, brief, OPENINGS, drafts)
    if all(_merit(draft) < POOR for draft in drafts):
        found = yield from together(_varied(one, brief, MORE_OPENINGS, drafts) for one in (search, listed))
        drafts += [draft for run in found for draft in run]
    return drafts


def _varied(search: BeamSearch, brief: ExampleBrief, count: int, rivals: list[Draft]) -> Search[list[Draft]]:
    effort = replace(VARIED, least_score=max([VARIED.least_score, *(_merit(draft) - SLACK for draft in rivals)]))
    openings = yield from search.openings(brief, count)
    runs = yield from together(search.run(brief, effort, opening) for opening in openings)
    return [run[0] for run in runs if run]


def _search(model: Model, lesson: Lesson, job: ExampleJob) -> Search[BeamSearch]:
    return BeamSearch(model.tokenizer, (yield from model.ask(lesson, _question(job))))


def _merit(draft: Draft) -> float:
    return draft.score - draft.strain


def _question(job: ExampleJob) -> str:
    """The target, with the learner's hint or, if the model may not know the word, the dictionary's."""
    lexicon, hint = job.vocabulary.lexicon, job.sense
    if not hint and max(map(lexicon.zipf, [job.target, lexicon.lemma(job.target)])) < RARE_ZIPF:
        hint = next((sense.opening(GLOSS_WORDS) for sense in senses(job.target, lexicon)), "")
    return f"{job.target} ({hint})" if hint else job.target
