"""The sample talks, as the tokens that the worker would read and write."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexiboost_inference.llm.engines.base import Tokens
from lexiboost_inference.llm.tokenizer import ChatTokenizer, Message
from lexiboost_inference.tasks import prompts
from lexiboost_jobs.text import Scene

TALKS = Path(__file__).parent / "talks"


@dataclass(frozen=True, slots=True)
class Sample:
    tokens: Tokens
    written: list[int]
    """The places of the tutor's tokens, which alone are learnt."""


def samples(tokenizer: ChatTokenizer, folder: Path) -> Iterator[Sample]:
    for file in sorted(folder.glob("*.toml")):
        for talk in tomllib.loads(file.read_text("utf-8"))["talk"]:
            yield _sample(tokenizer, talk)


def _sample(tokenizer: ChatTokenizer, talk: dict[str, Any]) -> Sample:
    scene = Scene(**talk["scene"]) if "scene" in talk else None
    setting = prompts.setting(talk["level"], talk.get("known", ""), scene, talk.get("topic", ""))
    messages = [Message("system", f"{prompts.persona(prompts.TUNED_LANGUAGE)}\n{setting}")]
    tokens: Tokens = ()
    written: list[int] = []
    for said, reply, *looked_up in talk["turns"]:
        said = said or prompts.samples_for(prompts.TUNED_LANGUAGE).greeting
        hints = [prompts.hint(*entry.split("|"), said) for entry in looked_up]
        messages.append(Message("user", "\n".join([said, *hints])))
        prompt = tokenizer.prompt(messages)
        if prompt[: len(tokens)] != tokens:
            raise ValueError(f"The model's chat template rewrites the turns before {said!r}.")
        tokens = (*prompt, *tokenizer.continuation(reply), tokenizer.stops[0])
        written += range(len(prompt), len(tokens))
        messages.append(Message("assistant", reply))
    return Sample(tokens, written)
