"""The host's commands: `run`, `worker`, `backup` and `restore`."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexiboost.cli.terminal import Terminal, in_terminal, screen, start_logging

log = logging.getLogger(__name__)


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
    settings = load_settings()
    if settings.redis_url and not settings.queue_url:
        log.warning("LEXIBOOST_QUEUE_URL is not set, so this worker serves only a bot on this machine and data folder")
    run_worker(settings, kind)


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
    from lexiboost.hosting.restoring import restore_backup
    from lexiboost.hosting.tasks import run_command
    from lexiboost.settings import load_settings

    start_logging(logging.ERROR)
    restored = run_command(restore_backup(load_settings(), file, replace=replace))
    screen.print(f"Restored {restored.keys:,} keys.")
    if restored.damaged_files:
        screen.print(
            f"The files that could not be opened are now in {restored.damaged_files}. "
            "They hold learners' data that /forget cannot reach, so delete them when you no longer need them."
        )
