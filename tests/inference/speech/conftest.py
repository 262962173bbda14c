import pytest

from lexiboost_inference.speech.engine import Engine
from lexiboost_inference.speech.service import SpeechService


@pytest.fixture(scope="package")
def service():
    service = SpeechService("openai/whisper-tiny", "cpu")
    yield service
    service.close()


@pytest.fixture(scope="package")
def engine():
    return Engine.load("openai/whisper-tiny", "cpu")
