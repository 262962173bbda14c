from contextlib import closing

from lexiboost_inference.asr.engine import WhisperEngine
from lexiboost_inference.asr.service import SpeechService
from lexiboost_jobs.asr import TranscribeJob
from tests.voices import speak


async def test_the_default_model_transcribes_with_the_shipped_weights(monkeypatch):
    """The training transcripts spell titles out. Without the adapters, whisper-small writes "Mr." here."""
    load = WhisperEngine.load

    def convert_only_the_trained_model(model, device, weights=None):
        return load(model, device, weights) if weights else WhisperEngine.in_torch(model, device)

    monkeypatch.setattr(WhisperEngine, "load", convert_only_the_trained_model)
    sentence = "Mister Brown is going to see the doctor."
    with closing(SpeechService("openai/whisper-small", "cpu")) as service:
        # The guide runs only when the first pass is close, as it is for the second voice.
        for voice in "john", "ljspeech":
            assert (await service.run(TranscribeJob(speak(sentence, voice), "en"), print)).text == sentence
