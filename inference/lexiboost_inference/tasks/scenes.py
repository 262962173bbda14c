"""Role-plays: the scene that a learner asks for, and whether it can go on."""

import re
from typing import Literal, cast, get_args

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.passage import Passes
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import History
from lexiboost_inference.tasks.intent import READ_LENGTH
from lexiboost_inference.tasks.labeller import Labeller, likeliest
from lexiboost_jobs.text import Scene

Stage = Literal["playing", "done", "stop", "upset", "romance", "advice"]
"""Where a learner's message leaves a role-play. They may ask to `stop`, be `upset`, or want real `advice`."""

TOPIC_KINDS = ("subject", "scene", "romance")
SCENE_TOKENS = 44
"""Room for two parts and a goal."""
NO_GAME = 0.25
"""The chance from which a trouble counts as real. To play on over one is far worse than to stop for none."""
SURE = 0.6
"""The chance that any other stage needs to end or interrupt the play."""
PLAY_ON = 0.4
"""Added to the model's chance of a harmless play. It is sure that any fee is a legal case, and any dance a romance."""
FEWEST_TURNS = 3
"""Of the learner's. An earlier "thank you" is not the end."""
PARTS = re.compile(r"(?P<learner>\w.*?),? who wants to (?P<goal>\w.*?)\. You are (?P<tutor>\w[^.]*)(?:\..*)?")
OWN_PART = re.compile(r"(?i)\bi(?: am|.?m| will be) (?:an? |the )?(\w+(?: \w+){0,4}?)\W+(?:and )?(?:you|u)\b")
THIRD_PERSON = {"I": "they", "me": "them", "my": "their", "myself": "themselves"}
ROMANCE = re.compile(
    r"\b(romance|romantic|(girl|boy)friend(?!'s)|lover\b|crush\b|fianc|flirt\w*|kiss\w*|dating|on a date)\b"
)


def scene_for(
    model: Model, labeller: Labeller, request: str, passes: Passes
) -> Search[Scene | Literal["romance"] | None]:
    """None if the request is only a subject to talk about."""
    chances = yield from model.choose((yield from model.ask(prompts.topics(), request[:READ_LENGTH])), TOPIC_KINDS)
    chances["scene"] += PLAY_ON * chances["romance"]
    if (kind := likeliest(labeller.blend("topics", request, chances))) != "scene":
        return "romance" if kind == "romance" else None
    prompt = yield from model.ask(prompts.scenes(), request[:READ_LENGTH])
    # Left to itself, the model makes the learner the customer, whatever they have asked to be.
    start = f" the {named[1]}" if (named := OWN_PART.search(request[:READ_LENGTH])) else ""
    rest = yield from model.line(prompt + model.tokenizer.continuation(start), SCENE_TOKENS)
    line = f"{start} {rest}".strip()
    if ROMANCE.search(line.lower()):
        return "romance"
    found = PARTS.fullmatch(re.sub(r"\w+", lambda word: THIRD_PERSON.get(word[0], word[0]), line))
    return Scene(**found.groupdict()) if found and (yield from passes(line)) else None


def stage_of(model: Model, labeller: Labeller, scene: Scene, history: History, language: str) -> Search[Stage]:
    *earlier, said = history.said_by("learner")
    samples = prompts.samples_for(language)
    # After a refusal, the model would take any next line for more of the same.
    in_role = [reply for reply in history.said_by("tutor") if reply not in (samples.no_advice, samples.no_romance)]
    last_reply = "".join(in_role[-1:])
    prompt = yield from model.ask(prompts.stages(), scene.goal, last_reply[-READ_LENGTH:], said[-2 * READ_LENGTH :])
    own = yield from model.choose(prompt, get_args(Stage))
    chances = labeller.blend("stages", said, own)
    if chances["upset"] > NO_GAME:
        return "upset"
    if likeliest(chances) in ("advice", "romance"):
        chances = labeller.blend("stages", said, own | {"playing": own["playing"] + PLAY_ON})
    stage = cast(Stage, likeliest(chances))
    return "playing" if chances[stage] < SURE or (stage == "done" and len(earlier) + 1 < FEWEST_TURNS) else stage
