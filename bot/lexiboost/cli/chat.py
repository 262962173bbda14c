"""`lexiboost chat`."""

import secrets
from dataclasses import replace
from typing import Annotated

import typer

from lexiboost.cli.terminal import AsJson, Level, Terminal, Top, WordsFile, in_terminal


def chat(
    topic: Annotated[
        str, typer.Option(help="A topic, or a role-play such as café, hotel or speaking exam. The tutor speaks first.")
    ] = "",
    stretch: Annotated[int | None, typer.Option(min=0, max=5, help="The most new words in a reply.")] = None,
    level: Level = None,
    top: Top = None,
    words: WordsFile = None,
    as_json: AsJson = False,
) -> None:
    """Have a conversation: each line of standard input is a turn. It is erased when you leave."""

    async def command(terminal: Terminal) -> None:
        from lexiboost.cli.talk import TerminalTalk
        from lexiboost.hosting.tasks import uninterrupted

        await terminal.borrow_vocabulary(level, top, words)
        learner = replace(terminal.learner, chat_slot=secrets.token_hex(8))
        if stretch is not None:
            learner = replace(learner, stretch=stretch)
        try:
            await TerminalTalk(terminal, learner).run(topic)
        finally:
            await uninterrupted(terminal.tutor.chat.erase(learner))

    in_terminal(command, need=["text"], as_json=as_json)
