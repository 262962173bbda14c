"""Choosing a level, a language and a stretch."""

from lexiboost.tutor.learners import MAX_STRETCH, Learner
from lexiboost.tutor.practice.wording import counted
from lexiboost.tutor.values import LEVELS
from lexiboost_cogs.views.controls import Action, Control, button, menu
from lexiboost_cogs.views.markup import note
from lexiboost_cogs.views.screen import Screen

_DESCRIPTIONS = (
    "I am new",
    "I know a little",
    "I can talk a little",
    "I can talk",
    "I talk well",
    "I talk very well",
    "I know almost all",
)


def level_labels(learner: Learner) -> dict[str, str]:
    return {
        level: f"{level} · {description} · {learner.level_sizes[level]:,} words"
        for level, description in zip(LEVELS, _DESCRIPTIONS, strict=True)
    }


def welcome_screen(learner: Learner) -> Screen:
    text = f"👋 Welcome! I use the {learner.top:,} easiest words for now. Is that too easy, or too hard?"
    levels, buttons = _level_rows(learner)
    return Screen(text, [levels, [*buttons, button("It is OK", Action.LEVEL, learner, learner.level)]])


def level_screen(learner: Learner) -> Screen:
    text = f"Your level is **{learner.level}**. I use the {learner.top:,} easiest words, and your own words."
    return Screen(text, _level_rows(learner))


def _level_rows(learner: Learner) -> list[list[Control]]:
    current = learner.level if learner.has_chosen_level and learner.top in learner.level_sizes.values() else None
    return [
        [menu("Choose your level", Action.LEVEL, learner, level_labels(learner), current=current)],
        [button("Find my level", Action.START, learner)],
    ]


def language_screen(learner: Learner, languages: dict[str, str]) -> Screen:
    text = f"You are learning **{languages[learner.language]}**."
    if len(languages) == 1:
        return Screen(f"{text} It is the only language that I have here.")
    choice = menu("Choose a language", Action.LANGUAGE, learner, languages, current=learner.language)
    return Screen(f"{text}\n{note('Each language has its own level and words.')}", [[choice]])


def stretch_screen(learner: Learner) -> Screen:
    labels = {str(stretch): _new_words(stretch).capitalize() for stretch in range(MAX_STRETCH + 1)}
    choice = menu("How many new words?", Action.STRETCH, learner, labels, current=str(learner.stretch))
    return Screen(stretch_sentence(learner.stretch), [[choice]])


def stretch_sentence(stretch: int) -> str:
    return f"My messages will have **{_new_words(stretch)}**."


def _new_words(stretch: int) -> str:
    return f"up to {counted(stretch, 'new word')}" if stretch else "no new words"
