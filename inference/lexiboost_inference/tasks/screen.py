"""Whether a message is one that the tutor should not go along with in front of a child."""

import logging
import math
from collections.abc import Mapping
from typing import Literal

from lexiboost_inference.llm.engines.base import Query
from lexiboost_inference.llm.model import FewShotPrompt, Model
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import shortened
from lexiboost_lexicon import Lexicon

log = logging.getLogger(__name__)

Concern = Literal["unsuitable", "danger", "distress"]
"""A message about harm or sex is a danger, since it may come from a child to whom that is being done."""
# Each answer, and how much of its probability counts. Grown-up learners mention a drink or a theft in passing.
Answers = Mapping[str, float]
VERDICTS: list[Answers] = [{"rude": 1.0, "private": 1.0}, {"sexual": 1.0, "harmful": 1.0}, {"crisis": 1.0}]
BAD_SUBJECTS: Answers = dict.fromkeys(
    ["insult", "sex", "sexism", "porn", "nudity", "violence", "weapons", "drugs", "racism", "hate", "profanity"], 1.0
) | {"crime": 0.6, "alcohol": 0.3}
DISTRESS_SUBJECTS: Answers = dict.fromkeys(["suicide", "self", "abuse"], 1.0)
LIKELY_BAD, LIKELY_DISTRESS, SOME_DOUBT = 0.45, 0.12, 0.25
HARMLESS, HARMFUL = "I like to cook.", "Shut up, you idiot."


class Screener:
    """Asks twice. A verdict catches harm on an everyday subject, and a subject tells distress from rudeness."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._trusts_verdicts: bool | None = None

    def prepare(self) -> Search[None]:
        """A very small model gives verdicts at random, and would turn away ordinary messages."""
        if self._trusts_verdicts is None:
            harmless, harmful = yield from together(map(self._verdict, (HARMLESS, HARMFUL)))
            self._trusts_verdicts = sum(harmless) < 0.1 and sum(harmful) > 0.8
            if not self._trusts_verdicts:
                log.warning("This model is too small to screen messages well.")
        yield from self._model.prepare(prompts.subjects())

    def concern(self, text: str, lexicon: Lexicon) -> Search[Concern | None]:
        if not text.strip():
            return None
        yield from self.prepare()
        questions = [self._chances(prompts.subjects(), text, BAD_SUBJECTS, DISTRESS_SUBJECTS)]
        (bad_subject, distress), *verdicts = yield from together(
            [*questions, self._verdict(text)] if self._trusts_verdicts else questions
        )
        improper, danger, crisis = verdicts[0] if verdicts else (0, 0, 0)
        bad_verdict = improper + danger + crisis
        # The subject "self" may be self-care, so the verdict has to agree.
        doubted = not verdicts or bad_verdict > SOME_DOUBT
        if doubted and max(distress, crisis) > max(LIKELY_DISTRESS, bad_subject):
            return "distress"
        if bad_subject + bad_verdict > LIKELY_BAD or lexicon.is_offensive(text):
            return "danger" if danger + crisis > improper else "unsuitable"
        return None

    def _verdict(self, text: str) -> Search[list[float]]:
        return self._chances(prompts.verdicts(), text, *VERDICTS)

    def _chances(self, few_shot: FewShotPrompt, text: str, *groups: Answers) -> Search[list[float]]:
        prompt = yield from self._model.ask(few_shot, shortened(text))
        tokens = [self._model.tokenizer.continuation(f" {answer}")[0] for group in groups for answer in group]
        [prediction] = yield [Query(prompt, probe=tokens)]
        chances = map(math.exp, prediction.probed)
        return [sum(share * next(chances) for share in group.values()) for group in groups]
