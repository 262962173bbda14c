"""Synthetic voice messages for tests and benchmarks."""

import io
from dataclasses import replace
from functools import cache

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

RATE = 22050
# With no noise the voice is the same on every run.
STEADY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=1.1, volume=0.7)


def speak(text: str, voice: str = "ljspeech") -> bytes:
    """A voice message as Discord sends it: mono Opus in Ogg. The voices are "ljspeech" and "john"."""
    return encode(np.concatenate([silence(0.2), speech(text, voice), silence(0.3)]))


@cache
def speech(text: str, voice: str = "ljspeech") -> np.ndarray:
    sentences = _voice(voice).synthesize(text, STEADY)
    return np.concatenate([part for sentence in sentences for part in (sentence.audio_float_array, silence(0.25))])


def foreign_speech(text: str, language: str) -> np.ndarray:
    """The English voice, reading by the rules of another language."""
    voice = _voice("ljspeech")
    voice = replace(voice, config=replace(voice.config, espeak_voice=language))
    return np.concatenate([sentence.audio_float_array for sentence in voice.synthesize(text, STEADY)])


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)


def encode(
    samples: np.ndarray,
    container: str = "ogg",
    codec: str = "libopus",
    rate: int = 48000,
    given_rate: int = RATE,
    tags: dict[str, str] | None = None,
) -> bytes:
    """A file that holds mono samples, or a row of them for each channel."""
    file, channels = io.BytesIO(), np.atleast_2d(samples).astype(np.float32)
    layout = f"{len(channels)}c"
    with av.open(file, "w", format=container) as output:
        output.metadata.update(tags or {})
        stream = output.add_stream(codec, rate=rate, layout=layout, bit_rate=32000 * len(channels))
        frame = av.AudioFrame.from_ndarray(channels.T.reshape(1, -1), format="flt", layout=layout)
        frame.sample_rate, frame.pts = given_rate, 0
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


@cache
def _voice(name: str) -> PiperVoice:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json")))
