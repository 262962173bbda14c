import aiohttp
from aiohttp.test_utils import unused_port

from lexiboost.hosting.monitoring import serve_metrics
from lexiboost.hosting.servers import redis_url
from tests.jobs.errands import serving


async def fetch(tutor, path):
    port = unused_port()
    async with (
        serve_metrics(tutor, "127.0.0.1", port),
        aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response,
    ):
        return response.status, await response.text()


async def test_health_names_what_is_missing(tutor_without_workers):
    assert await fetch(tutor_without_workers, "/health") == (
        503,
        "No text worker is alive.\nNo speech worker is alive.",
    )


async def test_metrics_count_workers_and_jobs(text_worker, speech_worker, tutor, learner):
    await tutor.examples.write(learner, "ladder")
    assert await fetch(tutor, "/health") == (200, "ok")
    _, metrics = await fetch(tutor, "/metrics")
    assert 'lexiboost_workers{kind="text"} 1.0' in metrics
    assert 'lexiboost_job_seconds_count{job="ExampleJob",outcome="answered"} 1.0' in metrics


async def test_health_is_red_when_a_live_worker_fails_real_jobs(tutor_without_workers):
    class Broken:
        capacity = 1

        async def run(self, job, report):
            raise TypeError

    tutor = tutor_without_workers
    async with redis_url(tutor.settings, "queue") as url, serving(Broken(), url, tutor.queue, "speech"):
        status, problems = await fetch(tutor, "/health")
    assert status == 503
    assert "A speech worker cannot answer jobs." in problems
