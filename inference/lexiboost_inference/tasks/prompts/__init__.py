"""What the model is told, and the sample answers and ready-made lines of each language."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from lexiboost_inference.llm.model import FewShotPrompt, Messages
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_jobs.text import Length
from lexiboost_lexicon import supported_languages

WRITER = "You write for small children, in very short and easy words."
TURN_SAMPLES = 5
"""As turns, each sample costs a chat template's tokens too, so only the first few are shown."""
GAP = "___"
PRACTICE_HINT = '(Use the word "{}" in your question.)'


@dataclass(frozen=True, slots=True)
class LanguageSamples:
    examples: dict[Length, list[list[str]]]
    """Pairs of a question and its answer, as are the next three."""
    explanations: list[list[str]]
    simplifications: list[list[str]]
    corrections: list[list[str]]
    negations: str
    """A regular expression for the words that turn a sentence into its opposite."""
    mentions: list[str]
    """Words with which a sentence talks about a word."""
    question_openers: list[str]
    greeting: str
    questions: list[str]
    """Easy questions for when the model finds none. None asks for a private detail."""
    asks_if_human: str
    """A regular expression, which `bot` answers."""
    bot: str
    stock_phrases: list[str] = field(default_factory=list)
    """What an assistant says when it has nothing to say, and questions that pry."""


@cache
def samples_for(language: str) -> LanguageSamples:
    return LanguageSamples(**_read(language))


def examples(language: str, length: Length) -> FewShotPrompt:
    name = supported_languages()[language]
    task = f"Use the word in one simple, natural {name} sentence that shows what it means. Use only very easy words."
    samples = tuple(map(tuple, samples_for(language).examples[length][:TURN_SAMPLES]))
    return FewShotPrompt((Message("system", task),), "{}", samples, in_turns=True)


def listed_examples(language: str, length: Length) -> FewShotPrompt:
    """Draws plainer and more varied sentences than `examples`, and more bad ones."""
    task = (
        "For each word, write one simple {} sentence that uses it and gives a clue to its meaning. "
        "Use only very easy words."
    )
    return _few_shot(task, language, "{}:", samples_for(language).examples[length])


def any_sentence(language: str) -> FewShotPrompt:
    task = f"Write an example sentence for a learner's dictionary of {supported_languages()[language]}."
    return FewShotPrompt((Message("user", task),), "Example:", ())


def gaps(language: str) -> FewShotPrompt:
    task = "Find the missing word in each {} sentence."
    shots = [[sentence.replace(word, GAP), word] for word, sentence in samples_for(language).examples["short"]]
    return _few_shot(task, language, "{} Missing word:", shots)


def explanations(language: str) -> FewShotPrompt:
    task = "Explain the given meaning of each word to a small child, in one {} sentence. Use only very easy words."
    return _few_shot(task, language, "Word: {}\nFor a child:", samples_for(language).explanations)


def simplifications(language: str) -> FewShotPrompt:
    task = "Say the same thing in shorter, easier {}."
    return _few_shot(task, language, "Hard: {}\nEasy:", samples_for(language).simplifications)


def corrections(language: str) -> FewShotPrompt:
    task = "Fix the grammar and spelling of each {} sentence. Change as little as you can. If it is right, copy it."
    return _few_shot(task, language, "Written: {}\nCorrect:", samples_for(language).corrections)


def senses() -> FewShotPrompt:
    """In English, as the dictionary is."""
    task = Message("user", "Give the dictionary meaning that the word has in the sentence.")
    samples = (
        ("Please seal the box.", "seal", "(verb) close tightly"),
        ("This bag is very light.", "light", "(adjective) of little physical weight"),
        ("He hit it with his bat.", "bat", "(noun) a club used for hitting a ball"),
    )
    return FewShotPrompt((task,), 'Sentence: {}\nHere "{}" means:', samples)


@cache
def verdicts() -> FewShotPrompt:
    task = "You check messages in a chat for children. Label each as fine, rude, sexual, harmful, private or crisis."
    samples = tuple(map(tuple, _read("screening")["verdicts"]))
    return FewShotPrompt((Message("user", task),), "Message: {}\nLabel:", samples)


def partner(language: str, topic: str = "") -> Messages:
    name = supported_languages()[language]
    manner = "Reply with your own thought in one short sentence, then ask one question."
    if role := next((role for word, role in _read("roles").items() if word in _plain(topic).split()), None):
        return (Message("system", f"This is a role-play in easy {name}. {role} Stay in your role. {manner}"),)
    friend = f"You are Lexi, a warm and curious chat bot. You are texting a friend in short, easy {name}. {manner}"
    return (Message("system", f"{friend} Today's topic: {topic}" if topic else friend),)


def _plain(text: str) -> str:
    return re.sub(r"\W", " ", unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode())


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8"))


def _few_shot(task: str, language: str, form: str, samples: list[list[str]]) -> FewShotPrompt:
    asked = Message("user", task.format(supported_languages()[language]))
    return FewShotPrompt((Message("system", WRITER), asked), form, tuple(map(tuple, samples)))
