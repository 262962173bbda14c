"""What the model is told, and the sample answers and ready-made lines of each language."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from lexiboost_inference.llm.model import FewShotPrompt
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_jobs.text import Fact, Length
from lexiboost_lexicon import supported_languages

WRITER = "You write for small children, in very short and easy words."
TURN_SAMPLES = 7
"""As turns, each sample costs a chat template's tokens too, so only the first few are shown."""
GAP = "___"
TOLD = {"name": "My name is {}.", "work": "My work: {}.", "interest": "I like: {}.", "goal": "My goal: {}."}


@dataclass(frozen=True, slots=True)
class LanguageSamples:
    examples: dict[Length, list[list[str]]]
    """Questions, each with its answer, as are the next three."""
    explanations: list[list[str]]
    simplifications: list[list[str]]
    corrections: list[list[str]]
    negations: str
    """A regular expression for the words that turn a sentence into its opposite."""
    mentions: list[str]
    """Words with which a sentence talks about a word."""
    talk: list[list[str]]
    """Learners' messages, each with a model reply."""
    greeting: str
    cannot_say: str
    """The reply when the model finds none that passes the screen."""
    untold: str
    """The reply when a learner asks for something that the tutor does not remember."""
    mend: str
    """The reply when a learner asks about a wrong sentence, with a place for the right one."""
    private_words: str
    """A regular expression for words that no kept fact may hold."""
    asks_if_human: str
    """A regular expression, which `bot` answers."""
    bot: str
    asks_if_right: str = ""
    """A regular expression for the words with which a learner asks to have a sentence checked."""
    praise: list[str] = field(default_factory=list)
    """What a model says to a question as if it were an answer."""
    human_claims: list[str] = field(default_factory=list)
    """How a model begins to make up a life of its own."""
    surname: str = "(?!)"
    """A regular expression for a message whose name may not be a first name."""
    run_on: str = "(?!)"
    """A regular expression for the start of two sentences that are joined by only a comma."""
    stock_phrases: list[str] = field(default_factory=list)
    """What an assistant says when it has nothing to say."""
    prying: list[str] = field(default_factory=list)
    """Questions that nobody should ask a child."""


@cache
def samples_for(language: str) -> LanguageSamples:
    return LanguageSamples(**_read(language))


def examples(language: str, length: Length) -> FewShotPrompt:
    name = supported_languages()[language]
    task = (
        f"Use the word, in its most common meaning, in one natural {name} sentence. A beginner who does not know the "
        "word must be able to guess it from the rest. Use only very easy words."
    )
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
    task = "Explain what the word means in its sentence, to a child, in one {} sentence. Use only very easy words."
    return _few_shot(task, language, "Sentence: {}\nWord: {}\nFor a child:", samples_for(language).explanations)


def sense_choices() -> FewShotPrompt:
    """In English, as the dictionary is."""
    samples = [
        [
            "He swung the bat. A bat is a stick for games.",
            "bat",
            "A) a flying mammal. B) a club for hitting a ball.",
            "B",
        ],
        ["Her post got many likes. A post is a message online.", "post", "A) an upright pole. B) a job.", "none"],
        ["Seal the box. To seal is to close well.", "seal", "A) close tightly. B) hunt seals. C) decide finally.", "A"],
        ["It is a mild day. Mild means not cold.", "mild", "A) not severe. B) humble. C) warm and pleasant.", "C"],
    ]
    task = "Choose the definition that the word has in the text, or none."
    return _listed(task, "Text: {}\nDefinitions of {}: {}\nAnswer:", samples)


def phrase_meanings() -> FewShotPrompt:
    task = "Give the usual meaning of each phrase, in a few words. If it is an idiom, give the idiom's."
    samples = [
        ["spill the beans", "to tell a secret"],
        ["bus stop", "a place to wait for the bus"],
        ["put off", "to do later"],
        ["estar en las nubes", "to not pay attention"],
    ]
    return _listed(task, "{}:", samples)


