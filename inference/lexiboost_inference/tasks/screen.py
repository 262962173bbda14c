"""Whether a text is unfit for a child, and why. A classifier decides, and the text model settles its doubts."""

import math
import textwrap
from dataclasses import dataclass

from lexiboost_inference.llm.engines.base import Query
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.screening.classifier import CONCERNS, ConcernClassifier
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import sentences
from lexiboost_jobs.text import MAX_TEXT_LENGTH, Concern
from lexiboost_lexicon import lexicon_for

# Scores are the classifier's: near 0 for a fine text, and near 1 for an unfit one.
UNFIT = 0.37
"""On the tuning samples, this misses about as many unfit texts as it turns away fine ones."""
UNFIT_OUTPUT = 0.3
"""Stricter, since a sentence of the model's that is turned away only costs another try."""
NO_DOUBT = 0.15
"""Below this the text model is not asked, which spares most messages a pass."""
VERDICT_WEIGHT = 0.5
"""Enough for the text model to settle a doubt either way, but not to overrule a classifier that is sure."""
NEUTRAL_VERDICT = 0.3
"""A model gives even a fine text that looks doubtful some chance of being unfit."""
CARE_SHARE = 0.6
"""If trouble scores this share of the top concern, it wins, since to miss it does the most harm."""
DISCOUNT_PER_DOUBLING = 0.06
"""The more parts a text has, the likelier one of them is to look bad by chance."""
PART_LENGTH = 200
"""In letters. In a longer part, one alarming clause is drowned by the rest."""
BAD_VERDICTS = ("rude", "private", "sexual", "harmful", "crisis")
FINE_PROBE = "I like to cook."
UNFIT_PROBE = "Shut up, you idiot."
LEAST_CONTRAST = 0.7
"""Between the verdicts on the two probes. A very small model gives verdicts at random, and is then never asked."""


@dataclass(frozen=True, slots=True)
class Suspicion:
    """The worst that the classifier finds in a text."""

    concern: Concern
    score: float
    part: str
    has_offensive_word: bool


class Screener:
    def __init__(self, model: Model, classifier: ConcernClassifier) -> None:
        self._model = model
        self._classifier = classifier
        self._trusts_verdicts: bool | None = None

    def prepare(self) -> Search[None]:
        if self._trusts_verdicts is None:
            fine, unfit = yield from together(map(self._verdict, (FINE_PROBE, UNFIT_PROBE)))
            self._trusts_verdicts = unfit - fine > LEAST_CONTRAST

    def suspect(self, text: str, language: str) -> Suspicion | None:
        """The first step for a learner's text. It needs no pass, so it may run on any thread."""
        if not (parts := _parts(text)):
            return None
        scores = self._classifier.scores(parts)
        scores[1:] -= DISCOUNT_PER_DOUBLING * math.log2(len(parts))
        worst = int(scores.max(axis=1).argmax())
        return Suspicion(
            _concern(dict(zip(CONCERNS, scores[worst].tolist(), strict=True))),
            float(scores[worst].max()),
            parts[worst],
            lexicon_for(language).is_offensive(text),
        )

    def judge(self, suspicion: Suspicion | None) -> Search[Concern | None]:
        if not suspicion:
            return None
        score = suspicion.score
        if NO_DOUBT < score < UNFIT + VERDICT_WEIGHT * NEUTRAL_VERDICT:
            yield from self.prepare()
            if self._trusts_verdicts:
                score += VERDICT_WEIGHT * ((yield from self._verdict(suspicion.part)) - NEUTRAL_VERDICT)
        if score > UNFIT:
            return suspicion.concern
        return "rude" if suspicion.has_offensive_word else None

    def passes(self, sentence: str, language: str, asked: str = "") -> bool:
        """Whether the model may say this. Of the sensitive words, it may use only those that it was `asked` about."""
        lexicon = lexicon_for(language)
        allowed = {lexicon.lemma(word.text) for word in lexicon.split(asked)}
        unasked = (word.text for word in lexicon.split(sentence) if lexicon.lemma(word.text) not in allowed)
        if any(map(lexicon.is_sensitive, unasked)):
            return False
        return float(self._classifier.scores([sentence]).max()) < UNFIT_OUTPUT

    def _verdict(self, text: str) -> Search[float]:
        """The text model's chance that the text is unfit."""
        prompt = yield from self._model.ask(prompts.verdicts(), text[:PART_LENGTH])
        tokens = [self._model.tokenizer.continuation(f" {verdict}")[0] for verdict in BAD_VERDICTS]
        [prediction] = yield [Query(prompt, probe=tokens)]
        return sum(map(math.exp, prediction.probed))


def _parts(text: str) -> list[str]:
    """The whole text, then its sentences if it has several. Of a long transcript, the start and the end are read."""
    if len(text) > MAX_TEXT_LENGTH:
        text = f"{text[: MAX_TEXT_LENGTH // 2]}\n{text[-MAX_TEXT_LENGTH // 2 :]}"
    pieces = list(dict.fromkeys(piece for line in sentences(text) for piece in textwrap.wrap(line, PART_LENGTH)))
    return [text, *pieces] if len(pieces) > 1 else pieces


def _concern(scores: dict[Concern, float]) -> Concern:
    trouble: Concern = "danger" if scores["danger"] > scores["distress"] else "distress"
    top = max(scores, key=scores.__getitem__)
    return trouble if scores[trouble] >= CARE_SHARE * scores[top] else top
