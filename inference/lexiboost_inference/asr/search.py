"""Beam search over the decoder, joined by other scorers. Hypotheses far behind the best are pruned."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexiboost_inference.asr.audio import Floats
from lexiboost_inference.asr.engine import Decoding, EncodedAudio, WhisperEngine
from lexiboost_inference.asr.network import MAX_TOKENS

TokenIds = tuple[int, ...]
Scorer = Callable[[Sequence[TokenIds]], Sequence[float]]
"""The weighted log-probability of each text: as a whole if it closes with the end token, else as a prefix."""
Guidance = Callable[[Sequence[TokenIds]], Floats]
"""For each text, what is added to the decoder's input at its last token."""

# Scripts that take a token for each byte come near this.
MAX_TOKENS_A_SECOND = 30
# A learner may practise a phrase several times, but a decoder that has lost its place repeats it for ever.
MAX_REPEATS = 12
# In tokens: about one sentence.
LONGEST_LOOP = 16
# Two wordings of the same speech may differ by this many tokens, so only a shorter one is penalised.
SLACK_TOKENS = 2
# In nats, for each further token. It offsets the head start of a text that stops early.
MISSING_TOKEN_PENALTY = 0.8
# Other scorers cost more than the decoder, so they see only this many candidates for each place in the beam.
SCORED_PER_BEAM = 6


@dataclass(frozen=True, slots=True)
class SearchParams:
    width: int = 5
    """The beam of Whisper's own command line."""
    margin: float = 3.0
    """A hypothesis is dropped when it falls this far behind the best one."""
    decoder_weight: float = 1.0
    """Less than 1 when other scorers take a share."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: TokenIds = ()
    probabilities: tuple[float, ...] = ()
    """For each token, the decoder's probability of it in any case and with any punctuation."""
    decoder_score: float = 0.0
    score: float = 0.0
    normalised: str = ""
    """The text without case or punctuation."""
    path: tuple[int, ...] = ()
    """Its nodes in the tree of `Decoding`."""


class WhisperSearch:
    def __init__(
        self, engine: WhisperEngine, encoded: EncodedAudio, code: str, guidance: Guidance | None = None
    ) -> None:
        self._tokenizer, self._guidance = engine.tokenizer, guidance
        self._decoding = Decoding(engine, encoded)
        prompt = engine.tokenizer.prompt(code)
        self._steps = min(MAX_TOKENS - len(prompt), math.ceil(MAX_TOKENS_A_SECOND * encoded.seconds))
        paths = [range(length + 1) for length in range(len(prompt))]
        first_guidance = np.pad(guidance([()]), ((len(prompt) - 1, 0), (0, 0))) if guidance else None
        scores, candidates, special = self._decoding.extend(prompt, paths, first_guidance)
        self._opening = Hypothesis(path=tuple(paths[-1])), scores[-1:], candidates[-1:]
        self._special = np.exp(special)

    @property
    def no_speech(self) -> float:
        """The probability that nobody speaks."""
        return float(self._special[self._tokenizer.no_speech - self._tokenizer.end])

    @property
    def languages(self) -> dict[str, float]:
        """The probability of each language, whichever one the search was opened in."""
        probabilities = {
            code: float(self._special[token - self._tokenizer.end]) for code, token in self._tokenizer.languages.items()
        }
        total = sum(probabilities.values()) or 1.0
        return {code: probability / total for code, probability in probabilities.items()}

    def run(self, params: SearchParams, scorers: Sequence[Scorer] = ()) -> list[Hypothesis]:
        """Finished hypotheses, all in different words, the best first."""
        root, scores, candidates = self._opening
        alive = [root]
        finished: list[Hypothesis] = []
        leader: Hypothesis | None = None
        reached: dict[tuple[str, bool], float] = {}
        while True:
            rows = zip(alive, scores.tolist(), candidates.tolist(), strict=True)
            children = self._ranked([child for row in rows for child in self._children(*row, params)], params, scorers)
            if children and not leader and children[0].tokens[-1] == self._tokenizer.end:
                leader = children[0]
            floor = max((one.score for one in [*children[:1], leader] if one), default=0) - params.margin
            alive = []
            for child in children:
                if len(alive) == params.width or child.score < floor:
                    break
                if child.tokens[-1] == self._tokenizer.end:
                    finished.append(child)
                elif len(child.tokens) == self._steps or _loops(child.tokens):
                    finished.append(replace(child, score=child.score - len(child.tokens)))
                elif self._is_new(child, reached) or not alive:
                    alive.append(replace(child, path=(*child.path, self._decoding.size + len(alive))))
            if not alive:
                return _best_first(finished, leader)
            guidance = self._guidance([one.tokens for one in alive]) if self._guidance else None
            last = [one.tokens[-1] for one in alive]
            scores, candidates, _ = self._decoding.extend(last, [one.path for one in alive], guidance)

    def _is_new(self, child: Hypothesis, reached: dict[tuple[str, bool], float]) -> bool:
        """Hypotheses that differ only in case or punctuation would crowd out those in other words."""
        place = child.normalised, bool(self._tokenizer.normalise(child.tokens[-1]))
        reached[place] = max(child.score, reached.get(place, -math.inf))
        return reached[place] == child.score

    def _children(
        self, parent: Hypothesis, scores: list[float], tokens: list[int], params: SearchParams
    ) -> list[Hypothesis]:
        forms = [self._tokenizer.normalise(token) for token in tokens]
        probabilities = dict.fromkeys(forms, 0.0)
        for form, score in zip(forms, scores, strict=True):
            probabilities[form] += math.exp(score)
        # A word is no less certain because a comma could have come before it.
        words = max(1 - probabilities.get("", 0.0), 1e-6)
        return [
            Hypothesis(
                (*parent.tokens, token),
                (*parent.probabilities, probabilities[form] / words if form else 1.0),
                parent.decoder_score + score,
                normalised=parent.normalised + form,
                path=parent.path,
            )
            for token, score, form in zip(tokens, scores, forms, strict=True)
            # Speech was found, so the text cannot end before it has begun.
            if score > scores[0] - 2 * params.margin / params.decoder_weight
            and (parent.tokens or token != self._tokenizer.end)
        ]

    def _ranked(self, children: list[Hypothesis], params: SearchParams, scorers: Sequence[Scorer]) -> list[Hypothesis]:
        children = sorted(children, key=lambda child: -child.decoder_score)[: SCORED_PER_BEAM * params.width]
        scores = np.array([params.decoder_weight * child.decoder_score for child in children])
        for scorer in scorers:
            scores += scorer([child.tokens for child in children])
        return [replace(children[at], score=float(scores[at])) for at in np.argsort(-scores, kind="stable")]


def _best_first(finished: list[Hypothesis], leader: Hypothesis | None) -> list[Hypothesis]:
    """The leader is the first hypothesis that ended at the head of the beam.

    A plain sum favours stopping at the first full stop, and a mean favours saying it all twice. So the sum counts, and
    a hypothesis that is well short of the leader pays for the tokens that it lacks.
    """
    full = len(leader.tokens) - SLACK_TOKENS if leader else 0
    charged = (
        replace(one, score=one.score - MISSING_TOKEN_PENALTY * max(0, full - len(one.tokens))) for one in finished
    )
    best: dict[str, Hypothesis] = {}
    for one in sorted(charged, key=lambda one: -one.score):
        best.setdefault(one.normalised, one)
    return list(best.values())


def _loops(tokens: TokenIds) -> bool:
    return any(tokens[-size * MAX_REPEATS :] == tokens[-size:] * MAX_REPEATS for size in range(1, LONGEST_LOOP + 1))
