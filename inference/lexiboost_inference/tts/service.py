"""Reading aloud, as one more thing that a worker does."""

import asyncio
import io
import re
import wave
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import av
import numpy as np

from lexiboost_inference.tts.piper import Piper
from lexiboost_jobs.base import Job, Report, Service
from lexiboost_jobs.tts import Audio, SpeakJob, spoken_length

# Slow enough for a beginner to tell the words apart.
SLOW_LENGTH_SCALE = 1.6
# Ample for one voice, and small to upload.
BIT_RATE = 64_000
# Piper's memory grows with a sentence's length.
MAX_CHUNK_LENGTH = 240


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
        return _as_mp3([self._pipers[which].say(chunk) for chunk in chunks(job.text)])


def chunks(text: str) -> list[str]:
    """The text in short parts, cut at punctuation if there is any."""
    parts = [""]
    for word in re.findall(r"\S{1,25}\s*", text):
        room = MAX_CHUNK_LENGTH // 2 if parts[-1].rstrip().endswith(tuple(".,;:!?")) else MAX_CHUNK_LENGTH
        if parts[-1] and spoken_length(parts[-1] + word) > room:
            parts.append("")
        parts[-1] += word
    # Piper stops on a line that makes no sound.
    return [part for part in parts if any(map(str.isalnum, part))]


def _as_mp3(wavs: list[bytes]) -> Audio:
    sound = b""
    for wav in wavs:
        with wave.open(io.BytesIO(wav)) as part:
            rate = part.getframerate()
            sound += part.readframes(part.getnframes())
    frame = av.AudioFrame.from_ndarray(np.frombuffer(sound, np.int16)[None], format="s16", layout="mono")
    frame.sample_rate, frame.pts = rate, 0
    mp3 = io.BytesIO()
    with av.open(mp3, "w", format="mp3") as file:
        stream = file.add_stream("mp3", rate=rate, layout="mono", bit_rate=BIT_RATE)
        file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return Audio(mp3.getvalue(), frame.samples / rate)
