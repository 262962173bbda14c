"""Example sentences, meanings, and the way to them from any marked word."""

from collections.abc import Iterable, Sequence

from discord import ButtonStyle

from lexiboost.tutor.examples import Example, Explanation
from lexiboost.tutor.learners import Learner
from lexiboost.tutor.marked import MarkedText
from lexiboost.tutor.sentences import ExampleOptions
from lexiboost.tutor.values import MAX_ENTRY_LENGTH
from lexiboost_cogs.views.controls import ROW_WIDTH, Action, Control, button, menu
from lexiboost_cogs.views.markup import Style, bold, escape, labelled, marked, note
from lexiboost_cogs.views.screen import Screen


def example_screen(
    learner: Learner, examples: Sequence[Example], options: ExampleOptions, *, shareable: bool, audible: bool
) -> Screen:
    word = examples[0].word
    lines = [marked(example.sentence) for example in examples]
    if options.sense:
        lines.append(labelled("Meaning you asked for", options.sense))
    reading = [
        button("Another", Action.ANOTHER, learner, word, options.length, len(examples), style=ButtonStyle.primary),
        button("Meaning", Action.MEANING, learner, word),
    ]
    deciding = [
        button("I know this word", Action.KNOW, learner, word),
        button("Learn this word", Action.LEARN, learner, word),
    ]
    if audible:
        reading.append(button("Listen", Action.LISTEN, learner))
    if shareable:
        reading.append(button("Share", Action.SHARE, learner))
    if examples[0].is_impersonal:
        deciding.append(button("Report", Action.REPORT, learner))
    words = word_controls(learner, marked_words(example.sentence for example in examples))
    return Screen("\n".join(lines), [reading, deciding, words])


def meaning_screen(learner: Learner, meanings: Sequence[Explanation], *, audible: bool) -> Screen:
    words = word_controls(learner, marked_words(meaning.sentence for meaning in meanings))
    listen = [button("Listen", Action.LISTEN, learner)] if audible else []
    report = button("Report", Action.REPORT_REPLY, learner)
    return Screen("\n".join(map(meaning_lines, meanings)), [words, [*listen, report]])


def meaning_lines(meaning: Explanation) -> str:
    """An explanation is headed by its word, unless it holds the word itself."""
    heading = "" if any(mark.kind == "target" for mark in meaning.sentence.marks) else f"{bold(meaning.word)}: "
    definition = "\n" + note(f"Dictionary: {escape(meaning.definition)}") if meaning.definition else ""
    return heading + marked(meaning.sentence) + definition


def suggestion_screen(learner: Learner, suggestions: list[str]) -> Screen:
    choices = [button(word, Action.EXAMPLE, learner, word) for word in suggestions[:ROW_WIDTH] if _fits(word)]
    return Screen("I do not know that word. Do you mean…", [choices])


def marked_words(texts: Iterable[MarkedText]) -> list[str]:
    """The words that are new or being learnt, once each."""
    return list(dict.fromkeys(mark.word.lower() for text in texts for mark in text.marks if mark.kind != "target"))


def word_controls(learner: Learner, words: list[str]) -> list[Control]:
    """One row that leads from each word to an example."""
    words = list(filter(_fits, words))
    if len(words) > ROW_WIDTH:
        return [menu("See an example for…", Action.EXAMPLE, learner, {word: word for word in words})]
    return [button(word, Action.EXAMPLE, learner, word, emoji="🔎") for word in words]


def learning_rows(learner: Learner, words: list[str]) -> list[list[Control]]:
    """For a message in which these words are underlined: the way to each one's example, and to learning them all."""
    label = "Learn this word" if len(words) == 1 else f"Learn these {len(words)} words"
    learn = [button(label, Action.LEARN_ALL, learner, style=ButtonStyle.primary)] if words else []
    return [word_controls(learner, words), learn]


def words_in_style(words: list[str], style: Style) -> str:
    return ", ".join(f"{style}{escape(word)}{style}" for word in words)


def _fits(word: str) -> bool:
    return len(word) <= MAX_ENTRY_LENGTH
