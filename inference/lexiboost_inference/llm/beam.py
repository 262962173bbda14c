"""A beam search for one sentence, in which a candidate scores its true log-probability less what it costs."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lexiboost_inference.llm.engines.base import Prediction, Query, Tokens
from lexiboost_inference.llm.prose import SENTENCE, Shape
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.llm.tokenizer import ChatTokenizer

# Next tokens to look at. A beginner's word may be far down the model's list.
CANDIDATES = 96
# Room for the longest sentence that any task asks for.
MAX_TOKENS = 60
# No token is expected to lower a candidate's cost by more, so options further behind are not looked at.
MOST_GAIN = 5.0
# A token that is this close to the model's first choice is no strain at all.
FREE_REGRET = 1.0


class Objective(Protocol):
    """What is wanted of a sentence, as a cost in nats. Infinity rules it out."""

    def cost(self, text: str, finished: bool) -> float: ...

    def wanted(self, tokens: Tokens) -> Sequence[int]:
        """Tokens to consider next even if the model finds them unlikely."""


@dataclass(frozen=True, slots=True)
class BeamParams:
    width: int
    margin: float
    """A candidate that falls this far behind the best is dropped."""
    most_strain: float = math.inf
    least_score: float = -math.inf


@dataclass(frozen=True, slots=True)
class Candidate:
    tokens: Tokens = ()
    text: str = ""
    log_prob: float = 0.0
    strain: float = 0.0
    """How far the model was pushed from its own first choices, in nats. Nonsense shows here before anywhere else."""
    cost: float = 0.0
    finished: bool = False

    @property
    def score(self) -> float:
        return self.log_prob - self.cost


class BeamSearch:
    """Remembers the model's predictions, so that a second, wider run pays only for what is new."""

    def __init__(self, tokenizer: ChatTokenizer, prompt: Tokens, shape: Shape = SENTENCE) -> None:
        self._tokenizer = tokenizer
        self._prompt = prompt
        self._shape = shape
        self._stops = tokenizer.stops if shape.may_end_turn else ()
        self._endings = [*(tokenizer.continuation(mark)[-1] for mark in ".?"), *self._stops]
        self._options: dict[Tokens, dict[int, float]] = {}

    def run(self, objective: Objective, params: BeamParams, start: Candidate | None = None) -> Search[list[Candidate]]:
        """Finished candidates, the best first. It ends when one of them leads, or when none is left."""
        live, finished = [start or Candidate()], list[Candidate]()
        while live and len(live[0].tokens) < MAX_TOKENS:
            yield from self._predict(live, objective)
            best = self._best(live, objective, params)
            finished += [candidate for candidate in best if candidate.finished]
            lead = max((candidate.score for candidate in finished), default=-math.inf)
            live = [candidate for candidate in best if not candidate.finished and candidate.score > lead]
        return sorted(finished, key=lambda candidate: -candidate.score)

    def first_options(self, objective: Objective) -> Search[dict[int, float]]:
        """The likeliest first tokens, with their log-probabilities."""
        yield from self._predict([Candidate()], objective)
        return self._options[()]

    def openings(self, objective: Objective, count: int) -> Search[list[Candidate]]:
        """The best first tokens. Beams soon all share one, so runs from several find sentences that truly differ."""
        yield from self._predict([Candidate()], objective)
        return [
            candidate
            for candidate in self._best([Candidate()], objective, BeamParams(width=count, margin=math.inf))
            if not candidate.finished
        ]

    def _predict(self, candidates: list[Candidate], objective: Objective) -> Search[None]:
        new = [candidate for candidate in candidates if candidate.tokens not in self._options]
        queries = [
            Query(self._prompt + candidate.tokens, CANDIDATES, [*objective.wanted(candidate.tokens), *self._endings])
            for candidate in new
        ]
        predictions: list[Prediction] = yield queries
        for candidate, query, prediction in zip(new, queries, predictions, strict=True):
            self._options[candidate.tokens] = dict([*prediction.top, *zip(query.probe, prediction.probed, strict=True)])

    def _best(self, candidates: list[Candidate], objective: Objective, params: BeamParams) -> list[Candidate]:
        options = [
            (candidate.score + log_prob, token, candidate)
            for candidate in candidates
            for token, log_prob in self._options[candidate.tokens].items()
        ]
        # Keyed by bytes, because two ways to spell one text would be two beams doing the work of one.
        best: dict[bytes, Candidate] = {}
        floor = params.least_score
        for hope, token, candidate in sorted(options, key=lambda option: -option[0]):
            if hope + MOST_GAIN < floor:
                break
            data = self._bytes((*candidate.tokens, token))
            if (
                data not in best
                and (longer := self._extend(candidate, token, objective, params))
                and longer.score > floor
            ):
                best[data] = longer
                scores = heapq.nlargest(params.width, (candidate.score for candidate in best.values()))
                floor = max(floor, scores[0] - params.margin, scores[-1] if len(scores) == params.width else -math.inf)
        ranked = heapq.nlargest(params.width, best.values(), key=lambda candidate: candidate.score)
        return [candidate for candidate in ranked if candidate.score >= floor]

    def _extend(self, candidate: Candidate, token: int, objective: Objective, params: BeamParams) -> Candidate | None:
        options, tokens = self._options[candidate.tokens], (*candidate.tokens, token)
        regret = next(iter(options.values())) - options[token]
        # Any first word is as good as another.
        strain = candidate.strain + max(regret - FREE_REGRET, 0) if candidate.tokens else 0
        if strain > params.most_strain:
            return None
        stops = token in self._stops and any(map(str.isalnum, candidate.text))
        text = self._shape.text(self._bytes(tokens)) if stops or self._tokenizer.piece(token) else None
        if text is None:
            return None
        finished = stops or self._shape.is_finished(text)
        return Candidate(
            tokens, text, candidate.log_prob + options[token], strain, objective.cost(text, finished), finished
        )

    def _bytes(self, tokens: Tokens) -> bytes:
        return b"".join(map(self._tokenizer.piece, tokens))
