import asyncio

import pytest

from lexiboost_jobs.asr import Transcript
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.channel import JobFailed
from lexiboost_jobs.probe import Probe
from lexiboost_jobs.text import Sentence
from tests.jobs.errands import Errand, Errands, begin, release, serving
from tests.processes import eventually


class Samples(Errands):
    """Answers errands as usual, and the probe's sample with `outcome`: a result, an error, or None for never."""

    def __init__(self, outcome=None):
        self.outcome, self.asked = outcome, 0

    async def run(self, job, report):
        if isinstance(job, Errand):
            return await super().run(job, report)
        self.asked += 1
        await eventually(lambda: self.outcome)
        if isinstance(self.outcome, Exception):
            raise self.outcome
        return self.outcome


FINE = Sentence("This is my house.")


@pytest.fixture
async def probe(queue, monkeypatch):
    monkeypatch.setattr("lexiboost_jobs.probe.RECHECK_SECONDS", 0.1)
    async with Probe(queue, "text") as probe:
        yield probe


async def is_well(probe):
    return await probe.problem() is None


async def test_frequent_polling_costs_one_job_and_leaves_the_metrics_alone(server, queue, probe):
    service = Samples(FINE)
    async with serving(service, server.url, queue):
        for _ in range(10):
            assert await asyncio.gather(probe.problem(), probe.problem()) == [None, None]
            await asyncio.sleep(0.05)
    assert service.asked == 1
    assert not queue.waits.collect()[0].samples


@pytest.mark.parametrize("outcome", [TypeError(), JobRefused("No."), Transcript("", "en", 2)])
async def test_a_live_worker_that_cannot_answer_is_a_problem_until_it_can(server, queue, probe, outcome):
    service = Samples(outcome)
    async with serving(service, server.url, queue):
        assert "cannot answer" in await eventually(probe.problem, 10)
        service.outcome = FINE
        await eventually(lambda: is_well(probe), 10)


async def test_a_learners_failed_job_brings_the_next_sample_forward(server, queue, probe):
    service = Samples(FINE)
    async with serving(service, server.url, queue):
        assert await is_well(probe)
        service.outcome = TypeError()
        with pytest.raises(JobFailed):
            await queue.ask(Errand("one", then="raise"))
        assert "cannot answer" in await eventually(probe.problem, 10)


@pytest.mark.parametrize(("stuck_jobs", "limit"), [(0, "SAMPLE_SECONDS"), (2, "STALL_SECONDS")])
async def test_a_worker_that_hangs_is_a_problem(server, queue, probe, monkeypatch, stuck_jobs, limit):
    monkeypatch.setattr(f"lexiboost_jobs.probe.{limit}", 2)
    queue.failures["text"] = 1  # Spares the wait until the stuck jobs' first progress is old.
    service = Samples()
    async with serving(service, server.url, queue):
        asked = await begin(queue, *(Errand(str(number), "go") for number in range(stuck_jobs)))
        assert "no progress" in await eventually(probe.problem, 20)
        service.outcome = FINE
        release("go")
        await asyncio.gather(*asked)
        await eventually(lambda: is_well(probe), 10)


async def test_busy_workers_are_no_problem_and_get_no_sample(server, queue, probe):
    service = Samples(FINE)
    async with serving(service, server.url, queue):
        asked = await begin(queue, Errand("a", "go"), Errand("b", "go"))
        asked.append(asyncio.create_task(queue.ask(Errand("c"))))
        for _ in range(10):
            await asyncio.sleep(0.1)
            assert await is_well(probe)
        assert (await queue.load("text")).waiting == 1
        assert service.asked == 0
        release("go")
        assert await asyncio.gather(*asked) == ["a", "b", "c"]
