"""Jobs for the speech worker."""

from dataclasses import dataclass, field

from lexiboost_jobs.base import Job

MAX_AUDIO_SECONDS = 20 * 60
MAX_AUDIO_BYTES = 120 * 2**20


@dataclass(frozen=True, slots=True)
class Transcript:
    """What was said. The text is empty when there was no speech."""

    text: str
    language: str
    audio_seconds: float
    doubtful: tuple[tuple[int, int], ...] = ()
    """Start and end, in `text`, of each word that the recogniser is unsure of."""


@dataclass(frozen=True, slots=True)
class TranscribeJob(Job[Transcript]):
    kind = "speech"

    audio: bytes = field(repr=False)
    language: str
    """The studied language, which wins unless the evidence against it is strong."""
    detect_language: bool = True
