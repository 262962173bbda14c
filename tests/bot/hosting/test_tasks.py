import asyncio
import signal
import sys
from itertools import pairwise

import pytest

from lexiboost.hosting import tasks
from lexiboost.hosting.supervisor import Supervisor
from lexiboost.hosting.tasks import in_background
from tests.processes import eventually


async def test_a_failure_in_the_background_is_logged_at_once_and_without_its_text(caplog):
    said = "My name is Mia"

    async def fail():
        raise ValueError(said)

    async with in_background(fail()):
        await eventually(lambda: "ValueError" in caplog.text, 5)
    assert said not in caplog.text


async def test_work_that_must_last_is_started_again_after_an_error(caplog, monkeypatch):
    monkeypatch.setattr(tasks, "RETRY_SECONDS", 0)
    errors = [OSError(), KeyError()]

    async def work():
        if errors:
            raise errors.pop()

    await tasks.restarting(work)
    assert [record.levelname for record in caplog.records] == ["ERROR", "ERROR"]


async def test_a_cancellation_waits_for_uninterrupted_work():
    started, done = asyncio.Event(), []

    async def work():
        started.set()
        await asyncio.sleep(0.01)
        done.append(True)

    task = asyncio.create_task(tasks.uninterrupted(work()))
    await started.wait()
    task.cancel()
    await asyncio.wait([task])
    assert done and task.cancelled()


@pytest.mark.parametrize("ending", [f"kill -{signal.SIGKILL.value} $$", "exit 1", "exit 0"])
async def test_workers_that_keep_dying_are_started_after_growing_pauses(
    tutor_without_workers, tmp_path, monkeypatch, caplog, ending
):
    program = tmp_path / "python"
    program.write_text(f"#!/bin/sh\n{ending}\n")
    program.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(program))
    tutor = tutor_without_workers
    async with in_background(Supervisor(tutor.settings, "text", tutor.queue, "unix://unused").keep_running()):
        await eventually(lambda: len(caplog.records) >= 2)
    pauses = [record.args[-1] for record in caplog.records]
    assert all(1 <= first < second for first, second in pairwise(pauses))
