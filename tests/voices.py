"""Synthetic voice messages for tests and benchmarks."""

import io
from functools import cache

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

RATE = 22050


def speak(text: str, voice: str = "ljspeech") -> bytes:
    """A voice message as Discord sends it: mono Opus in Ogg. The voices are "ljspeech" and "john"."""
    return encode(np.concatenate([silence(0.2), speech(text, voice), silence(0.3)]))


@cache
def speech(text: str, voice: str = "ljspeech") -> np.ndarray:
    # With no noise the voice is the same on every run.
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=1.1, volume=0.7)
    sentences = _voice(voice).synthesize(text, steady)
    return np.concatenate([part for sentence in sentences for part in (sentence.audio_float_array, silence(0.25))])


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)


def encode(samples: np.ndarray, container: str = "ogg", codec: str = "libopus", rate: int = 48000) -> bytes:
    """A file that holds mono samples, given at RATE."""
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout="mono", bit_rate=32000)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


@cache
def _voice(name: str) -> PiperVoice:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json")))
