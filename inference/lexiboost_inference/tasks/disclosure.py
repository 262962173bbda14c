"""Whether a message tells of something private or painful."""

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import shortened

MATTERS = ("school", "address", "contact", "health", "religion", "sexuality", "pain")


def is_disclosure(model: Model, said: str) -> Search[bool]:
    prompt = yield from model.ask(prompts.private_matters(), shortened(said))
    return (yield from model.choose(prompt, ("none", *MATTERS)))["none"] < 1 / 2
