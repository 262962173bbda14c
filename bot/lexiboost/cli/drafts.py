"""A reply in the terminal, shown a sentence at a time."""

from contextlib import AbstractContextManager

from rich.console import Console
from rich.live import Live
from rich.text import Text


class DraftPrinter(AbstractContextManager["DraftPrinter"]):
    """On a screen, the finished reply with its marks replaces the draft. In a pipe, each part is written once."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._written = ""

    def draft(self, text: str) -> None:
        """`text` is all of the reply so far."""
        if self._console.is_interactive:
            self._live.update(Text(text, no_wrap=False, overflow="fold"))
            self._live.start()
            self._live.refresh()
        else:
            self._append(Text(text))

    def finish(self, reply: Text) -> None:
        self._live.stop()
        self._append(reply)

    def __exit__(self, *_: object) -> None:
        self._live.stop()
        self._end_line()

    def _append(self, text: Text) -> None:
        # A job that starts again, or a reply that is withdrawn, does not go on from its draft.
        if not text.plain.startswith(self._written):
            self._end_line()
        self._console.print(text[len(self._written) :], end="")
        self._written = text.plain

    def _end_line(self) -> None:
        if self._written:
            self._console.print()
        self._written = ""
