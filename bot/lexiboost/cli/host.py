"""The host's commands: `run`, `worker`, `backup` and `restore`."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexiboost.cli.terminal import Terminal, in_terminal, screen, start_logging
from lexiboost.errors import SetupError


def run() -> None:
    """Run Redis, the workers and the Discord bot. It needs DISCORD_TOKEN."""
    import asyncio

    from lexiboost.client import run_bot
    from lexiboost.settings import load_settings

    start_logging(logging.INFO)
    asyncio.run(run_bot(load_settings()))


def worker(
    kind: Literal["text", "speech"],
    quiet: Annotated[bool, typer.Option("--quiet", help="Log only warnings and errors.")] = False,
    attached: Annotated[bool, typer.Option("--attached", hidden=True)] = False,
) -> None:
    """Run one worker, on any machine that reaches the queue."""
    from lexiboost.hosting.worker import end_with_parent, run_worker
    from lexiboost.settings import load_settings

    if attached:
        end_with_parent()
    start_logging(logging.WARNING if quiet else logging.INFO)
    run_worker(load_settings(), kind)


def backup(file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Save all learners' data in a file. The bot may be running."""

    async def command(terminal: Terminal) -> None:
        with terminal.attempt(str(file)):
            screen.print(f"Saved {await terminal.tutor.store.backup.save(file):,} keys in {file}.")

    in_terminal(command)


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Annotated[bool, typer.Option("--replace", help="Erase what is stored now.")] = False,
) -> None:
    """Bring back a backup. Stop the bot first."""

    async def command(terminal: Terminal) -> None:
        from lexiboost.hosting.host import only_bot
        from lexiboost_storage.backup import BadBackup

        with only_bot(terminal.tutor.settings):
            if not replace and not await terminal.tutor.store.backup.is_empty():
                raise SetupError("The store holds data, which a restore would erase: add --replace if you mean that.")
            try:
                screen.print(f"Restored {await terminal.tutor.store.backup.restore(file):,} keys.")
            except BadBackup as error:
                raise SetupError(str(error)) from None

    in_terminal(command)
