"""`lexiboost listen`, `read` and `progress`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from lexiboost.cli.terminal import AsJson, Level, Terminal, Top, WordsFile, in_terminal, screen, write_file
from lexiboost.errors import TutorError

LISTED_WORDS = 50
"""More would fill the screen. The JSON has them all."""
BAR_WIDTH = 30
"""With its numbers, a bar fits a narrow terminal."""


def listen(
    text: str,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The MP3 file to write.")],
    slow: Annotated[bool, typer.Option("--slow", help="Speak slowly.")] = False,
    as_json: AsJson = False,
) -> None:
    """Speak a text into an audio file."""

    async def command(terminal: Terminal) -> None:
        with terminal.attempt(str(output)):
            audio = await terminal.tutor.listening.speak(terminal.learner, text, slow)
            write_file(output, audio.mp3)
            pretty = f"Saved {audio.seconds:.1f} seconds of speech in {output}."
            terminal.show(pretty, text=text, file=str(output), audio_seconds=round(audio.seconds, 2))

    in_terminal(command, need=["speech"], as_json=as_json)


def read(
    file: Annotated[
        Path | None, typer.Argument(exists=True, dir_okay=False, help="A text file. Without one, standard input.")
    ] = None,
    learn: Annotated[
        int, typer.Option(min=0, max=200, metavar="N", help="Start to learn its N most used unknown words.")
    ] = 0,
    level: Level = None,
    top: Top = None,
    words: WordsFile = None,
    as_json: AsJson = False,
) -> None:
    """Can I read this? Show how much of a text you know, and its unknown words."""

    async def command(terminal: Terminal) -> None:
        await terminal.borrow_vocabulary(level, top, words)
        with terminal.attempt(str(file or "")):
            result = await terminal.tutor.reading.measure(terminal.learner, _read_text(file))
            if added := result.unknown[:learn]:
                await terminal.tutor.words.add(terminal.learner, ",".join(added), "learning")
            pretty = Text.assemble((f"{result.percent}%", "bold"), f" ({result.known:,} of {result.words:,} words). ")
            pretty.append(result.advice)
            lists = {
                "Added": added,
                "New": result.unknown[learn:],
                "Learning": result.learning,
                "Other": result.unlisted,
            }
            for title, listed in lists.items():
                if listed:
                    more = f" and {len(listed) - LISTED_WORDS:,} more" if len(listed) > LISTED_WORDS else ""
                    pretty.append(f"\n{title}: {', '.join(listed[:LISTED_WORDS])}{more}")
            terminal.show(
                pretty,
                share=round(result.share, 4),
                words=result.words,
                unknown=result.unknown,
                learning=result.learning,
                unlisted=result.unlisted,
                added=added,
            )

    in_terminal(command, as_json=as_json)


def progress(
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="Draw it in this PNG file too.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the words that you know, your streak, and what is due."""

    async def command(terminal: Terminal) -> None:
        report = await terminal.tutor.progress.report(terminal.learner)
        if chart:
            with terminal.attempt(str(chart)):
                write_file(chart, await terminal.tutor.progress.chart(report))
        pretty = Text(f"{report.summary}\n")
        full, empty = ("#", ".") if screen.options.ascii_only else ("█", "·")
        name_width = max(len(band.level) for band in report.bands)
        for band in report.bands:
            filled = BAR_WIDTH * band.known // max(band.size, 1)
            pretty.append(f"\n{band.level:{name_width}} ")
            pretty.append(full * filled, "green").append(empty * (BAR_WIDTH - filled), "dim")
            pretty.append(f" {band.known:,} of {band.size:,}")
        terminal.show(
            pretty,
            known=report.known,
            learning=report.learning,
            streak=report.streak,
            due=report.due.today,
            levels=[asdict(band) for band in report.bands],
            history={day.isoformat(): total for day, total in report.history},
        )

    in_terminal(command, as_json=as_json)


def _read_text(file: Path | None) -> str:
    from lexiboost.tutor.practice.reading import MAX_READING_LENGTH

    try:
        with open(file or sys.stdin.fileno(), encoding="utf-8-sig", closefd=bool(file)) as text:
            return text.read(MAX_READING_LENGTH + 1)
    except UnicodeDecodeError:
        raise TutorError("I cannot read that. Please save it as plain text, in UTF-8.") from None
