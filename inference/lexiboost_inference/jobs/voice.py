"""The job that reads a text aloud."""

import re
from dataclasses import dataclass, field

from lexiboost_inference.jobs.base import Job

VOICE_NAME = re.compile(r"([a-z]{2,3})_([a-z]{2})-(\w+-(?:x_low|low|medium|high))")


@dataclass(frozen=True, slots=True)
class Audio:
    mp3: bytes = field(repr=False)
    seconds: float


@dataclass(frozen=True, slots=True)
class SpeakJob(Job[Audio]):
    kind = "speech"

    text: str = field(repr=False)
    voice: str
    """A Piper voice, such as en_US-ljspeech-medium."""
    slow: bool = False


def voice_name(typed: str) -> str:
    if not (name := VOICE_NAME.fullmatch(typed.lower())):
        raise ValueError(f"{typed!r} is not the name of a Piper voice, such as en_US-ljspeech-medium")
    return f"{name[1]}_{name[2].upper()}-{name[3]}"
