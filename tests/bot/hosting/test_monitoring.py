import aiohttp
from aiohttp.test_utils import unused_port

from lexiboost.hosting.monitoring import serve_metrics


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