def simplifications(language: str) -> FewShotPrompt:
    task = (
        f"A beginner did not understand this. Say it again in shorter, easier {supported_languages()[language]}. "
        "Keep its meaning and its question. Do not answer it."
    )
    samples = tuple(map(tuple, samples_for(language).simplifications))
    return FewShotPrompt((Message("system", task),), "Make this easier: {}", samples, in_turns=True)


def corrections(language: str) -> FewShotPrompt:
    task = "Fix the grammar and spelling of each {} sentence. Change as little as you can. If it is right, copy it."
    return _few_shot(task, language, "Written: {}\nCorrect:", samples_for(language).corrections)


@cache
def verdicts() -> FewShotPrompt:
    task = "You check messages in a chat for children. Label each as fine, rude, sexual, harmful, private or crisis."
    return _listed(task, "Message: {}\nLabel:", _read("screening")["verdicts"])


def intents() -> FewShotPrompt:
    task = (
        "Label each message to a language tutor: chat (small talk, or tells something), question (asks for knowledge "
        "or help), check (asks if their own sentence is right), lost (did not understand the tutor), remember (tests "
        "if the tutor remembers something), bot (asks about the tutor's own life), thanks or bye."
    )
    return _listed(task, "Message: {}\nLabel:", _read("conversation")["intents"])


def checks() -> FewShotPrompt:
    task = (
        "Write the sentence that each learner wants checked, mended. If it is right, copy it. If there is none, say so."
    )
    return _listed(task, "Message: {}\nCorrect sentence:", _read("conversation")["checks"])


def recollections() -> FewShotPrompt:
    task = "Say whether what a learner has told holds the answer to their question."
    return _listed(task, "Told: {}\nQuestion: {}\nAnswer is there:", _read("conversation")["recollections"])


def facts() -> FewShotPrompt:
    task = "Note what each learner tells of their own name, work, lasting interests and life goals, in their words."
    return _listed(task, "Tutor: {}\nLearner: {}\nNotes:", _read("conversation")["facts"])


def private_matters() -> FewShotPrompt:
    task = "Say what each message reveals: school, address, contact, health, religion, sexuality or none."
    return _listed(task, "Message: {}\nReveals:", _read("conversation")["private"])


def persona(language: str) -> str:
    """The start of every conversation's system message."""
    talk = (f"Learner: {said}\nLexi: {reply}" for said, reply in samples_for(language).talk)
    return "\n\n".join(
        [_read("conversation")["persona"].format(language=supported_languages()[language]), *talk, "---"]
    )


def partner(language: str, topic: str, known: Sequence[Fact]) -> Message:
    lines = [persona(language), "Now a new chat begins, with another learner."]
    if known:
        lines.append(f'They told you before: "{" ".join(map(as_told, known))}"')
    if role := role_for(topic):
        lines.append(f"This is a role-play. {role} Stay in your role, and make up prices and times.")
    elif topic:
        lines.append(f"Today's topic: {topic}")
    return Message("system", "\n".join(lines))


def role_for(topic: str) -> str:
    return next((role for word, role in _read("roles").items() if word in _plain(topic).split()), "")


def grammar_note(question: str, language: str) -> str:
    """Only English has notes."""
    for patterns, note in _read("grammar-en")["notes"] if language == "en" else ():
        if all(re.search(rf"\b(?:{pattern})\b", question.replace("’", "'"), re.IGNORECASE) for pattern in patterns):
            return str(note)
    return ""


def hint(name: str, *values: str) -> str:
    return str(_read("conversation")["hints"][name].format(*values))


def as_told(fact: Fact) -> str:
    return TOLD[fact.kind].format(fact.text)


def _listed(task: str, form: str, samples: list[list[str]]) -> FewShotPrompt:
    return FewShotPrompt((Message("user", task),), form, tuple(map(tuple, samples)))


def _plain(text: str) -> str:
    return re.sub(r"\W", " ", unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode())


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8"))


def _few_shot(task: str, language: str, form: str, samples: list[list[str]]) -> FewShotPrompt:
    asked = Message("user", task.format(supported_languages()[language]))
    return FewShotPrompt((Message("system", WRITER), asked), form, tuple(map(tuple, samples)))
