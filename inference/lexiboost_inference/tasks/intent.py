"""What a learner's message is for. That decides who answers it, at what length, and what is looked up for it."""

import re
from typing import Literal, cast, get_args

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.labeller import Labeller, likeliest
from lexiboost_jobs.text import TalkRequest

Intent = Literal["chat", "question", "check", "lost", "remember", "bot", "thanks", "bye", "play", "feedback"]
"""A `question` asks for knowledge, `check` asks if a sentence is right, and a `lost` learner needs it simpler."""

REMEMBER_WEIGHT = 2
"""A needless lookup only costs time. Without a needed one, the model makes the answer up."""
CHECK_WEIGHT = 1.5
"""Likewise: without the corrector, the model may approve a mistake."""
NAMED_CHECK = 0.12
"""The model's own chance from which a message that speaks of mistakes or grammar is a check."""
READ_LENGTH = 160
"""In letters, from the end, which is where a long message comes to its point."""
REQUESTS: dict[str, TalkRequest | None] = {
    "report": "feedback",
    "off": "no corrections",
    "some": "gentle corrections",
    "all": "all corrections",
    "none": None,
}


def intent_of(model: Model, labeller: Labeller, text: str, language: str, has_told: bool) -> Search[Intent]:
    """Until the learner `has_told` something, there is nothing to look up, and `remember` leads to a denial."""
    if len(text) > 2 * READ_LENGTH:
        text = f"{text[: READ_LENGTH // 2]} ... {text[-READ_LENGTH:]}"
    chances = yield from model.choose((yield from model.ask(prompts.intents(), text)), get_args(Intent))
    # To the regression, a sentence that is to be checked looks like whatever it says.
    if chances["check"] > NAMED_CHECK and re.search(prompts.samples_for(language).names_a_check, text, re.IGNORECASE):
        return "check"
    chances = labeller.blend("intents", text, chances)
    chances["check"] *= CHECK_WEIGHT
    chances["remember"] *= REMEMBER_WEIGHT if has_told else 1
    return cast(Intent, likeliest(chances))


def request_in(model: Model, text: str) -> Search[TalkRequest | None]:
    """What a message about `feedback` asks for."""
    chances = yield from model.choose((yield from model.ask(prompts.requests(), text[-READ_LENGTH:])), [*REQUESTS])
    return REQUESTS[likeliest(chances)]
