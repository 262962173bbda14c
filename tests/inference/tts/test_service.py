import os
import signal
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.tts.service import MAX_CHUNK_LENGTH, WithVoice, chunks
from lexiboost_jobs.tts import SpeakJob, spoken_length
from tests.jobs.errands import Errands
from tests.processes import eventually


async def test_piper_starts_on_first_use_and_again_after_a_crash_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    job = SpeakJob("One.\nTwo" + "." * 150, "en_US-ljspeech-medium")
    with closing(WithVoice(Errands())) as service:
        assert not service._pipers
        assert (await service.run(job, print)).seconds > 0.8
        [piper] = service._pipers.values()
        os.kill(piper._process.pid, signal.SIGKILL)
        await eventually(lambda: not piper.is_running)
        assert (await service.run(job, print)).seconds > 0.8
        assert not list(tmp_path.glob("lexiboost-voice-*/*"))
    assert not list(tmp_path.glob("lexiboost-voice-*"))


@given(st.lists(st.sampled_from(["a ", "word ", "end. ", "7", "9" * 40, "x" * 300]), min_size=1, max_size=80))
def test_chunks_are_short_and_lose_nothing(pieces):
    parts = chunks(text := "".join(pieces))
    assert "".join(parts) == text
    assert all(0 < spoken_length(part) <= MAX_CHUNK_LENGTH for part in parts)
