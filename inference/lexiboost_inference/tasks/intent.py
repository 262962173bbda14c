"""What a learner's message is for. That decides how long the reply may be, and what is looked up for it."""

import math
from typing import Literal, cast, get_args

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts

Intent = Literal["chat", "question", "check", "lost", "remember", "bot", "thanks", "bye"]
"""A `question` asks for knowledge, `check` asks if a sentence is right, and a `lost` learner needs it simpler."""

REMEMBER_BIAS = math.log(3)
"""A needless lookup only costs time. Without a needed one, the model makes the answer up."""
READ_LENGTH = 160
"""In letters, from the end, which is where a long message comes to its point."""


def intent_of(model: Model, text: str, has_told: bool) -> Search[Intent]:
    """Until the learner `has_told` something, there is nothing to look up, and `remember` leads to a denial."""
    chances = yield from model.choose((yield from model.ask(prompts.intents(), text[-READ_LENGTH:])), get_args(Intent))
    if has_told:
        chances["remember"] += REMEMBER_BIAS
    return cast(Intent, max(chances, key=chances.__getitem__))
