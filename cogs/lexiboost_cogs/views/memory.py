"""The facts that the tutor keeps about a learner."""

from discord import ButtonStyle

from lexiboost.tutor.chat.memory import Remembered
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.values import FACT_LIFETIME, FactKind
from lexiboost_cogs.views.controls import MAX_OPTION_LENGTH, Action, button, menu
from lexiboost_cogs.views.markup import escape, note
from lexiboost_cogs.views.screen import Screen

KIND_LABELS: dict[FactKind, str] = {
    "name": "Your name",
    "work": "Your work",
    "interest": "You like",
    "goal": "Your goal",
}
SEE_FACTS = "What I remember"


def first_fact_notice(command: str | None) -> str:
    way = f"use {command}" if command else f"press “{SEE_FACTS}”"
    return f"I will remember a few things about you, like your name and what you like. To see them or stop this, {way}."


def memory_screen(learner: Learner, remembered: Remembered, small_print: str = "") -> Screen:
    if not remembered.is_on:
        turn_on = button("Turn memory on", Action.SET_MEMORY, learner, "on")
        return Screen("Memory is off. When we start a new talk, I remember nothing about you.", [[turn_on]])
    turn_off = button("Turn memory off", Action.SET_MEMORY, learner, "off", style=ButtonStyle.danger)
    notes = [note(small_print)] if small_print else []
    if not remembered.facts:
        text = "I remember nothing about you now. I can remember your name, your work, what you like and your goals."
        return Screen("\n".join([text, *notes]), [[turn_off]])
    lines = [f"**{KIND_LABELS[fact.kind]}:** {escape(fact.text)}" for fact in remembered.facts]
    lasting = f"I forget all this if we do not talk for {FACT_LIFETIME.days} days, or if you turn memory off."
    labels = {fact.id: f"{KIND_LABELS[fact.kind]}: {fact.text}"[:MAX_OPTION_LENGTH] for fact in remembered.facts}
    rows = [
        [menu("Forget one thing", Action.DELETE_FACT, learner, labels)],
        [button("Forget all this", Action.DELETE_FACTS, learner, style=ButtonStyle.danger), turn_off],
    ]
    return Screen("\n".join(["I remember this about you:", *lines, note(lasting), *notes]), rows)
