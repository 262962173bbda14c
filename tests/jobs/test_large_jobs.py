import asyncio
import gc
import random
import tracemalloc
import weakref
import zlib
from contextlib import suppress

from redis.asyncio import Redis

from lexiboost_jobs.asr import MAX_AUDIO_BYTES
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.queue import InLine, JobQueue
from tests.jobs.errands import Errand, begin, notes, release
from tests.processes import eventually

MB = 2**20


async def test_audio_is_copied_once_on_its_way_to_the_service(queue, worker):
    audio = random.Random(0).randbytes(40 * MB + 1)
    tracemalloc.start()
    try:
        assert await queue.ask(Errand("long", audio=audio)) == zlib.crc32(audio)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.3 * len(audio)


async def test_large_jobs_wait_for_room_in_order_and_small_ones_pass_them(server, worker):
    audio, heard = bytes(MAX_AUDIO_BYTES), {"second": [], "third": []}
    async with JobQueue.open(server.url) as queue, Redis.from_url(server.url) as redis:
        asked = await begin(queue, Errand("first", "go", audio=audio))
        for name, listener in heard.items():
            asked.append(asyncio.create_task(queue.ask(Errand(name, audio=audio), listener.append)))
            await eventually(lambda: listener)  # noqa: B023
        assert (await redis.info())["used_memory"] < 1.5 * len(audio)
        assert [listener[0] for listener in heard.values()] == [InLine(1), InLine(2)]
        assert await queue.ask(Errand("small", audio=b"x")) == zlib.crc32(b"x")
        release("go")
        assert await asyncio.gather(*asked) == [zlib.crc32(audio)] * 3
    assert notes() == ["began first", "began small", "began second", "began third"]


async def test_a_withdrawn_job_gives_its_room_back(queue, worker):
    audio = bytes(MAX_AUDIO_BYTES)
    [first] = await begin(queue, Errand("first", "go", audio=audio))
    first.cancel()
    assert await queue.ask(Errand("second", audio=audio)) == zlib.crc32(audio)


async def test_a_refused_job_is_freed_without_the_garbage_collector(queue, worker):
    job = Errand("one", then="refuse", audio=b"x")
    held = weakref.ref(job)
    gc.disable()
    try:
        with suppress(JobRefused):
            await queue.ask(job)
        del job
        assert held() is None
    finally:
        gc.enable()
