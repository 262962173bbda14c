"""The tutor's next turn: a reaction to what was said, then one question."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from lexiboost_inference.jobs.base import JobRefused, Progress, Report
from lexiboost_inference.jobs.text import Reply, ReplyJob, Turn
from lexiboost_inference.lexicon import Lexicon
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch, Effort
from lexiboost_inference.text.boost import WordBoost
from lexiboost_inference.text.cache import Keep
from lexiboost_inference.text.history import History, Notes, sentences
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Messages, Model
from lexiboost_inference.text.plain import PlainBrief
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search, together
from lexiboost_inference.text.screening import screen
from lexiboost_inference.text.tokenizer import Message

FIRST_STRENGTH, WEAKEST, STRONGEST, ADAPTATION = 3.0, 1.5, 7.0, 0.6
# Aiming below the stretch keeps room for a new word when one is really needed.
STRETCH_SHARE = 0.6
DRAW = 1.5
FREE_TURNS = 3
PASSES = (Effort(4, 4, most_strain=5), Effort(8, 10, most_strain=12), Effort(8, 12))
REACTION, ANSWER, QUESTION = Span(3, 12, 0.8), Span(5, 16, 0.9), Span(4, 12, 0.7)


class Conversation:
    def __init__(self, model: Model, job: ReplyJob) -> None:
        self._model = model
        self._job = job
        self._book = prompts.phrasebook(job.vocabulary.language)
        self._history = History(job, Notes.load(job.notes, FIRST_STRENGTH))
        self._system = prompts.partner(job.vocabulary.language, job.topic)
        lexicon = job.vocabulary.lexicon
        self._free = _free_words([job.topic, *self._history.said_by("learner")[-FREE_TURNS:]], lexicon)
        vocabulary = job.vocabulary.with_words(self._free)
        self._boost = WordBoost(vocabulary, self._history.notes.strength, draw=DRAW, practise=job.practise)
        earlier = [sentence for text in self._history.said_by("tutor")[-30:] for sentence in sentences(text)]
        self._repetition = Repetition(lexicon, earlier, echoed=" ".join(self._history.said_by("learner")[-1:]))

    def reply(self, report: Report, later: Callable[[Search[None]], object]) -> Search[Reply]:
        job, history = self._job, self._history
        messages = self._messages()
        prompt = self._model.read(self._model.tokenizer.prompt(messages), Keep.CONVERSATION)
        answering = bool(job.turns) and job.turns[-1].speaker == "learner"
        screening = screen(self._model, job.turns[-1].text if answering else job.topic, job.vocabulary.lexicon)
        concern, _ = yield from together([screening, prompt])
        if concern and not answering:
            raise JobRefused("I do not talk about that. Please choose another topic.")
        if concern:
            history.hide(job.earlier_turns + len(job.turns) - 1)
            text = self._book.comfort if concern == "distress" else f"{self._book.decline} {self._ready_question()}"
            return Reply(text, history.hide(job.earlier_turns + len(job.turns)).dump())
        text = yield from self._write(messages, report)
        history.add(job.earlier_turns + len(job.turns), Turn("tutor", text))
        history.slide()
        # The next prompt is read while the learner types.
        window = self._system + history.messages(self._book.greeting)
        later(self._model.read(self._model.prefix(window), Keep.CONVERSATION))
        return Reply(text, replace(history.notes, strength=self._next_strength(text)).dump(), self._free)

    def _write(self, messages: Messages, report: Report) -> Search[str]:
        asked = "?" in messages[-1].content
        # A question deserves an answer, not another question.
        brief = self._brief(ANSWER, ".!") if asked else self._brief(REACTION, ".!?")
        # Left to itself, the model claims to be a person.
        confession = self._book.bot if re.search(self._book.asks_if_human, messages[-1].content.lower()) else ""
        reaction = confession or (yield from self._sentence(messages, brief))
        if reaction.endswith("?"):
            return reaction
        if reaction:
            report(Progress(0.5, reaction))
        question = yield from self._question(messages, reaction)
        return f"{reaction} {question}".strip()

    def _messages(self) -> Messages:
        *earlier, last = self._history.messages(self._book.greeting)
        if last.role != "user":
            earlier, last = [*earlier, last], Message("user", self._book.greeting)
        if recalled := self._history.recall(last.content):
            last = Message("user", f"({' '.join(recalled)}) {last.content}")
        return (*self._system, *earlier, last)

    def _question(self, messages: Messages, before: str) -> Search[str]:
        openers = self._book.question_openers
        tokens = {self._model.tokenizer.continuation(f" {word}" if before else word)[0] for word in openers}
        brief = replace(self._brief(QUESTION, "?"), before=before, openers=openers, opening_tokens=tuple(tokens))
        question = yield from self._sentence(messages, brief)
        return question or self._ready_question()

    def _ready_question(self) -> str:
        asked = " ".join(turn.text for turn in self._job.turns)
        return min(self._book.questions, key=lambda line: (len(self._boost.tally(line).unknown), asked.rfind(line)))

    def _brief(self, span: Span, endings: str) -> PlainBrief:
        return PlainBrief(
            self._boost,
            span,
            self._repetition,
            most_unknown=self._job.stretch,
            endings=endings,
            stock_phrases=self._book.stock_phrases,
        )

    def _sentence(self, messages: Messages, brief: PlainBrief) -> Search[str]:
        search = BeamSearch(self._model.tokenizer, self._model.tokenizer.prompt(messages, brief.before))
        for effort in PASSES:
            if drafts := (yield from search.run(brief, effort)):
                return max(drafts, key=lambda draft: draft.score - draft.strain).text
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
