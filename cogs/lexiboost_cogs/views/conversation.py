"""The tutor's turns, and the learner's spoken ones."""

from lexiboost.tutor.chat.scenes import ONLY_PRACTICE, parts_of
from lexiboost.tutor.chat.turns import TutorTurn
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost.tutor.values import Transcript
from lexiboost_cogs.views.controls import ROW_WIDTH, Action, button
from lexiboost_cogs.views.examples import marked_words, word_controls
from lexiboost_cogs.views.markup import (
    HEADING,
    MESSAGE_LIMIT,
    QUOTE,
    UNDERLINE,
    bold,
    escape,
    marked_lines,
    note,
    paginate,
    styled,
)
from lexiboost_cogs.views.memory import SEE_FACTS, first_fact_notice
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
    learner: Learner,
    reply: MarkedText,
    small_print: str = "",
    *,
    audible: bool,
    to_typed: int | None = None,
    memory_command: str | None = None,
) -> Screen:
    """`to_typed` is the id of the written message that is being answered."""
    listen = [button("Listen", Action.LISTEN, learner)] if audible else []
    report = button("Report", Action.REPORT_REPLY, learner)
    turn = reply if isinstance(reply, TutorTurn) else TutorTurn(reply.text, reply.marks)
    if turn.is_fixed:
        return Screen(marked_lines(reply), [[*listen, report]])
    words = marked_words([reply])
    helps = [button("Simpler", Action.SIMPLER, learner), *listen]
    if words:
        helps.insert(0, button("Meaning", Action.MEANING, learner))
    if to_typed:
        helps.append(button("Check", Action.CHECK, learner, to_typed))
    helps.append(report)
    links = word_controls(learner, words)
    rows = [[*links, *helps]] if len(words) + len(helps) <= ROW_WIDTH else [links, helps]
    notes = [small_print] if small_print else []
    above = []
    if scene := turn.opened_scene:
        # A heading and small print, so that the buttons read only what the tutor says.
        above = [f"{HEADING}🎭 {escape(parts_of(scene))}", note(f"Your goal: {bold(scene.goal)}")]
        notes.append(ONLY_PRACTICE)
    if turn.scene:
        rows.append([button("Finish", Action.FINISH, learner, turn.conversation, emoji="🏁")])
    if turn.kept_first_fact:
        notes.append(first_fact_notice(memory_command))
        rows.append([button(SEE_FACTS, Action.MEMORY, learner)])
    return Screen("\n".join([*above, marked_lines(reply), *map(note, notes)]), rows)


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
