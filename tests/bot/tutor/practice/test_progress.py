import io
import time
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from lexiboost.tutor.practice.chart import draw_chart
from lexiboost.tutor.practice.progress import Band, ProgressReport
from lexiboost.tutor.practice.schedule import Due
from lexiboost_lexicon import lexicon_for


async def test_words_are_counted_by_lemma_level_and_day(alone, ana, clock):
    ana = await alone.learners.set_level(ana, "A1")
    await alone.words.add(ana, "ladder, ladders, went")
    await alone.words.add(ana, lexicon_for("en").ranked(600, 600)[0], "learning")
    clock.now = time.time() + 2 * 86400
    report = await alone.progress.report(ana)
    assert [total for _, total in report.history[-4:]] == [1199, 1200, 1200, 1200]
    assert report.bands[:2] == [Band("Starter", 300, 300, 0), Band("A1", 900, 899, 1)]
    assert sum(band.known for band in report.bands[2:]) == 1
    assert (report.gained_this_week, report.learning, report.due.today) == (1, 1, 1)
    assert Image.open(io.BytesIO(await alone.progress.chart(report))).format == "PNG"


async def test_the_streak_follows_the_learners_own_days(alone, ana, clock):
    await alone.reminders.set(ana, "9:00", "Tokyo")
    for moment in ("01T12:00", "03T23:50", "04T00:10"):
        clock.set(f"2031-03-{moment}+09:00")
        await alone.days.practised(ana)
    streaks = []
    for _ in range(3):
        streaks.append(await alone.days.streak(ana))
        clock.wait(1)
    assert streaks == [2, 2, 0]


@settings(max_examples=8)
@given(st.lists(st.integers(0, 200_000), min_size=8, max_size=366).map(sorted))
def test_any_history_can_be_drawn(totals):
    history = [(date(2031, 1, 1) + timedelta(days=day), total) for day, total in enumerate(totals)]
    report = ProgressReport(history, [Band("A1", 500, 499, 1), Band("A2", 0, 0, 0)], 1, 0, Due(0, None))
    assert Image.open(io.BytesIO(draw_chart(report))).size == (1000, 760)
