"""What the model is told, and the sample answers and ready-made lines of each language."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lexiboost_inference.jobs.text import Length
from lexiboost_inference.lexicon import supported_languages
from lexiboost_inference.text.model import Messages
from lexiboost_inference.text.tokenizer import Message


@dataclass(frozen=True, slots=True)
class Phrasebook:
    examples: dict[Length, list[list[str]]]
    """Pairs of a question and its answer, as are the next three."""
    explanations: list[list[str]]
    simplifications: list[list[str]]
    corrections: list[list[str]]
    question_openers: list[str]
    greeting: str
    questions: list[str]
    """Easy questions for when the model finds none."""
    decline: str
    comfort: str


@cache
def phrasebook(language: str) -> Phrasebook:
    return Phrasebook(**tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text("utf-8")))


def examples(language: str, length: Length) -> Messages:
    task = "Write one simple {} sentence for a child that shows what the word means. Use only very easy words."
    return _lesson(task, language, phrasebook(language).examples[length])


def explanations(language: str) -> Messages:
    task = "Explain the meaning of the word to a small child, in one {} sentence. Use only very easy words."
    return _lesson(task, language, phrasebook(language).explanations)


def simplifications(language: str) -> Messages:
    task = "Say the same thing in shorter, easier {}."
    return _lesson(task, language, phrasebook(language).simplifications)


def corrections(language: str) -> Messages:
    task = "Fix the grammar and spelling of the {} text. Change as little as you can. If it is right, repeat it."
    return _lesson(task, language, phrasebook(language).corrections)


def partner(language: str, topic: str = "") -> Messages:
    task = (
        f"You are Lexi, a kind friend chatting with someone who is learning {supported_languages()[language]}. "
        "Answer what they say in one short, simple sentence, then ask one easy question about it."
    )
    return (Message("system", f"{task} The topic is: {topic}" if topic else task),)


def _lesson(task: str, language: str, pairs: list[list[str]]) -> Messages:
    turns = [turn for asked, said in pairs for turn in (Message("user", asked), Message("assistant", said))]
    return (Message("system", task.format(supported_languages()[language])), *turns)
