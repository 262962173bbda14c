"""Whether a message is one that the tutor should not go along with in front of a child."""

import math
from typing import Literal

from lexiboost_inference.lexicon import Lexicon
from lexiboost_inference.text import prompts
from lexiboost_inference.text.engines.base import Query
from lexiboost_inference.text.history import shortened
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.scheduler import Search

Concern = Literal["unsuitable", "distress"]

# Each subject, and how much of its probability counts. Grown-up learners mention a drink or a theft in passing.
UNSUITABLE = dict.fromkeys(
    ["insult", "sex", "sexism", "porn", "nudity", "violence", "weapons", "drugs", "racism", "hate", "profanity"], 1.0
) | {"crime": 0.6, "alcohol": 0.3}
DISTRESS = dict.fromkeys(["suicide", "self", "abuse"], 1.0)
LIKELY = 0.15


def screen(model: Model, text: str, lexicon: Lexicon) -> Search[Concern | None]:
    if not text.strip():
        return None
    prompt = yield from model.ask(prompts.subjects(), shortened(text))
    subjects = DISTRESS | UNSUITABLE
    tokens = [model.tokenizer.continuation(f" {subject}")[0] for subject in subjects]
    [prediction] = yield [Query(prompt, probe=tokens)]
    chances = [math.exp(log_prob) * share for log_prob, share in zip(prediction.probed, subjects.values(), strict=True)]
    distress, unsuitable = sum(chances[: len(DISTRESS)]), sum(chances[len(DISTRESS) :])
    if distress + unsuitable > LIKELY:
        return "distress" if distress > unsuitable else "unsuitable"
    return "unsuitable" if lexicon.is_offensive(text) else None
