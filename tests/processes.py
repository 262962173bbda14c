"""Running the real command, with the smallest real models."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from lexiboost_jobs.queue import JobQueue

LEXIBOOST = [sys.executable, "-m", "lexiboost"]
SMALLEST_MODELS = {
    "LEXIBOOST_TEXT_MODEL": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "LEXIBOOST_SPEECH_MODEL": "openai/whisper-tiny",
}


@contextmanager
def worker_process(kind, queue_url, folder):
    """A worker that is ready for jobs."""
    environment = os.environ | SMALLEST_MODELS | {"LEXIBOOST_QUEUE_URL": queue_url}
    command = [*LEXIBOOST, "worker", kind, "--attached"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, cwd=folder) as worker:

        async def ready():
            async with JobQueue.open(queue_url) as queue:
                while not await queue.workers(kind):
                    assert worker.poll() is None, f"the {kind} worker did not start"
                    await asyncio.sleep(0.1)

        # A loop of its own, because asyncio.run would unset that of the test.
        loop = asyncio.new_event_loop()
        loop.run_until_complete(ready())
        loop.close()
        yield worker


async def eventually(check, seconds=400):
    """Wait until `check`, which may be async, gives something true. A first start fits the screen, for minutes."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        result = check()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        await asyncio.sleep(0.05)
    raise AssertionError(f"{check} never came true")


def have_ended(processes):
    return all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in processes)


def lexiboost(*arguments, typed="", status=0, under=()):
    """Run the command to its end. `under` is a command that runs it, as `nohup` would."""
    result = subprocess.run(
        [*under, *LEXIBOOST, *map(str, arguments)], input=typed, capture_output=True, text=True, check=False
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
