import asyncio
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.errors import TutorError
from lexiboost.hosting.runtime import open_tutor
from lexiboost.tutor.practice.clock import complete_zone, date_at, read_time, read_zone
from lexiboost.tutor.practice.reminders import planned, taken
from lexiboost_storage.habits import Habit

ZONES = st.sampled_from(
    ["America/New_York", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati", "UTC-11:00"]
)
TIMES = st.sampled_from(["00:00", "00:30", "01:30", "02:00", "02:30", "09:00", "23:30"])
NEW_YEAR = datetime.fromisoformat("2031-01-01T00:10Z").timestamp()


async def sent(tutor):
    return [reminder async for reminder in tutor.reminders.take_all()]


@given(ZONES, TIMES)
def test_every_day_of_a_year_has_one_reminder(zone, at):
    habit, days = planned(Habit(zone, at), NEW_YEAR), []
    for _ in range(366):
        habit = taken(habit, habit.next_reminder + 20)
        days.append(date_at(habit.last_reminder, zone))
    assert {(later - earlier).days for earlier, later in pairwise(days)} == {1}


@given(st.lists(st.tuples(st.integers(0, 30 * 60), st.none() | st.tuples(ZONES, TIMES)), max_size=60))
def test_no_change_of_time_or_zone_gives_two_in_a_day(steps):
    now = NEW_YEAR + 64 * 86400
    habit = planned(Habit("Europe/Berlin", "09:00"), now)
    for minutes, change in steps:
        now += minutes * 60
        before, habit = habit, taken(habit, now)
        if habit.last_reminder != before.last_reminder:
            assert all(
                date_at(now, zone) > date_at(before.last_reminder, zone) for zone in (habit.zone, before.last_zone)
            )
        if change:
            habit = planned(replace(habit, zone=change[0], remind_at=change[1]), now)
        assert now <= habit.next_reminder < now + 49 * 3600


async def test_only_those_who_ask_are_reminded_once_across_restarts(alone, ana, learn, clock):
    await learn("ladder")
    await alone.words.add(await alone.learners.get(2), "ladder", "learning")
    await alone.reminders.set(ana, "7 pm", "berlin")
    clock.set("2031-03-03T18:59+01:00")
    assert await sent(alone) == []
    clock.set("2031-03-03T19:00+01:00")
    async with open_tutor(alone.settings) as restarted:
        restarted.days.clock = clock
        first, second = await asyncio.gather(sent(alone), sent(restarted))
    assert [(reminder.learner.id, reminder.due.today) for reminder in first + second] == [(ana.id, 1)]
    await alone.reminders.stop(ana)
    await alone.reminders.set(ana, "20:00")
    clock.set("2031-03-03T20:01+01:00")
    assert await sent(alone) == []


async def test_missed_days_are_not_made_up_for(alone, ana, clock):
    await alone.reminders.set(ana, "19:00", "UTC")
    counts = []
    for moment in ("06T08:00", "06T22:00", "06T23:00", "07T19:00"):
        clock.set(f"2031-03-{moment}Z")
        counts.append(len(await sent(alone)))
    assert counts == [0, 1, 0, 1]


async def test_stopping_forgetting_and_blocking_end_reminders(alone, clock):
    stopped, forgotten, blocked = [await alone.learners.get(number) for number in (1, 2, 3)]
    for learner in (stopped, forgotten, blocked):
        await alone.reminders.set(learner, "19:00", "UTC")
    await alone.reminders.stop(stopped)
    await alone.learners.forget(forgotten)
    await alone.store.community.set_blocked(blocked.id, True)
    clock.set("2031-03-03T19:30Z")
    assert await alone.store.habits.to_remind(clock()) == [blocked.id]
    assert await sent(alone) == []
    assert await alone.reminders.take(forgotten) is None
    assert await alone.learners.data(forgotten) == {}


async def test_the_first_reminder_needs_a_zone(alone, ana):
    with pytest.raises(TutorError, match="time zone"):
        await alone.reminders.set(ana, "19:00")
    assert await alone.reminders.get(ana) is None


def test_times_and_zones_as_people_type_them():
    for typed in ("19:30", "7:30 PM", "7.30pm", "19h30", "1930", "730 p.m."):
        assert str(read_time(typed)) == "19:30:00"
    assert [read_time(typed).hour for typed in ("12 am", "12pm", "0", "19", "19h")] == [0, 12, 0, 19, 19]
    zones = {"são paulo": "America/Sao_Paulo", "europe/BERLIN": "Europe/Berlin", "GMT +5:30": "UTC+05:30", "utc": "UTC"}
    assert {typed: read_zone(typed) for typed in zones} == zones
    assert complete_zone("new y") == ["America/New_York"]
    for read, typed in [(read_time, "24:00"), (read_time, "13pm"), (read_time, "7:5"), (read_zone, "../etc/passwd")]:
        with pytest.raises(TutorError):
            read(typed)


async def test_a_reminder_that_is_put_off_past_midnight_still_comes_and_so_does_the_next(alone, ana, clock):
    await alone.reminders.set(ana, "23:59", "UTC")
    clock.set("2031-03-03T23:59:30Z")
    await alone.reminders.put_back(await alone.reminders.take(ana))
    sent = []
    for moment in ("03T23:59:50", "04T00:01", "04T00:02", "04T23:59:30"):
        clock.set(f"2031-03-{moment}Z")
        sent.append(bool(await alone.reminders.take(ana)))
    assert sent == [False, True, False, True]
