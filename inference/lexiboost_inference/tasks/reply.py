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
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.explain import explain
from lexiboost_inference.tasks.history import History, Notes, sentences
from lexiboost_jobs.base import JobRefused, Progress, Report
from lexiboost_jobs.text import Concern, ExplainJob, ReplyJob, ReplyResult, Turn
from lexiboost_lexicon import Lexicon, mark

FIRST_STRENGTH = 3.0
"""In nats for an unknown word. It is mild, since the stretch is a hard limit anyway."""
WEAKEST = 1.5
"""Below this the model spends the stretch on its first words."""
STRONGEST = 7.0
"""Above this the model gives up sense to avoid a word."""
ADAPTATION = 0.6
"""How far the strength moves for each new word too many or too few, so that no one reply swings it."""
STRETCH_SHARE = 0.6
"""Aiming below the stretch keeps room for a new word when one is really needed."""
DRAW = 1.5
"""In nats for a word being learnt: enough to win a tie, and too little to change the subject."""
FREE_TURNS = 3
"""Words from so many of the learner's last turns count as known, since they have just used them."""
REMEMBERED_REPLIES = 30
"""So many replies are not said again, which is more than a learner would remember."""
WEAVING = BeamParams(width=4, margin=5, most_strain=4)
"""A question with a due word is optional, so it is allowed little strain."""
FORCED = 6.5
"""In nats. A word that is this far behind the model's own choice does not suit the talk."""
BEAMS = (
    BeamParams(width=4, margin=4, most_strain=5),
    BeamParams(width=8, margin=10, most_strain=12),
    BeamParams(width=8, margin=12),
)
"""Each is tried only if the cheaper one before it finds nothing."""
REACTION = LengthRange(fewest=3, most=12, reward=0.8)
"""Short, since a question follows it."""
ANSWER = LengthRange(fewest=5, most=16, reward=0.9)
"""Longer, since it has something to tell."""
QUESTION = LengthRange(fewest=4, most=12, reward=0.7)
"""Long enough to have a subject."""


class ReplyWriter:
    def __init__(self, model: Model, job: ReplyJob, passes: Callable[[str], bool]) -> None:
        """`passes` is the screen for each sentence of the reply."""
        lexicon = job.vocabulary.lexicon
        self._model = model
        self._job = job
        self._passes = passes
        self._samples = prompts.samples_for(lexicon.language)
        self._history = history = History(job, Notes.load(job.notes, FIRST_STRENGTH))
        self._system = prompts.partner(lexicon.language, job.topic)
        self._free = _free_words([job.topic, *history.said_by("learner")[-FREE_TURNS:]], lexicon)
        self._vocabulary = job.vocabulary.with_words(self._free)
        self._boost = WordBoost(self._vocabulary, history.notes.strength, draw=DRAW, practise=job.practise)
        self._answering = bool(job.turns) and job.turns[-1].speaker == "learner"
        window = history.messages(self._samples.greeting)
        self._earlier = window[:-1] if window[-1].role == "user" else window
        self._said = window[-1].content if self._answering else self._samples.greeting
        told = [sentence for text in history.said_by("tutor")[-REMEMBERED_REPLIES:] for sentence in sentences(text)]
        self._repetition = Repetition(lexicon, told, echoed=self._said)

    def decline(self, concern: Concern) -> ReplyResult:
        """The model never reads the learner's turn, now or later."""
        notes = self._history.without_last_exchange(self._job.earlier_turns + len(self._job.turns))
        return ReplyResult(self._ready_question(), notes.dump(), concern=concern)

    def reply(self, report: Report, later: Callable[[Search[None]], object]) -> Search[ReplyResult]:
        job, history = self._job, self._history
        number = job.earlier_turns + len(job.turns)
        yield from self._model.read(self._model.tokenizer.prompt(self._messages()), Retention.CONVERSATION)
        text = yield from self._reaction()
        if not text.endswith("?"):
            if text:
                report(Progress(0.5, text))
            text = f"{text} {(yield from self._question(text))}".strip()
        history.add(number, Turn("tutor", text))
        history.slide()
        # The next prompt is read while the learner types.
        window = self._system + history.messages(self._samples.greeting)
        later(self._model.read(self._model.prefix(window), Retention.CONVERSATION))
        return ReplyResult(text, replace(history.notes, strength=self._next_strength(text)).dump(), self._free)

    def _reaction(self) -> Search[str]:
        # Left to itself, the model claims to be a person.
        if re.search(self._samples.asks_if_human, self._said.lower()):
            return self._samples.bot
        if self._job.asked and (meaning := (yield from self._meaning(self._job.asked))):
            return meaning
        # A question deserves an answer, not another question.
        objective = self._objective(ANSWER, ".!") if self._is_asked() else self._objective(REACTION, ".!?")
        return (yield from self._sentence(self._messages(), objective, BEAMS))

    def _meaning(self, word: str) -> Search[str]:
        """The word's explanation, if there is one within the stretch."""
        context = " ".join(self._history.said_by("tutor")[-1:])
        with suppress(JobRefused):
            meaning = yield from explain(self._model, ExplainJob(word, context, self._vocabulary), self._passes)
            if len(self._boost.tally(meaning.text).unknown) <= self._job.stretch:
                return meaning.text
        return ""

    def _question(self, before: str) -> Search[str]:
        openers = self._samples.question_openers
        tokens = {self._model.tokenizer.continuation(f" {word}" if before else word)[0] for word in openers}
        objective = replace(
            self._objective(QUESTION, "?"), before=before, openers=openers, opening_tokens=tuple(tokens)
        )
        if (word := self._word_to_practise(before)) and (question := (yield from self._woven(word, objective))):
            return question
        return (yield from self._sentence(self._messages(), objective, BEAMS)) or self._ready_question()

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
        return "?" in self._said or (
            first_word in self._samples.question_openers and not self._said.endswith((".", "!"))
        )

    def _ready_question(self) -> str:
        asked = " ".join(turn.text for turn in self._job.turns)
        return min(self._samples.questions, key=lambda line: (len(self._boost.tally(line).unknown), asked.rfind(line)))

    def _objective(self, span: LengthRange, endings: str) -> SentenceObjective:
        return SentenceObjective(
            self._boost,
            span,
            self._repetition,
            most_unknown=self._job.stretch,
            endings=endings,
            stock_phrases=self._samples.stock_phrases,
        )

    def _sentence(self, messages: Messages, objective: SentenceObjective, beams: Sequence[BeamParams]) -> Search[str]:
        search = BeamSearch(self._model.tokenizer, self._model.tokenizer.prompt(messages, objective.before))
        for params in beams:
            candidates = yield from search.run(objective, params)
            for candidate in sorted(candidates, key=lambda candidate: candidate.strain - candidate.score):
                if self._passes(candidate.text):
                    return candidate.text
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
