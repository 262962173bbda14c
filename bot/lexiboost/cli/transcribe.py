"""`lexiboost transcribe`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from lexiboost.cli.terminal import STYLES, AsJson, Terminal, in_terminal


def transcribe(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language spoken. Without it, the one you study is expected.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write down what is said in each audio file. Doubtful words are underlined."""

    async def command(terminal: Terminal) -> None:
        for file in files:
            with terminal.attempt(file):
                code = language.lower() if language else None
                transcript = await terminal.tutor.transcription.transcribe(
                    terminal.learner, _read_audio(Path(file)), language=code
                )
                pretty = Text(transcript.text or "I heard no speech.")
                for start, end in transcript.doubtful:
                    pretty.stylize(STYLES["unknown"], start, end)
                terminal.show(
                    Text.assemble((f"{file}: ", "dim"), pretty) if len(files) > 1 else pretty,
                    file=file,
                    text=transcript.text,
                    language=transcript.language,
                    doubtful=[transcript.text[start:end] for start, end in transcript.doubtful],
                )

    in_terminal(command, need=["speech"], as_json=as_json)


def _read_audio(file: Path) -> bytes:
    from lexiboost.tutor.speech import check_audio_size
    from lexiboost_jobs.asr import MAX_AUDIO_BYTES

    check_audio_size(file.stat().st_size)
    with file.open("rb") as audio:
        return audio.read(MAX_AUDIO_BYTES + 1)  # A pipe has no size to check beforehand.
