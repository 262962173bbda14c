"""The tutor's next turn: a reaction to what was said, then one question."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from lexiboost_inference.llm.beam import BeamParams, BeamSearch
from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.cache import Retention
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.model import Messages, Model
from lexiboost_inference.llm.objective import SentenceObjective
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.explain import explain
from lexiboost_inference.tasks.history import History, Notes, sentences
from lexiboost_inference.tasks.screen import Screener
from lexiboost_jobs.base import JobRefused, Progress, Report
from lexiboost_jobs.text import ExplainJob, ReplyJob, ReplyResult, Turn
from lexiboost_lexicon import Lexicon, mark

FIRST_STRENGTH, WEAKEST, STRONGEST, ADAPTATION = 3.0, 1.5, 7.0, 0.6
# Aiming below the stretch keeps room for a new word when one is really needed.
STRETCH_SHARE = 0.6
DRAW = 1.5
FREE_TURNS, REMEMBERED_REPLIES = 3, 30
WEAVING, FORCED = BeamParams(4, 5, most_strain=4), 6.5
PASSES = (BeamParams(4, 4, most_strain=5), BeamParams(8, 10, most_strain=12), BeamParams(8, 12))
REACTION, ANSWER, QUESTION = LengthRange(3, 12, 0.8), LengthRange(5, 16, 0.9), LengthRange(4, 12, 0.7)


class ReplyWriter:
    def __init__(self, model: Model, job: ReplyJob) -> None:
        lexicon = job.vocabulary.lexicon
        self._model = model
        self._job = job
        self._book = prompts.samples_for(lexicon.language)
        self._history = history = History(job, Notes.load(job.notes, FIRST_STRENGTH))
        self._system = prompts.partner(lexicon.language, job.topic)
        self._free = _free_words([job.topic, *history.said_by("learner")[-FREE_TURNS:]], lexicon)
        self._vocabulary = job.vocabulary.with_words(self._free)
        self._boost = WordBoost(self._vocabulary, history.notes.strength, draw=DRAW, practise=job.practise)
        self._answering = bool(job.turns) and job.turns[-1].speaker == "learner"
        window = history.messages(self._book.greeting)
        self._earlier = window[:-1] if window[-1].role == "user" else window
        self._said = window[-1].content if self._answering else self._book.greeting
        told = [sentence for text in history.said_by("tutor")[-REMEMBERED_REPLIES:] for sentence in sentences(text)]
        self._repetition = Repetition(lexicon, told, echoed=self._said)

    def reply(self, screen: Screener, report: Report, later: Callable[[Search[None]], object]) -> Search[ReplyResult]:
        job, history = self._job, self._history
        number = job.earlier_turns + len(job.turns)
        screening = screen.concern(self._said if self._answering else job.topic, job.vocabulary.lexicon)
        reading = self._model.read(self._model.tokenizer.prompt(self._messages()), Retention.CONVERSATION)
        concern, _ = yield from together([screening, reading])
        if concern and not self._answering:
            raise JobRefused("I do not talk about that. Please choose another topic.")
        if concern:
            opening = self._book.comfort if concern == "distress" else self._book.decline
            closing = self._ready_question() if concern == "unsuitable" else self._book.emergency
            return ReplyResult(f"{opening} {closing}", history.without_last_exchange(number).dump())
        text = yield from self._reaction()
        if not text.endswith("?"):
            if text:
                report(Progress(0.5, text))
            text = f"{text} {(yield from self._question(text))}".strip()
        history.add(number, Turn("tutor", text))
        history.slide()
        # The next prompt is read while the learner types.
        window = self._system + history.messages(self._book.greeting)
        later(self._model.read(self._model.prefix(window), Retention.CONVERSATION))
        return ReplyResult(text, replace(history.notes, strength=self._next_strength(text)).dump(), self._free)

    def _reaction(self) -> Search[str]:
        # Left to itself, the model claims to be a person.
        if re.search(self._book.asks_if_human, self._said.lower()):
            return self._book.bot
        if self._job.asked and (meaning := (yield from self._meaning(self._job.asked))):
            return meaning
        # A question deserves an answer, not another question.
        objective = self._objective(ANSWER, ".!") if self._is_asked() else self._objective(REACTION, ".!?")
        return (yield from self._sentence(self._messages(), objective, PASSES))

    def _meaning(self, word: str) -> Search[str]:
        """The word's explanation, if there is one within the stretch."""
        context = " ".join(self._history.said_by("tutor")[-1:])
        with suppress(JobRefused):
            meaning = yield from explain(self._model, ExplainJob(word, context, self._vocabulary))
            if len(self._boost.tally(meaning.text).unknown) <= self._job.stretch:
                return meaning.text
        return ""

    def _question(self, before: str) -> Search[str]:
        openers = self._book.question_openers
        tokens = {self._model.tokenizer.continuation(f" {word}" if before else word)[0] for word in openers}
        objective = replace(
            self._objective(QUESTION, "?"), before=before, openers=openers, opening_tokens=tuple(tokens)
        )
        if (word := self._word_to_practise(before)) and (question := (yield from self._woven(word, objective))):
            return question
        return (yield from self._sentence(self._messages(), objective, PASSES)) or self._ready_question()

    def _woven(self, word: str, objective: SentenceObjective) -> Search[str]:
        """A question with the word, if one suits the talk."""
        objective = replace(
            objective, boost=WordBoost(self._vocabulary, self._history.notes.strength, word), needs_target=True
        )
        question = yield from self._sentence(self._messages(prompts.PRACTICE_HINT.format(word)), objective, [WEAVING])
        if not question:
            return ""
        # Told to use a word, the model puts it anywhere. Only without the hint does a forced word stand out.
        unhinted = self._model.tokenizer.prompt(self._messages(), objective.before)
        regrets = yield from self._model.regrets(unhinted, question)
        return question if max(regrets[1:], default=0) < FORCED else ""

    def _word_to_practise(self, before: str) -> str:
        """A due word that the tutor has not used yet, in every other reply: more would take over the talk."""
        told = [*self._history.said_by("tutor"), before]
        if len(told) % 2:
            return ""
        text = " ".join(told)
        unused = [
            word
            for word in self._job.practise
            if all(found.kind != "target" for found in mark(text, self._vocabulary, word))
            and self._vocabulary.status(word) == "learning"
        ]
        return unused[len(told) // 2 % len(unused)] if unused else ""

    def _messages(self, hint: str = "") -> Messages:
        recalled = " ".join(self._history.recall(self._said, self._is_asked()))
        content = " ".join(filter(None, [recalled and f"({recalled})", self._said, hint]))
        return (*self._system, *self._earlier, Message("user", content))

    def _is_asked(self) -> bool:
        """Learners often leave out the question mark."""
        first_word = self._said.partition(" ")[0].partition("'")[0].capitalize()
        return "?" in self._said or (first_word in self._book.question_openers and not self._said.endswith((".", "!")))

    def _ready_question(self) -> str:
        asked = " ".join(turn.text for turn in self._job.turns)
        return min(self._book.questions, key=lambda line: (len(self._boost.tally(line).unknown), asked.rfind(line)))

    def _objective(self, span: LengthRange, endings: str) -> SentenceObjective:
        return SentenceObjective(
            self._boost,
            span,
            self._repetition,
            most_unknown=self._job.stretch,
            endings=endings,
            stock_phrases=self._book.stock_phrases,
        )

    def _sentence(self, messages: Messages, objective: SentenceObjective, passes: Sequence[BeamParams]) -> Search[str]:
        search = BeamSearch(self._model.tokenizer, self._model.tokenizer.prompt(messages, objective.before))
        for params in passes:
            if candidates := (yield from search.run(objective, params)):
                return max(candidates, key=lambda candidate: candidate.score - candidate.strain).text
        return ""

    def _next_strength(self, text: str) -> float:
        excess = len(self._boost.tally(text).unknown) - STRETCH_SHARE * self._job.stretch
        return min(max(self._history.notes.strength + ADAPTATION * excess, WEAKEST), STRONGEST)


def _free_words(texts: Iterable[str], lexicon: Lexicon) -> frozenset[str]:
    """The real words and the names in the texts. A slip of the pen is not worth saying back."""
    return frozenset(
        lexicon.normalise(word.text)
        for text in texts
        for word in lexicon.split(text)
        if (lexicon.is_word(word.text) or word.text.istitle()) and not lexicon.is_offensive(word.text)
    )
