"""How the bot is doing: for the owner, for Prometheus and for a health check."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import get_args

from aiohttp import web
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from redis.exceptions import RedisError

from lexiboost.errors import SetupError
from lexiboost.tutor import Tutor
from lexiboost_jobs.base import Kind
from lexiboost_jobs.queue import Load


@dataclass(frozen=True, slots=True)
class Health:
    loads: dict[Kind, Load]
    problems: list[str]


async def check_health(tutor: Tutor) -> Health:
    health = Health({}, [])
    try:
        await tutor.store.ping()
    except RedisError:
        health.problems.append("The Redis for learners' data does not answer.")
    try:
        for kind in get_args(Kind):
            health.loads[kind] = await tutor.queue.load(kind)
    except RedisError:
        health.problems.append("The Redis for the queue does not answer.")
    health.problems.extend(f"No {kind} worker is alive." for kind, load in health.loads.items() if not load.workers)
    return health


@asynccontextmanager
async def serve_metrics(tutor: Tutor, host: str, port: int) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        problems = (await check_health(tutor)).problems
        return web.Response(status=503 if problems else 200, text="\n".join(problems) or "ok")

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=_as_metrics(tutor, await check_health(tutor)), content_type="text/plain")

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SetupError(
                f"I cannot listen on {host}:{port} ({error.strerror}): check LEXIBOOST_METRICS_PORT."
            ) from None
        yield
    finally:
        await runner.cleanup()


def _as_metrics(tutor: Tutor, health: Health) -> bytes:
    registry = CollectorRegistry()
    registry.register(tutor.queue.waits)
    Gauge("lexiboost_healthy", "1 if Redis answers and each kind has a worker", registry=registry).set(
        not health.problems
    )
    workers = Gauge("lexiboost_workers", "Live workers", ["kind"], registry=registry)
    jobs = Gauge("lexiboost_jobs", "Jobs on the queue", ["kind", "state"], registry=registry)
    for kind, load in health.loads.items():
        workers.labels(kind).set(load.workers)
        jobs.labels(kind, "waiting").set(load.waiting)
        jobs.labels(kind, "running").set(load.running)
    return generate_latest(registry)
