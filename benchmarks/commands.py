"""The wait for each command, through Discord (simcord) and the terminal, for a small and a large vocabulary.

python -m benchmarks.commands RECORDING
"""

import argparse
import asyncio
import os
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import simcord

from benchmarks.text.harness import print_table, unseen_words
from lexiboost.client import LexiboostBot
from lexiboost.hosting.runtime import open_tutor
from lexiboost.settings import Settings
from lexiboost.tutor import Tutor
from lexiboost.tutor.session import TERMINAL_LEARNER
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import ExampleJob
from lexiboost_lexicon import lexicon_for
from tests.cogs.simulation import simulate, voice
from tests.processes import LEXIBOOST

SIZES = (500, 30_000)
TRIES = 3
LINES = ["I went to the park with my sister.", "We saw a big dog there.", "Then we go home by bus."]
BANKED = ["We took the ladder home with us.", "He went up the ladder.", "The ladder is too short for me."]
Cells = dict[str, str]


def terminal_commands(recording: Path, word: str) -> dict[str, list[Any]]:
    return {
        "--help": [],
        "level": [],
        "vocab add": ["pear"],
        "vocab list": [],
        "vocab export": [f"{word}.csv"],
        "vocab import": [f"{word}.csv"],
        "read": [],
        "progress": [],
        "example": [word, "--no-bank"],
        "explain": [word],
        "chat": [],
        "check": [LINES[2]],
        "listen": [LINES[0], "-o", f"{word}.mp3"],
        "transcribe": [recording],
    }


def run_in_terminal(command: str, arguments: list[Any]) -> str:
    start = time.perf_counter()
    words = [*LEXIBOOST, *command.split(), *arguments]
    subprocess.run(words, input=LINES[0], text=True, stdout=subprocess.DEVNULL, check=True)
    return f"{time.perf_counter() - start:.1f}"


@contextmanager
def timing_jobs(tutor: Tutor) -> Iterator[list[float]]:
    """The queue's own histogram will not do, because simcord stops the clock that it reads."""
    ask, seconds = tutor.queue.ask, []

    async def timed(*arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        answer = await ask(*arguments, **options)
        seconds.append(time.perf_counter() - start)
        return answer

    with patch.object(tutor.queue, "ask", timed):
        yield seconds


async def refused_job(tutor: Tutor, user: int) -> None:
    """It carries the whole vocabulary, and the worker refuses it with no use of the model."""
    with suppress(JobRefused):
        await tutor.queue.ask(ExampleJob("", await tutor.words.vocabulary(await tutor.learners.get(user))))


async def in_discord(tutor: Tutor, env: simcord.Env, mia: simcord.UserHandle, audio: bytes, words: list[str]) -> Cells:
    """The first wait, the median of all tries, and how much of that is spent outside the job."""
    commands: dict[str, Callable[[int], Awaitable[Any]]] = {
        "/example": lambda at: mia.slash("example", word=words[at]),
        "/example, from the bank": lambda _: mia.slash("example", word="ladder"),
        "A job's trip through the queue": lambda _: refused_job(tutor, mia.id),
        "A DM": lambda at: mia.send_dm(LINES[at]),
        "A voice message, with its reply": lambda _: mia.send_dm(**voice(env, mia.dm_channel, audio)),
        "/vocab add": lambda at: mia.slash("vocab add", words=words[at], status="known"),
    }
    for name in ("vocab list", "vocab sort", "vocab export", "mydata", "progress", "start", "level", "help"):
        commands[f"/{name}"] = lambda _, name=name: mia.slash(name)
    cells = {}
    for name, command in commands.items():
        waits, own = [], []
        for attempt in range(TRIES):
            start = time.perf_counter()
            with timing_jobs(tutor) as in_jobs:
                await command(attempt)
            waits.append(1000 * (time.perf_counter() - start))
            own.append(waits[-1] - 1000 * sum(in_jobs))
        outside = f" ({median(own):,.0f})" if own != waits else ""
        cells[name] = f"{waits[0]:,.0f}; {median(waits):,.0f}{outside}"
    return cells


async def teach(tutor: Tutor, learner: int | str, size: int) -> None:
    await tutor.learners.set_level(await tutor.learners.get(learner), "A1")
    await tutor.store.words.put(str(learner), "en", lexicon_for("en").most_frequent(size), "known")


def show(columns: dict[str, Cells]) -> None:
    names = next(iter(columns.values()))
    print_table([{"": name} | {title: cells.get(name, "") for title, cells in columns.items()} for name in names])
    print()


async def main(recording: Path, audio: bytes) -> None:
    words = unseen_words(len(SIZES) * (TRIES + 1) + 1, seed=1)
    discord, terminal = {}, {}
    async with open_tutor(Settings(), need=["text", "speech"]) as tutor, simulate(LexiboostBot(tutor)) as env:
        for sentence in BANKED:
            await tutor.store.bank.add("en", "ladder", "medium", sentence)
        # The worker reads its other prompts while it is idle.
        await asyncio.sleep(20)
        for size in SIZES:
            mia, title = env.create_user("Mia"), f"{size:,} words"
            await teach(tutor, mia.id, size)
            await teach(tutor, TERMINAL_LEARNER, size)
            discord[title] = await in_discord(tutor, env, mia, audio, [words.pop() for _ in LINES])
            commands = terminal_commands(recording, words.pop()).items()
            terminal[title] = {name: await asyncio.to_thread(run_in_terminal, name, rest) for name, rest in commands}
    cold = terminal_commands(recording, words.pop())
    terminal["With no worker alive"] = {name: run_in_terminal(name, cold[name]) for name in ("example", "transcribe")}
    show(discord)
    show(terminal)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=lambda path: Path(path).resolve())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for variable in ("LEXIBOOST_REDIS_URL", "LEXIBOOST_QUEUE_URL"):
            os.environ.pop(variable, None)
        os.environ.update(LEXIBOOST_DATA_DIR="data", LEXIBOOST_KEY_FILE="key", LEXIBOOST_REQUESTS_PER_MINUTE="1000")
        asyncio.run(main(options.recording, options.recording.read_bytes()))
