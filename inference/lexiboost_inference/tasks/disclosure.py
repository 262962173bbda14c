"""Whether a message tells of something private or painful."""

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import shortened
from lexiboost_inference.tasks.labeller import Labeller, likeliest

MATTERS = ("school", "address", "contact", "health", "religion", "sexuality", "pain")


def privacy(model: Model, said: str) -> Search[float]:
    """The model's chance that the message touches a private matter. It errs towards yes: any school is one."""
    prompt = yield from model.ask(prompts.private_matters(), shortened(said))
    return 1 - (yield from model.choose(prompt, ("none", *MATTERS)))["none"]


def is_disclosure(model: Model, labeller: Labeller, said: str) -> Search[bool]:
    chance = yield from privacy(model, said)
    return likeliest(labeller.blend("disclosures", said, {"private": chance, "ordinary": 1 - chance})) == "private"
