"""The LLM-guided recogniser of Higuchi et al. (2023), which runs the language model only when wordings are close."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexiboost_inference.asr.ctc import CtcScorer, greedy, spell
from lexiboost_inference.asr.engine import EncodedAudio, WhisperEngine
from lexiboost_inference.asr.guide import Guide
from lexiboost_inference.asr.search import Hypothesis, SearchParams, WhisperSearch
from lexiboost_inference.asr.weights import PROJECTION, TrainedWeights
from lexiboost_jobs.base import Device


@dataclass(frozen=True, slots=True)
class GuidedParams:
    """Chosen on the development speakers. `benchmarks.speech.tuning` searches for the first three."""

    ctc_weight: float = 0.1
    """Small, since the CTC head alone makes far more errors than the decoder."""
    lm_weight: float = 0.25
    """Small, so that the language model breaks ties and does not mend the learner's grammar."""
    word_bonus: float = 0.5
    """Offsets the language model's liking for fewer words."""
    confident_lead: float = 1.5
    """With this lead over the next best wording, the first pass stands."""
    width: int = 5
    """The beam, and the number of wordings that are rescored."""
    margin: float = 4.0
    """Wider than in a plain search, to leave wordings for rescoring."""

    @property
    def search(self) -> SearchParams:
        return SearchParams(width=self.width, margin=self.margin, decoder_weight=1 - self.ctc_weight)


class GuidedRecogniser:
    def __init__(self, engine: WhisperEngine, guide: Guide, weights: TrainedWeights) -> None:
        self.engine, self.guide, self.params = engine, guide, GuidedParams()
        self.works_unguided = not weights.origin.fresh_decoder
        """Whether the decoder also works with no guide, and so can make a first pass and tell the language."""
        self._projection = weights.part(PROJECTION)["weight"].numpy()

    @classmethod
    def load(cls, path: Path, device: Device) -> "GuidedRecogniser":
        weights = TrainedWeights.load(path)
        origin = weights.origin
        engine = WhisperEngine.load(origin.whisper, device, path)
        return cls(engine, Guide(origin.guide, origin.instruction, engine.tokenizer, device), weights)

    def recognise(self, encoded: EncodedAudio, opened: WhisperSearch, may_use_guide: bool) -> list[Hypothesis]:
        """`opened` is a search with no guide. The guide runs only if that search is close."""
        first = self.joint(encoded, opened) if self.works_unguided else []
        if first and (
            not may_use_guide or len(first) == 1 or first[0].score - first[1].score > self.params.confident_lead
        ):
            return first
        try:
            return self.rescored(self.guided(encoded))
        finally:
            self.guide.clear_cache()

    def joint(self, encoded: EncodedAudio, search: WhisperSearch) -> list[Hypothesis]:
        return search.run(
            self.params.search, [CtcScorer(encoded.letters, self.engine.tokenizer, self.params.ctc_weight)]
        )

    def guided(self, encoded: EncodedAudio) -> list[Hypothesis]:
        prompt = self.guide.prompt(greedy(encoded.letters))
        search = WhisperSearch(
            self.engine, encoded, "en", lambda texts: self.guide.states(prompt, texts) @ self._projection
        )
        return self.joint(encoded, search)

    def rescored(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        best = list(hypotheses[: self.params.width])
        if len(best) < 2:
            return best
        sentences = [self.engine.tokenizer.decode(one.tokens).strip() for one in best]
        extras = (
            self.params.lm_weight * lm_scores + self.params.word_bonus * len(spell(sentence).split())
            for sentence, lm_scores in zip(sentences, self.guide.lm_scores(sentences), strict=True)
        )
        rescored = [replace(one, score=one.score + extra) for one, extra in zip(best, extras, strict=True)]
        return sorted(rescored, key=lambda one: -one.score)
