"""`lexiboost chat`."""

import secrets
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from lexiboost.cli.drafts import DraftPrinter
from lexiboost.cli.terminal import (
    AsJson,
    Level,
    Terminal,
    Top,
    WordsFile,
    asides,
    in_terminal,
    read_line,
    screen,
    styled,
)

if TYPE_CHECKING:
    from lexiboost.tutor.marked import MarkedText


def chat(
    topic: Annotated[str, typer.Option(help="A topic or role-play, which the tutor then opens.")] = "",
    stretch: Annotated[int | None, typer.Option(min=0, max=5, help="The most new words in a reply.")] = None,
    level: Level = None,
    top: Top = None,
    words: WordsFile = None,
    as_json: AsJson = False,
) -> None:
    """Have a conversation: each line of standard input is a turn. It is erased when you leave."""

    async def command(terminal: Terminal) -> None:
        from lexiboost.hosting.tasks import uninterrupted

        await terminal.borrow_vocabulary(level, top, words)
        learner = replace(terminal.learner, chat_slot=secrets.token_hex(8))
        if stretch is not None:
            learner = replace(learner, stretch=stretch)
        if sys.stdin.isatty():
            asides.print("Say something. Ctrl-D ends the conversation.", style="dim")
        try:
            if topic:
                await _show_reply(terminal, partial(terminal.tutor.chat.start, learner, topic))
            while (line := await read_line()) is not None:
                if line:
                    with terminal.attempt():
                        await _show_reply(terminal, partial(terminal.tutor.chat.reply, learner, line))
        finally:
            await uninterrupted(terminal.tutor.chat.reset(learner))

    in_terminal(command, need=["text"], as_json=as_json)


async def _show_reply(terminal: Terminal, ask: Callable[..., Awaitable["MarkedText"]]) -> None:
    from lexiboost.tutor.values import InLine, Progress

    waits: list[float] = []
    with DraftPrinter(screen) as printer:

        def listen(event: Progress | InLine) -> None:
            if isinstance(event, Progress) and event.text:
                waits.append(terminal.waited())
                if not terminal.as_json:
                    printer.draft(event.text)

        reply = await ask(listener=listen)
        if terminal.as_json:
            terminal.show("", reply=reply.text, unknown=reply.unknown, first_seconds=min([*waits, terminal.waited()]))
        else:
            printer.finish(styled(reply))
