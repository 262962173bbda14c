from dataclasses import replace

import pytest

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.listening import MAX_SPOKEN_LENGTH


async def test_speech_is_understood_at_both_speeds_without_its_marks(speech_worker, tutor, learner):
    text = "The **weather** 🙂 is very\nnice today."
    normal, slow = [await tutor.listening.speak(learner, text, slow) for slow in (False, True)]
    assert slow.seconds > 1.15 * normal.seconds
    for audio in (normal, slow):
        assert "weather is very nice" in (await tutor.transcription.transcribe(learner, audio.mp3)).text.lower()


@pytest.mark.parametrize("text", ["", "🙂 ...", "你好", "9" * 300, "a" * (MAX_SPOKEN_LENGTH + 1)], ids=len)
async def test_nothing_or_too_much_is_refused(alone, ana, text):
    with pytest.raises(TutorError):
        await alone.listening.speak(ana, text)


async def test_a_language_without_a_voice_is_refused(alone, ana):
    with pytest.raises(TutorError, match="no voice"):
        await alone.listening.speak(replace(ana, language="es"), "Hola")
