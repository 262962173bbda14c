"""`lexiboost chat`."""

import secrets
import sys
from dataclasses import replace
from typing import Annotated

import typer

from lexiboost.cli.terminal import AsJson, Level, Terminal, Top, WordsFile, asides, in_terminal, read_line, styled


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
                reply = await terminal.tutor.chat.start(learner, topic)
                terminal.show(styled(reply), reply=reply.text, unknown=reply.unknown)
            while (line := await read_line()) is not None:
                if line:
                    with terminal.attempt():
                        reply = await terminal.tutor.chat.reply(learner, line)
                        terminal.show(styled(reply), reply=reply.text, unknown=reply.unknown)
        finally:
            await uninterrupted(terminal.tutor.chat.reset(learner))

    in_terminal(command, need=["text"], as_json=as_json)
