import asyncio
import random

import pytest

from lexiboost.errors import TutorError
from lexiboost.tutor.uploads import ROOM_BYTES, SMALL_BYTES, Upload, Uploads
from lexiboost.tutor.vocabulary.files import MAX_FILE_BYTES
from lexiboost_jobs.asr import MAX_AUDIO_BYTES
from lexiboost_jobs.queue import QueueFull


@pytest.mark.parametrize("seed", range(5))
async def test_files_in_hand_fit_the_room_and_all_get_through(seed):
    uploads, chance, held, peaks = Uploads(60, 100 * SMALL_BYTES), random.Random(seed), [], []

    async def use(size):
        async def download():
            held.append(size)
            peaks.append(sum(held))
            return bytes(size)

        async with uploads.fetch(Upload(size * SMALL_BYTES, download)) as data:
            await asyncio.sleep(chance.random() / 500)
            held.remove(len(data))

    await asyncio.gather(*(use(chance.randint(2, 90)) for _ in range(30)))
    assert len(peaks) == 30
    assert max(peaks) <= 100


async def test_large_files_come_one_at_a_time_and_a_voice_message_passes_them(tutor):
    begun, release = [], asyncio.Event()

    async def send(number, size, use):
        async def download():
            begun.append(size)
            if size > 2**20:
                await release.wait()
            raise TutorError("The download failed.")

        with pytest.raises(TutorError, match="download"):
            await use(await tutor.learners.get(number), Upload(size, download))

    uses = [(MAX_AUDIO_BYTES, tutor.transcription.transcribe), (MAX_FILE_BYTES, tutor.import_export.import_file)] * 3
    large = asyncio.gather(*(send(number, *use) for number, use in enumerate(uses)))
    while not begun:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await send(9, 50_000, tutor.transcription.transcribe)
    assert len(begun) == 2
    assert sum(begun) <= ROOM_BYTES
    release.set()
    await large
    assert len(begun) == 7


async def test_a_file_that_finds_no_room_in_time_is_told_so():
    async def download():
        return b""

    uploads, file = Uploads(0.01), Upload(ROOM_BYTES, download)
    async with uploads.fetch(file):
        with pytest.raises(QueueFull):
            async with uploads.fetch(file):
                pass
