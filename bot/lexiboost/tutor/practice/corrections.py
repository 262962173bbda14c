"""The smallest fix of what a learner wrote, as a diff."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import regex
from rapidfuzz.distance import Levenshtein

from lexiboost.errors import TutorError
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.session import Sessions
from lexiboost_jobs.queue import JobQueue, Listener
from lexiboost_jobs.text import MAX_TEXT_LENGTH, CheckJob

TOKEN = regex.compile(r"\w+(?:['’]\w+)*|\s+|\X")

Change = Literal["same", "removed", "added"]


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    corrected: str

    @property
    def is_changed(self) -> bool:
        return self.corrected != self.text

    def pieces(self) -> list[tuple[Change, str]]:
        """Both texts in one, by whole words. What is removed comes before what takes its place."""
        old, new = TOKEN.findall(self.text), TOKEN.findall(self.corrected)
        steps = [
            (
                step.tag == "equal",
                "".join(old[step.src_start : step.src_end]),
                "".join(new[step.dest_start : step.dest_end]),
            )
            for step in Levenshtein.opcodes(old, new)
        ]
        # A space between two edits joins them.
        steps[1:-1] = [(is_same and not before.isspace(), before, after) for is_same, before, after in steps[1:-1]]
        pieces: list[tuple[Change, str]] = []
        for is_same, run in groupby(steps, key=lambda step: step[0]):
            _, befores, afters = zip(*run, strict=True)
            before, after = "".join(befores), "".join(afters)
            pieces += [("same", before)] if is_same else [("removed", before), ("added", after)]
        return [piece for piece in pieces if piece[1]]


class Corrections:
    def __init__(self, queue: JobQueue, sessions: Sessions) -> None:
        self._queue = queue
        self._sessions = sessions

    async def check(self, learner: Learner, text: str, listener: Listener | None = None) -> Correction:
        """Only the fixes that the model is sure of, so an unchanged text may still have faults."""
        if len(text) > MAX_TEXT_LENGTH:
            raise TutorError(f"That is too long. I can check up to {MAX_TEXT_LENGTH:,} letters at a time.")
        if not text.strip():
            raise TutorError("I see no words there.")
        async with self._sessions.request(learner.id):
            return Correction(text, (await self._queue.ask(CheckJob(text, learner.language), listener)).text)
