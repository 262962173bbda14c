"""`lexiboost doctor`."""

import logging

import typer
from rich.text import Text

from lexiboost.cli.terminal import screen, start_logging

COLOURS = {"ok": "green", "note": "yellow", "fault": "bold red"}


def doctor() -> None:
    """Say what is wrong with this set-up, and how to mend it."""
    from lexiboost.hosting.diagnosis import diagnose
    from lexiboost.hosting.tasks import run_command
    from lexiboost.settings import load_settings

    async def report() -> bool:
        has_fault = False
        async for finding in diagnose(load_settings()):
            screen.print(Text.assemble((f"{finding.verdict:6}", COLOURS[finding.verdict]), finding.text))
            has_fault |= finding.verdict == "fault"
        return has_fault

    start_logging(logging.ERROR)
    raise typer.Exit(int(run_command(report())))
