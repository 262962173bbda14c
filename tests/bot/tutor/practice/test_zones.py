import re
from datetime import UTC, datetime
from zoneinfo import available_timezones

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.clock import complete_zone, read_zone, zone_named


@pytest.mark.parametrize(
    ("zone", "names"),
    [
        ("Asia/Shanghai", ["Beijing", "北京", "Xi'an", "China", "Beijing time"]),
        ("Asia/Kolkata", ["New Delhi", "Bombay", "India", "Hyderabad, India"]),
        ("Asia/Tokyo", ["Osaka", "JST"]),
        ("America/Mexico_City", ["Ciudad de México", "ciudad de mexico", "Guadalajara"]),
        ("Europe/Berlin", ["CET", "cest", "München", "Frankfurt", "Deutschland"]),
        ("Europe/Moscow", ["Москва", "St. Petersburg, Russia"]),
        ("Europe/London", ["London", "Londres", "UK"]),
        ("America/Toronto", ["London, Canada"]),
        ("America/Los_Angeles", ["PST", "Pacific Time", "San Francisco", "California", "Portland OR", "LA"]),
        ("America/New_York", ["New York", "NYC", "Portland, Maine, USA"]),
        ("America/Sao_Paulo", ["Rio de Janeiro"]),
        ("Pacific/Chatham", ["Pacific/Chatham"]),
    ],
)
def test_places_and_abbreviations(zone, names):
    assert {name: read_zone(name) for name in names} == dict.fromkeys(names, zone)


@pytest.mark.parametrize(
    "typed", ["Portland", "CST", "IST", "Birmingham", "Valencia", "Georgia", "USA", "Springfield", "Dili"]
)
def test_an_ambiguous_name_gets_choices_that_work(typed):
    with pytest.raises(TutorError, match="more than one") as refusal:
        read_zone(typed)
    choices = re.findall("“(.+?)”", str(refusal.value))
    assert len(set(map(read_zone, choices))) == len(choices) > 1
    assert complete_zone(typed)[: len(choices)] == choices


@given(st.text("aeilmnorst ", max_size=4) | st.text(max_size=10))
def test_every_suggestion_is_taken_without_a_question(typed):
    offered = complete_zone(typed)
    assert len(offered) <= 25
    for name in offered:
        assert zone_named(read_zone(name)).utcoffset(datetime(2031, 1, 1, tzinfo=UTC)) is not None


def test_every_zone_is_taken_by_its_own_name():
    zones = [zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/")]
    assert list(map(read_zone, zones)) == zones


def test_a_city_is_suggested_from_its_first_letters():
    assert complete_zone("beij")[0] == "Beijing (China)"
    assert complete_zone("san")[0] == "America/Santiago"


@pytest.mark.parametrize("typed", ["Zarnlax", "Paris, Japan", "UTC+20", "?", "\ud800", "x" * 10_000], ids=len)
def test_an_unknown_place_is_refused(typed):
    with pytest.raises(TutorError, match="I do not know"):
        read_zone(typed)
