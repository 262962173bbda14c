"""The LLM-guided recogniser of Higuchi et al. (2023), which spends the language model only where it has doubts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexiboost_inference.asr.ctc import CtcScorer, greedy, spell
from lexiboost_inference.asr.engine import EncodedAudio, WhisperEngine
from lexiboost_inference.asr.guide import Guide
from lexiboost_inference.asr.search import Beam, Hypothesis, Search
from lexiboost_inference.asr.weights import Trained
from lexiboost_jobs.base import Device


@dataclass(frozen=True, slots=True)
class Tuning:
    ctc_weight: float = 0.1
    fluency_weight: float = 0.25
    word_bonus: float = 0.5
    """Offsets the language model's liking for fewer words."""
    sure_lead: float = 1.5
    """With this lead over the next best wording, the first pass stands."""
    width: int = 5
    margin: float = 4.0

    @property
    def beam(self) -> Beam:
        return Beam(self.width, self.margin, 1 - self.ctc_weight)


class GuidedRecogniser:
    def __init__(self, engine: WhisperEngine, guide: Guide, weights: Trained) -> None:
        self.engine, self.guide, self.tuning = engine, guide, Tuning()
        self.hears_alone = not weights.origin.fresh_decoder
        """Whether the decoder also works with no guide, and so can make a first pass and tell the language."""
        self._bridge = weights.part("bridge")["weight"].numpy()

    @classmethod
    def load(cls, path: Path, device: Device) -> "GuidedRecogniser":
        weights = Trained.load(path)
        origin = weights.origin
        engine = WhisperEngine.load(origin.whisper, device, path)
        return cls(engine, Guide(origin.guide, origin.instruction, engine.tokens, device), weights)

    def recognise(self, heard: EncodedAudio, opened: Search, thorough: bool) -> list[Hypothesis]:
        """`opened` is a search with no guide. Only a thorough recognition has time for the language model."""
        first = self.joint(heard, opened) if self.hears_alone else []
        if first and (not thorough or len(first) == 1 or first[0].score - first[1].score > self.tuning.sure_lead):
            return first
        try:
            return self.rescored(self.guided(heard))
        finally:
            self.guide.forget()

    def joint(self, heard: EncodedAudio, search: Search) -> list[Hypothesis]:
        return search.run(self.tuning.beam, [CtcScorer(heard.letters, self.engine.tokens, self.tuning.ctc_weight)])

    def guided(self, heard: EncodedAudio) -> list[Hypothesis]:
        prompt = self.guide.prompt(greedy(heard.letters))
        search = Search(self.engine, heard, "en", lambda texts: self.guide.states(prompt, texts) @ self._bridge)
        return self.joint(heard, search)

    def rescored(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        best = list(hypotheses[: self.tuning.width])
        if len(best) < 2:
            return best
        sentences = [self.engine.tokens.decode(one.tokens).strip() for one in best]
        extras = (
            self.tuning.fluency_weight * fluency + self.tuning.word_bonus * len(spell(sentence).split())
            for sentence, fluency in zip(sentences, self.guide.fluency(sentences), strict=True)
        )
        rescored = [replace(one, score=one.score + extra) for one, extra in zip(best, extras, strict=True)]
        return sorted(rescored, key=lambda one: -one.score)
