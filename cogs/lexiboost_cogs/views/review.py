"""A review card, before and after its answer."""

from discord import ButtonStyle

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.practice.mistakes import MistakeCard, MistakeOutcome
from lexiboost.tutor.practice.review import Card, Outcome
from lexiboost.tutor.practice.wording import counted
from lexiboost_cogs.views.controls import Action, button
from lexiboost_cogs.views.corrections import fix_line
from lexiboost_cogs.views.markup import HEADING, escape, marked, note
from lexiboost_cogs.views.screen import Screen

MISTAKE = "mistake"
"""Tells the Answer button of a mistake's card from that of a word's."""


def card_screen(learner: Learner, card: Card | MistakeCard, *, can_type: bool) -> Screen:
    if isinstance(card, MistakeCard):
        task, sentence, hints = card.task, escape(card.sentence.text), [escape(card.hint)] if card.hint else []
        answer = button("Answer", Action.ANSWER, learner, card.id, MISTAKE, style=ButtonStyle.primary)
        hint = button("Show me where", Action.HINT, learner, card.id, disabled=card.is_hinted)
    else:
        task, hints = "What is the word?", []
        sentence = f"{marked(card.before)}` {card.spaced_hint} `{marked(card.after)}"
        answer = button("Answer", Action.ANSWER, learner, card.id, style=ButtonStyle.primary)
        hint = button("One more letter", Action.HINT, learner, card.id, disabled=not card.has_more_hints)
    hints += ["You can write your answer here."] if can_type else []
    lines = [note(f"{task} {counted(card.left, 'card')} to go today."), sentence, *map(note, hints)]
    return Screen("\n".join(lines), [[answer, hint, button("I do not know", Action.ANSWERED, learner, card.id)]])


def outcome_screen(
    learner: Learner, outcome: Outcome | MistakeOutcome, *, audible: bool, offers_next: bool = True
) -> Screen:
    has_next = offers_next and outcome.left
    buttons = [button("Next", Action.NEXT_CARD, learner, style=ButtonStyle.primary)] if has_next else []
    lines = [f"{HEADING}{'✅' if outcome.is_right else '❌'} {outcome.feedback}"]
    if isinstance(outcome, MistakeOutcome):
        # The fixes are small print, so that Listen reads only the right sentence.
        lines += [escape(outcome.sentence.corrected), *(note(fix_line(fix)) for fix in outcome.sentence.fixes())]
    else:
        lines.append(marked(outcome.sentence))
        buttons.append(button("Meaning", Action.MEANING, learner, outcome.word))
    lines.append(note(outcome.what_next + ("" if outcome.left else " That is all for today. 🎉")))
    if audible:
        buttons.append(button("Listen", Action.LISTEN, learner))
    return Screen("\n".join(lines), [buttons])
