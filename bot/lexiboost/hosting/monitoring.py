"""How the bot is doing: for the owner, for Prometheus and for a health check."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import get_args

from aiohttp import web
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from redis.exceptions import RedisError

from lexiboost.errors import SetupError
from lexiboost.tutor import Tutor
from lexiboost_jobs.base import Kind
from lexiboost_jobs.probe import Probe
from lexiboost_jobs.queue import Load


@dataclass(frozen=True, slots=True)
class Health:
    loads: dict[Kind, Load]
    problems: list[str]


Check = Callable[[], Awaitable[Health]]


async def check_health(tutor: Tutor) -> Health:
    async with _repeated_check(tutor) as check:
        return await check()


@asynccontextmanager
async def _repeated_check(tutor: Tutor) -> AsyncIterator[Check]:
    """A check that is cheap to repeat, because its probes remember their verdicts."""
    async with AsyncExitStack() as stack:
        probes = {kind: await stack.enter_async_context(Probe(tutor.queue, kind)) for kind in get_args(Kind)}
        yield partial(_check, tutor, probes)


async def _check(tutor: Tutor, probes: dict[Kind, Probe]) -> Health:
    health = Health({}, [])
    try:
        await tutor.store.ping()
    except RedisError:
        health.problems.append("The Redis for learners' data does not answer.")
    try:
        for kind in probes:
            health.loads[kind] = await tutor.queue.load(kind)
    except RedisError:
        health.problems.append("The Redis for the queue does not answer.")
    health.problems.extend(f"No {kind} worker is alive." for kind, load in health.loads.items() if not load.workers)
    verdicts = await asyncio.gather(*(probes[kind].problem() for kind, load in health.loads.items() if load.workers))
    health.problems.extend(filter(None, verdicts))
    return health


@asynccontextmanager
async def serve_metrics(tutor: Tutor, host: str, port: int) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        problems = (await check()).problems
        return web.Response(status=503 if problems else 200, text="\n".join(problems) or "ok")

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=_as_metrics(tutor, await check()), content_type="text/plain")

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    async with _repeated_check(tutor) as check, AsyncExitStack() as stack:
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SetupError(
                f"I cannot listen on {host}:{port} ({error.strerror}): check LEXIBOOST_METRICS_PORT."
            ) from None
        yield


def _as_metrics(tutor: Tutor, health: Health) -> bytes:
    registry = CollectorRegistry()
    registry.register(tutor.queue.waits)
    Gauge("lexiboost_healthy", "1 if Redis and both kinds of worker answer", registry=registry).set(not health.problems)
    workers = Gauge("lexiboost_workers", "Live workers", ["kind"], registry=registry)
    jobs = Gauge("lexiboost_jobs", "Jobs on the queue", ["kind", "state"], registry=registry)
    for kind, load in health.loads.items():
        workers.labels(kind).set(load.workers)
        jobs.labels(kind, "waiting").set(load.waiting)
        jobs.labels(kind, "running").set(load.running)
    return generate_latest(registry)
