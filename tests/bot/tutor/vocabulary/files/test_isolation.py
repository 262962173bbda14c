import os
import time

import pytest

from lexiboost.tutor.vocabulary.files import BadFile, isolation, run_in_subprocess


async def test_the_work_is_done_in_another_process():
    assert await run_in_subprocess(os.getpid) != os.getpid()


async def test_a_reader_that_dies_or_hangs_gets_a_plain_refusal(monkeypatch):
    with pytest.raises(BadFile, match="could not read"):
        await run_in_subprocess(os._exit, 1)
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.1)
    with pytest.raises(BadFile, match="too long"):
        await run_in_subprocess(time.sleep, 600)
