import pytest

from lexiboost_inference.asr.engine import WhisperEngine
from lexiboost_inference.asr.service import SpeechService


@pytest.fixture(scope="package")
def service():
    service = SpeechService("openai/whisper-tiny", "cpu")
    yield service
    service.close()


@pytest.fixture(scope="package")
def engine():
    return WhisperEngine.load("openai/whisper-tiny", "cpu")
