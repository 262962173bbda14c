"""The tutor's turns, and the learner's spoken ones."""

from lexiboost.tutor.chat.conversation import TutorTurn
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost.tutor.values import Transcript
from lexiboost_cogs.views.controls import ROW_WIDTH, Action, button
from lexiboost_cogs.views.examples import marked_words, word_controls
from lexiboost_cogs.views.markup import (
    MESSAGE_LIMIT,
    QUOTE,
    UNDERLINE,
    escape,
    marked,
    note,
    paginate,
    styled,
)
from lexiboost_cogs.views.readback import Shown
from lexiboost_cogs.views.screen import Screen

HEARD = note("🎤 ")
TRANSCRIPT_PAGE = MESSAGE_LIMIT - 150
"""The rest is for the small print above it."""
NO_SPEECH = Screen("I heard no speech. Please try again.")
TURN = "turn"
"""The role of a transcript that is part of the conversation."""
ASIDE = "aside"
"""The role of any other."""


def reply_screen(
    learner: Learner, reply: MarkedText, small_print: str = "", *, audible: bool, to_typed: int | None = None
) -> Screen:
    """`to_typed` is the id of the written message that is being answered."""
    if isinstance(reply, TutorTurn) and reply.is_fixed:
        return Screen(marked(reply), [[button("Listen", Action.LISTEN, learner)] if audible else []])
    words = marked_words([reply])
    helps = [button("Simpler", Action.SIMPLER, learner)]
    if words:
        helps.insert(0, button("Meaning", Action.MEANING, learner))
    if audible:
        helps.append(button("Listen", Action.LISTEN, learner))
    if to_typed:
        helps.append(button("Check", Action.CHECK, learner, to_typed))
    links = word_controls(learner, words)
    rows = [[*links, *helps]] if len(words) + len(helps) <= ROW_WIDTH else [links, helps]
    return Screen(marked(reply) + (f"\n{note(small_print)}" if small_print else ""), rows)


def transcript_screens(learner: Learner, transcript: Transcript, role: str) -> list[Screen]:
    """Each page can be edited by itself."""
    text = styled(transcript.text, ((start, end, UNDERLINE) for start, end in transcript.doubtful))
    pages = paginate(text.strip(), TRANSCRIPT_PAGE)
    screens = []
    for number, page in enumerate(pages, 1):
        place = f" ({number} of {len(pages)})" if len(pages) > 1 else ""
        doubt = " I am not sure of the words with a line under them." if Shown(page).new_words else ""
        screens.append(_transcript_screen(learner, f"{HEARD}I heard this{place}.{doubt}\n{QUOTE}{page}", role))
    return screens


def edited_transcript_screen(learner: Learner, text: str, role: str) -> Screen:
    return _transcript_screen(learner, f"{HEARD}Edited by <@{learner.id}>.\n{QUOTE}{escape(text).strip()}", role)


def _transcript_screen(learner: Learner, text: str, role: str) -> Screen:
    return Screen(text, [[button("Edit", Action.EDIT, learner, role), button("Check", Action.CHECK, learner)]])
