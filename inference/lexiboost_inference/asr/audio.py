"""Turning an untrusted file into 16 kHz mono sound, in memory."""

import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from lexiboost_jobs.asr import MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS
from lexiboost_jobs.base import JobRefused

# pydub warns when no ffmpeg program is installed, but it only ever gets raw samples from us.
with warnings.catch_warnings(action="ignore"):
    from pydub import AudioSegment

__all__ = ["RATE", "AudioSegment", "Floats", "decode", "samples_of"]

Floats = NDArray[np.float32]

RATE = 16000
# Playlists and scripts are left out: they make ffmpeg open the files and addresses that they name.
SELF_CONTAINED = {
    "format_whitelist": "aac,ac3,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,ogg,w64,wav,wv",
    "protocol_whitelist": "none",
}
# Before version 19, which needs Python 3.12, av fails on tags that are not UTF-8 unless it is told not to.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
NOT_AUDIO = "I cannot play this file. Please send a voice message or an audio file."
TOO_LONG = f"This recording is too long. I can listen to {MAX_AUDIO_SECONDS // 60} minutes at most."
TOO_BIG = f"This file is too big. I can take {MAX_AUDIO_BYTES // 2**20} MB at most."


def decode(file: bytes) -> AudioSegment:
    if len(file) > MAX_AUDIO_BYTES:
        raise JobRefused(TOO_BIG)
    try:
        with av.open(io.BytesIO(file), "r", container_options=SELF_CONTAINED, **ANY_TAGS) as container:
            pcm = _read(container) if container.streams.audio else b""
    except (av.FFmpegError, OSError, ValueError) as error:
        raise JobRefused(NOT_AUDIO) from error
    if not pcm:
        raise JobRefused(NOT_AUDIO)
    return AudioSegment(pcm, sample_width=2, frame_rate=RATE, channels=1)


def samples_of(sound: AudioSegment) -> Floats:
    return np.frombuffer(sound.raw_data, np.int16).astype(np.float32) / np.float32(2**15)


def _read(container: InputContainer) -> bytes:
    # Some headers only estimate the length, and any may lie, so the samples are counted too.
    if (container.duration or 0) / av.time_base > 1.5 * MAX_AUDIO_SECONDS:
        raise JobRefused(TOO_LONG)
    pcm = bytearray()
    # Files that were joined end to end may change their format on the way.
    for _, frames in groupby(_frames(container), lambda frame: (frame.format.name, frame.layout.name, frame.rate)):
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in chain(frames, [None]):
            for part in resampler.resample(frame):
                pcm += part.to_ndarray().tobytes()
            if len(pcm) > 2 * RATE * (MAX_AUDIO_SECONDS + 1):
                raise JobRefused(TOO_LONG)
    return bytes(pcm)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """What can be played: a damaged packet is skipped, and a file that was cut off ends early."""
    with suppress(av.InvalidDataError, av.EOFError):
        for packet in container.demux(container.streams.audio[0]):
            with suppress(av.InvalidDataError):
                yield from packet.decode()
