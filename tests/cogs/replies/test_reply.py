import asyncio

import pytest

from lexiboost_cogs.replies import reply as reply_module
from lexiboost_cogs.views.screen import Screen
from lexiboost_jobs.base import Progress
from lexiboost_jobs.queue import InLine
from tests.processes import eventually


class Slate(reply_module.Reply):
    """Keeps each write, and lets it land only while `open` is set."""

    def __init__(self):
        super().__init__()
        self.begun, self.landed, self.open = [], [], asyncio.Event()
        self.open.set()

    async def _write(self, screen):
        self.begun.append(screen.text)
        await self.open.wait()
        self.landed.append(screen.text)

    def _move_on(self):
        pass


@pytest.fixture
def slate(monkeypatch):
    monkeypatch.setattr(reply_module, "EDIT_PAUSE_SECONDS", 0)
    return Slate()


def first_lines(texts):
    return [text.partition("\n")[0] for text in texts]


async def test_only_the_newest_draft_follows_the_edit_in_flight(slate):
    slate.open.clear()
    for text in ("One.", "One. Two.", "One. Two. Three."):
        slate.listen(Progress(text=text))
        await eventually(lambda: slate.begun)
    slate.open.set()
    await eventually(lambda: len(slate.landed) == 2)
    assert first_lines(slate.begun) == ["One.", "One. Two. Three."]


async def test_drafts_keep_their_distance_and_the_answer_does_not_wait(slate, monkeypatch):
    monkeypatch.setattr(reply_module, "EDIT_PAUSE_SECONDS", 3600)
    for text in ("One.", "One. Two."):
        slate.listen(Progress(text=text))
        await asyncio.sleep(0.01)
    await slate.show(Screen("Done."))
    assert first_lines(slate.landed) == ["One.", "Done."]


async def test_the_first_sentence_waits_for_no_pause_and_a_list_keeps_its_lines(slate, monkeypatch):
    monkeypatch.setattr(reply_module, "EDIT_PAUSE_SECONDS", 3600)
    slate.listen(Progress(text="You need:\n1. eggs\n- milk"))
    [draft] = await eventually(lambda: slate.landed)
    assert draft.startswith("You need:\n1\\. eggs\n\\- milk\n")
    await slate.stop_drafting()


async def test_a_slow_draft_cannot_overwrite_the_answer(slate):
    slate.open.clear()
    slate.listen(Progress(text="One."))
    await eventually(lambda: slate.begun)
    showing = asyncio.create_task(slate.show(Screen("Done.")))
    await asyncio.sleep(0.01)
    assert len(slate.begun) == 1
    slate.open.set()
    await showing
    assert first_lines(slate.landed) == ["One.", "Done."]


async def test_the_place_in_line_shows_only_when_the_wait_is_long(slate):
    slate.listen(InLine(7))
    await asyncio.sleep(0.01)
    assert not slate.begun
    for _ in range(reply_module.LONG_WAIT_REPORTS):
        slate.listen(InLine(5))
    assert "number 5 in line" in (await eventually(lambda: slate.landed))[0]


async def test_a_long_draft_shows_its_end_and_the_progress(slate):
    slate.listen(Progress(0.4, "Some more words. " * 500 + "The end."), is_long=True)
    [draft] = await eventually(lambda: slate.landed)
    assert len(draft) <= 2000
    assert "The end." in draft
    assert "40%" in draft


async def test_an_unexpected_error_is_explained_without_its_text(slate, caplog):
    await slate.explain(KeyError("my secret"))
    assert slate.landed == ["Sorry, something went wrong. Please try again."]
    assert "KeyError" in caplog.text
    assert "my secret" not in caplog.text
    caplog.clear()
