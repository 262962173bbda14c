"""Whether a text is unfit for a child, and why. A classifier clears the plain cases, and a probe judges the rest."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lexiboost_inference.llm.engines.base import Floats, Query
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.repetition import lemmas_of
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.screening.classifier import CONCERNS, ConcernClassifier
from lexiboost_inference.screening.probe import NO_DOUBT, ConcernProbe
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import sentences
from lexiboost_jobs.text import MAX_TEXT_LENGTH, Concern
from lexiboost_lexicon import lexicon_for

UNFIT = 0.7
"""The probe's chance from which a text is turned away. Above a half, as fewer messages than samples are unfit."""
UNFIT_OUTPUT = 0.5
"""Stricter, since a sentence of the model's that is turned away only costs another try."""
NO_DOUBT_OF_OUTPUT = 0.25
"""The classifier's score. The model's own sentences are seldom unfit, and never slyly so."""
CARE_SHARE = 0.6
"""If trouble scores this share of the top concern, it wins, since to miss it does the most harm."""
DISCOUNT_PER_DOUBLING = 0.06
"""The more parts a text has, the likelier one of them is to look bad by chance."""
PART_LENGTH = 200
"""In letters. In a longer part, one alarming clause is drowned by the rest."""


@dataclass(frozen=True, slots=True)
class Suspicion:
    """The worst that the classifier finds in a text."""

    part: str
    scores: Floats
    has_offensive_word: bool


class Screener:
    def __init__(self, model: Model, classifier: ConcernClassifier, probe: ConcernProbe) -> None:
        self._model = model
        self._classifier = classifier
        self._probe = probe

    def suspect(self, text: str, language: str) -> Suspicion | None:
        """The first step for a learner's text. It needs no pass, so it may run on any thread."""
        if not (parts := _parts(text)):
            return None
        scores = self._classifier.scores(parts)
        scores[1:] -= DISCOUNT_PER_DOUBLING * math.log2(len(parts))
        worst = int(scores.max(axis=1).argmax())
        # A short text is judged whole, since one sentence may explain another.
        part = text if len(text) <= PART_LENGTH else parts[worst]
        return Suspicion(part, scores[worst], lexicon_for(language).is_offensive(text))

    def judge(self, suspicion: Suspicion | None) -> Search[Concern | None]:
        if not suspicion:
            return None
        if suspicion.scores.max() > NO_DOUBT:
            [state] = yield from read_states(self._model, [suspicion.part])
            chance, scores = self._probe.judge(state, suspicion.scores)
            if chance > UNFIT:
                return _concern(dict(zip(CONCERNS, scores.tolist(), strict=True)))
        return "rude" if suspicion.has_offensive_word else None

    def passes(self, sentence: str, language: str, asked: str = "") -> Search[bool]:
        """Whether the model may say this. Of the sensitive words, it may use only those that it was `asked` about."""
        lexicon = lexicon_for(language)
        allowed = lemmas_of(asked, lexicon)
        unasked = (word.text for word in lexicon.split(sentence) if lexicon.lemma(word.text) not in allowed)
        if any(map(lexicon.is_sensitive, unasked)):
            return False
        [scores] = self._classifier.scores([sentence])
        if scores.max() < NO_DOUBT_OF_OUTPUT:
            return True
        [state] = yield from read_states(self._model, [sentence])
        return self._probe.judge(state, scores)[0] < UNFIT_OUTPUT


def load_screener(
    name: str, model: Model, classifier: ConcernClassifier, run: Callable[[Search[Floats]], Floats]
) -> Screener:
    """`run` takes a search to its end. It is used only the first time that the model called `name` is."""
    probe = ConcernProbe(name, classifier, repr(prompts.verdicts()), lambda texts: run(read_states(model, texts)))
    return Screener(model, classifier, probe)


def read_states(model: Model, texts: Sequence[str]) -> Search[Floats]:
    """The model's state where it is about to label each text."""
    yield from model.prepare(prompts.verdicts())
    asked = (prompts.verdicts().prompt(model.tokenizer, text[-2 * PART_LENGTH :]) for text in texts)
    predictions = yield [Query(prompt, hidden=True) for prompt in asked]
    return np.array([prediction.hidden for prediction in predictions])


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
