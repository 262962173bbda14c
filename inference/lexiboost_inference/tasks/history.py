"""The part of a conversation that the model reads: a short window, and older lines that bear on the last one."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby, takewhile
from typing import Self

import regex

from lexiboost_inference.llm.model import Messages
from lexiboost_inference.llm.repetition import content_lemmas
from lexiboost_inference.llm.tokenizer import Message
from lexiboost_jobs.text import ReplyJob, Turn
from lexiboost_lexicon import Lexicon

# A window that slid at every turn would have to be read again at every turn, so it jumps.
# It does so at this many characters.
FULL_WINDOW = 900
# What is left after a jump: an exchange or two.
FRESH_WINDOW = 350
# A longer turn would push the rest of the talk out of the window.
LONGEST_TURN = 500
# What is kept of a longer turn's start. Its end gets more, since that is what a reply answers.
TURN_HEAD = 150
# More old lines beside the new one would draw the reply away from it.
RECALLED = 2
# About the Zipf frequency of "and". A word tells as much as it is rarer than that.
COMMONEST_ZIPF = 7.0
# Any telling word brings back a line that a question may be about.
QUESTION_BEARING = 1.1
# For a remark it takes a rare word or several.
REMARK_BEARING = 5.0
SENTENCE_GAP = regex.compile(r"(?<=[.!?])(?<!\b(?:Mr|Mrs|Ms|Dr)\.)\s+|\n+")


@dataclass(frozen=True, slots=True)
class Notes:
    """What the worker gets back with the next turn. It holds none of the learner's text."""

    strength: float
    window: int = 0
    """The number of the first turn that the model reads."""
    hidden: Sequence[int] = ()
    """The numbers of the turns that were unsuitable, which the model never reads."""

    @classmethod
    def load(cls, text: str, strength: float) -> Self:
        return cls(**json.loads(text)) if text else cls(strength)

    def dump(self) -> str:
        return json.dumps(asdict(self))


class History:
    def __init__(self, job: ReplyJob, notes: Notes) -> None:
        self._lexicon = job.vocabulary.lexicon
        # The last turn is judged afresh, since the learner may have amended it.
        hidden = [number for number in notes.hidden if 0 <= number - job.earlier_turns < len(job.turns) - 1]
        self.notes = replace(
            notes, hidden=tuple(hidden), window=min(notes.window, job.earlier_turns + len(job.turns) - 1)
        )
        self._turns = {
            number: Turn(turn.speaker, shortened(turn.text))
            for number, turn in enumerate(job.turns, job.earlier_turns)
            if number not in hidden
        }
        # Normally done after the last reply. The margin leaves room for the learner's new line.
        self.slide(FULL_WINDOW + LONGEST_TURN)

    def said_by(self, speaker: str) -> list[str]:
        return [turn.text for turn in self._turns.values() if turn.speaker == speaker]

    def add(self, number: int, turn: Turn) -> None:
        self._turns[number] = turn

    def without_last_exchange(self, reply_number: int) -> Notes:
        """The notes with the reply and the learner's lines that it answers hidden."""
        answered = takewhile(lambda number: self._turns[number].speaker == "learner", reversed(self._turns))
        return replace(self.notes, hidden=(*self.notes.hidden, *answered, reply_number))

    def slide(self, limit: int = FULL_WINDOW) -> None:
        if self._length(self.notes.window) > limit:
            # The window opens with a line of the tutor's, without which the learner's answer would make no sense.
            starts = [number for number, turn in self._turns.items() if turn.speaker == "tutor"] or [max(self._turns)]
            window = next((number for number in starts if self._length(number) <= FRESH_WINDOW), starts[-1])
            self.notes = replace(self.notes, window=window)

    def messages(self, opening: str) -> Messages:
        """The window, as turns that alternate and start with the user's, which is what chat templates require."""
        turns = [turn for number, turn in self._turns.items() if number >= self.notes.window]
        if not turns or turns[0].speaker == "tutor":
            turns.insert(0, Turn("learner", opening))
        return tuple(
            Message("user" if speaker == "learner" else "assistant", shortened(" ".join(turn.text for turn in run)))
            for speaker, run in groupby(turns, key=lambda turn: turn.speaker)
        )

    def recall(self, text: str, is_question: bool) -> list[str]:
        """What the learner said earlier that shares the most telling words with `text`.

        A small model overlooks a fact even within its window, so a question also brings back lines from there.
        """
        wanted = _lemmas(text, self._lexicon)
        last_reply = max((number for number, turn in self._turns.items() if turn.speaker == "tutor"), default=0)
        end = last_reply if is_question else self.notes.window
        old = [
            sentence
            for number, turn in self._turns.items()
            if number < end and turn.speaker == "learner"
            for sentence in sentences(turn.text)
            if not sentence.endswith("?")
        ]
        bearing = {
            place: sum(COMMONEST_ZIPF - self._lexicon.zipf(lemma) for lemma in wanted & _lemmas(line, self._lexicon))
            for place, line in enumerate(old)
        }
        best = sorted(bearing, key=lambda place: (bearing[place], place))[-RECALLED:]
        least = QUESTION_BEARING if is_question else REMARK_BEARING
        return [old[place] for place in sorted(best) if bearing[place] >= least]

    def _length(self, first: int) -> int:
        return sum(len(turn.text) for number, turn in self._turns.items() if number >= first)


def sentences(text: str) -> Sequence[str]:
    return [sentence for sentence in SENTENCE_GAP.split(text.strip()) if sentence]


def shortened(text: str) -> str:
    """The start and the end of a long turn, which is where people put their point."""
    text = " ".join(text.split())
    if len(text) <= LONGEST_TURN:
        return text
    head, tail = text[:TURN_HEAD], text[TURN_HEAD + 5 - LONGEST_TURN :]
    return f"{head.rsplit(' ', 1)[0]} ... {tail.split(' ', 1)[-1]}"


def _lemmas(text: str, lexicon: Lexicon) -> set[str]:
    return set(content_lemmas((word.text for word in lexicon.split(text)), lexicon))
