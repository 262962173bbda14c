"""A review card, before and after its answer."""

from discord import ButtonStyle

from lexiboost.tutor.learners import Learner
from lexiboost.tutor.practice.review import Card, Outcome
from lexiboost.tutor.practice.wording import counted
from lexiboost_cogs.views.controls import Action, button
from lexiboost_cogs.views.markup import marked, note
from lexiboost_cogs.views.screen import Screen


def card_screen(learner: Learner, card: Card) -> Screen:
    sentence = f"{marked(card.before)}` {card.spaced_hint} `{marked(card.after)}"
    answers = [
        button("Answer", Action.ANSWER, learner, card.id, style=ButtonStyle.primary),
        button("One more letter", Action.HINT, learner, card.id, disabled=not card.has_more_hints),
        button("I do not know", Action.ANSWERED, learner, card.id),
    ]
    heading = note(f"What is the word? {counted(card.left, 'word')} to go today.")
    return Screen(f"{heading}\n{sentence}", [answers])


def outcome_screen(learner: Learner, outcome: Outcome, *, audible: bool) -> Screen:
    finish = "" if outcome.left else " That is all for today. 🎉"
    lines = [
        f"### {'✅' if outcome.is_right else '❌'} {outcome.feedback}",
        marked(outcome.sentence),
        note(outcome.what_next + finish),
    ]
    buttons = [button("Next", Action.NEXT_CARD, learner, style=ButtonStyle.primary)] if outcome.left else []
    buttons.append(button("Meaning", Action.MEANING, learner, outcome.word))
    if audible:
        buttons.append(button("Listen", Action.LISTEN, learner))
    return Screen("\n".join(lines), [buttons])
