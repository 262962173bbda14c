import os
import subprocess
import sys
from pathlib import Path

import pytest

from lexiboost.hosting.embedded_redis import EmbeddedRedis
from lexiboost_jobs.queue import JobQueue
from tests.jobs.errands import Errands, serving

ROOT = Path(__file__).parents[2]
WORKER_WITH_A_SHORT_LEASE = """
import datetime, sys, time

skew, true_time = float(sys.argv[2]), time.time
time.time = lambda: true_time() + skew

class Skewed(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time(), tz)

datetime.datetime = Skewed

import asyncio, lexiboost_jobs.worker, tests.jobs.errands as errands
lexiboost_jobs.worker.LEASE = datetime.timedelta(seconds=2)
asyncio.run(errands.main())
"""


@pytest.fixture
def server(tmp_path):
    with EmbeddedRedis(tmp_path / "queue", "queue") as server:
        yield server


@pytest.fixture
async def queue(server):
    async with JobQueue.open(server.url, limit=2) as queue:
        yield queue


@pytest.fixture
async def worker(server, queue):
    async with serving(Errands(), server.url, queue):
        yield


@pytest.fixture
def start_worker(server):
    started = []

    def start(clock_skew=0):
        command = [sys.executable, "-c", WORKER_WITH_A_SHORT_LEASE, server.url, str(clock_skew)]
        path = os.pathsep.join([str(ROOT), *sys.path])
        started.append(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
