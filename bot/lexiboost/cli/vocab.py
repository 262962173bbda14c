"""`lexiboost vocab`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from lexiboost.cli.terminal import AsJson, Terminal, asides, in_terminal

if TYPE_CHECKING:
    from lexiboost.tutor.words import Change

Entries = Annotated[list[str], typer.Argument(metavar="WORD...")]

app = typer.Typer(help="The words that you have on top of your level.", no_args_is_help=True)


@app.command()
def add(
    entries: Entries,
    learning: Annotated[bool, typer.Option("--learning", help="You are still learning them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add words that you know."""

    async def command(terminal: Terminal) -> None:
        change = await terminal.tutor.words.add(
            terminal.learner, ",".join(entries), "learning" if learning else "known"
        )
        _show_change(terminal, "Added", change)

    in_terminal(command, as_json=as_json)


@app.command()
def remove(entries: Entries, as_json: AsJson = False) -> None:
    """Say that you do not know words, even if your level has them."""

    async def command(terminal: Terminal) -> None:
        _show_change(terminal, "Removed", await terminal.tutor.words.remove(terminal.learner, ",".join(entries)))

    in_terminal(command, as_json=as_json)


@app.command("list")
def list_words(as_json: AsJson = False) -> None:
    """List your words."""

    async def command(terminal: Terminal) -> None:
        vocabulary = await terminal.tutor.words.vocabulary(terminal.learner)
        for status, words in (("known", vocabulary.known), ("learning", vocabulary.learning)):
            for word in sorted(words):
                terminal.show(f"{word}\t{status}", word=word, status=status)

    in_terminal(command, as_json=as_json)


def _show_change(terminal: Terminal, verb: str, change: Change) -> None:
    if change.words:
        terminal.show(f"{verb}: {', '.join(change.words)}", words=change.words)
    for entry, suggestions in change.skipped.items():
        terminal.failed = True
        asides.print(
            f"{entry}: I do not know that word." + (f" Do you mean: {', '.join(suggestions)}?" if suggestions else "")
        )
