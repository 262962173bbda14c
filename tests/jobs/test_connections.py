"""However a connection drops, the job is answered."""

import random
from datetime import timedelta
from itertools import count

import pytest

from lexiboost_jobs.queue import JobQueue
from tests.jobs.errands import Errand, Errands, notes, serving
from tests.jobs.proxy import proxy_to

TIMEOUT = 20


@pytest.fixture
async def proxy(server):
    async with proxy_to(server.url) as proxy:
        yield proxy


@pytest.mark.parametrize("lost", [b"my errand", b":runs:", b"Answer"], ids=["upload", "docket.add", "answer"])
async def test_the_askers_connection_drops(worker, proxy, lost):
    async with JobQueue.open(proxy.url, timeout=TIMEOUT) as queue:
        proxy.cut_at(lambda data: lost in data, outage=0.5)
        assert await queue.ask(Errand("my errand")) == "my errand"
    assert proxy.cuts == 1


@pytest.mark.parametrize("lost", [b"my errand", b"Progress", b"Answer"], ids=["download", "progress", "answer"])
async def test_the_workers_connection_drops_and_no_work_is_lost(server, proxy, lost):
    async with JobQueue.open(server.url, timeout=TIMEOUT) as queue, serving(Errands(), proxy.url, queue):
        proxy.cut_at(lambda data: lost in data)
        assert await queue.ask(Errand("my errand")) == "my errand"
    assert (proxy.cuts, notes()) == (1, ["began my errand"])


async def test_a_job_whose_answer_the_worker_cannot_send_is_submitted_again(server, proxy, monkeypatch):
    monkeypatch.setattr("lexiboost_jobs.channel.RETRIES", 0)
    async with JobQueue.open(server.url, timeout=TIMEOUT) as queue, serving(Errands(), proxy.url, queue):
        proxy.cut_at(lambda data: b"Answer" in data)
        assert await queue.ask(Errand("one")) == "one"
    assert notes() == ["began one"] * 2


async def test_a_drop_at_any_point(proxy, monkeypatch):
    monkeypatch.setattr("lexiboost_jobs.worker.LEASE", timedelta(seconds=1))
    async with JobQueue.open(proxy.url, timeout=TIMEOUT) as queue, serving(Errands(), proxy.url, queue):
        for point in random.Random(0).sample(range(40), 12):
            seen = count()
            proxy.cut_at(lambda _: next(seen) == point)  # noqa: B023
            assert await queue.ask(Errand(str(point))) == str(point)
    assert proxy.cuts
