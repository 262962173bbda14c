"""A small, real job of each kind, with which a worker warms up and its health is checked."""

from importlib.resources import files

from lexiboost_jobs.asr import TranscribeJob
from lexiboost_jobs.base import Kind
from lexiboost_jobs.text import ExampleJob
from lexiboost_lexicon import Vocabulary


def sample_job(kind: Kind) -> ExampleJob | TranscribeJob:
    if kind == "text":
        # With a boost given there is one narrow search, however well the model does.
        return ExampleJob("house", Vocabulary("en", top=4000), boost=0)
    # "Good morning, my friend", in Piper's LJ Speech voice, as Discord sends a voice message: mono Opus in Ogg.
    return TranscribeJob(files(__package__).joinpath("sample.ogg").read_bytes(), "en")
