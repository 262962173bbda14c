"""Reading aloud, as one more thing that a worker does."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import av

from lexiboost_inference.jobs.base import Job, Report, Service
from lexiboost_inference.jobs.voice import Audio, SpeakJob
from lexiboost_inference.voice.piper import Piper

SLOW_LENGTH_SCALE = 1.6
BIT_RATE = 64_000


class WithVoice:
    """A service that also answers `SpeakJob`. Each voice is loaded on its first use."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._pipers: dict[tuple[str, bool], Piper] = {}
        self._thread = ThreadPoolExecutor(1, "voice")

    @property
    def capacity(self) -> int:
        return self._service.capacity

    async def run(self, job: Job[Any], report: Report) -> Any:
        if isinstance(job, SpeakJob):
            return await asyncio.wrap_future(self._thread.submit(self._speak, job))
        return await self._service.run(job, report)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        for piper in self._pipers.values():
            piper.close()
        self._service.close()

    def _speak(self, job: SpeakJob) -> Audio:
        which = job.voice, job.slow
        if which in self._pipers and not self._pipers[which].is_running:
            self._pipers.pop(which).close()
        if which not in self._pipers:
            self._pipers[which] = Piper(job.voice, SLOW_LENGTH_SCALE if job.slow else 1.0)
        return _as_mp3(self._pipers[which].say(job.text))


def _as_mp3(wav: bytes) -> Audio:
    mp3 = io.BytesIO()
    samples = 0
    with av.open(io.BytesIO(wav), "r") as source, av.open(mp3, "w", format="mp3") as target:
        rate = source.streams.audio[0].rate
        stream = target.add_stream("mp3", rate=rate, layout="mono", bit_rate=BIT_RATE)
        for frame in source.decode(audio=0):
            samples += frame.samples
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    return Audio(mp3.getvalue(), samples / rate)
