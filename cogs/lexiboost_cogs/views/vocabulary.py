"""A learner's own words."""

from collections.abc import Collection, Sequence

from discord import ButtonStyle

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.values import Status
from lexiboost.tutor.vocabulary.import_export import ImportReport
from lexiboost.tutor.vocabulary.words import Change, Page, UsedPage
from lexiboost_cogs.views.controls import MAX_OPTIONS, Action, button, menu
from lexiboost_cogs.views.examples import word_controls
from lexiboost_cogs.views.markup import BETWEEN, DONE, HEADING, QUOTE, bold, escape, listed, note
from lexiboost_cogs.views.screen import Screen

STATUS_LABELS: dict[Status, str] = {"learning": "Learning", "known": "I know", "unknown": "I do not know"}
USED = "used"
TAB_LABELS: dict[str, str] = dict([*STATUS_LABELS.items(), (USED, "I use")])
HEADINGS = {
    USED: "Words you write or say",
    "learning": "Words you are learning",
    "known": "Words you know",
    "unknown": "Words you do not know",
}
OUTCOMES = {"learning": "You are learning", "known": "You know", "unknown": "You do not know", None: "I took away"}
SHOWN_SKIPPED = 8
"""So many get a line of suggestions each, which still fits one message."""
NONE = "none"
ALL = "all"


def list_screen(learner: Learner, tab: str, page: Page | UsedPage, counts: dict[str, int]) -> Screen:
    """`tab` is a status, or `USED`; `counts` has the size of each."""
    lines = [HEADING + HEADINGS[tab], BETWEEN.join(map(escape, page.words)) or "There are no words here yet."]
    if tab == "known":
        lines.append(note(f"You also know the {learner.top:,} easiest words, from your level."))
    tabs = [
        button(
            f"{label} ({counts[name]:,})",
            Action.LIST,
            learner,
            name,
            style=ButtonStyle.primary if name == tab else ButtonStyle.secondary,
        )
        for name, label in TAB_LABELS.items()
    ]
    examples = word_controls(learner, page.words)
    if page.pages == 1:
        return Screen("\n".join(lines), [examples, tabs])
    lines.append(note(f"Page {page.number + 1:,} of {page.pages:,}"))
    turning = [
        button("Back", Action.PAGE, learner, tab, page.number - 1, disabled=page.number == 0),
        button("Next", Action.PAGE, learner, tab, page.number + 1, disabled=page.number + 1 == page.pages),
    ]
    return Screen("\n".join(lines), [examples, turning, tabs])


def ticking_screen(
    learner: Learner, words: list[str], small_print: str, action: Action, *arguments: str, offer_all: bool = False
) -> Screen:
    """`ticked` reads the last arguments that its handler gets."""
    lines = [f"{HEADING}Which of these words do you know?", note(small_print), QUOTE + BETWEEN.join(map(escape, words))]
    labels = {str(place): word for place, word in enumerate(words)}
    ticks = menu("Choose all that you know, then close the list", action, learner, labels, *arguments, several=True)
    shortcuts = [button("I know none", action, learner, *arguments, NONE)]
    if offer_all:
        shortcuts.append(button("I know all", action, learner, *arguments, ALL))
    return Screen("\n".join(lines), [[ticks], shortcuts])


def ticked(chosen: Sequence[str]) -> Collection[int]:
    """The places, from 0, of the words that were chosen."""
    return range(MAX_OPTIONS) if ALL in chosen else {int(place) for place in chosen if place != NONE}


def change_screen(change: Change, status: Status | None) -> Screen:
    """What became of typed words. A status of None means that they were removed."""
    lines = [f"{DONE}{OUTCOMES[status]} {listed(change.words)}."] if change.words else []
    for entry, suggestions in list(change.skipped.items())[:SHOWN_SKIPPED]:
        advice = f"Do you mean {' or '.join(map(bold, suggestions[:3]))}?" if suggestions else "Please check it."
        lines.append(f"I do not know “{escape(entry[:50])}”. {advice}")
    if rest := list(change.skipped)[SHOWN_SKIPPED:]:
        lines.append(f"I also do not know: {listed(rest)}.")
    return Screen("\n".join(lines))


def import_screen(learner: Learner, report: ImportReport) -> Screen:
    undo = [button("Undo", Action.UNDO, learner, report.id)] if report.id else []
    return Screen("\n".join(escape(line[:200]) for line in report.lines()), [undo])
