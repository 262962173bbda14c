"""Which time zones a name may mean: that of a place, an abbreviation, or a zone's own."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from lexiboost.tutor.practice.gazetteer import name_key
from lexiboost.tutor.practice.places import Place, places_named, places_starting

_RIVAL_SHARE = 1 / 15
"""A place with this share of the likeliest one's people is a choice too: Portland in Maine."""
_RIVAL_SHARE_ABROAD = 1 / 8
"""People who live in a far smaller namesake of a foreign city are used to adding their country."""
_MOST_CHOICES = 6
"""More would not be read in a message."""

# Each names a place, and not a fixed offset, because people write "PST" in summer too.
_ZONES_BY_ABBREVIATIONS = {
    "PST PDT PT Pacific": "America/Los_Angeles",
    "MST": "America/Denver America/Phoenix",
    "MDT MT Mountain": "America/Denver",
    "CST": "America/Chicago Asia/Shanghai America/Mexico_City America/Havana",
    "CDT CT Central": "America/Chicago",
    "EST EDT ET Eastern": "America/New_York",
    "AST": "America/Halifax America/Puerto_Rico Asia/Riyadh",
    "ADT Atlantic": "America/Halifax",
    "NST NDT": "America/St_Johns",
    "AKST AKDT": "America/Anchorage",
    "HST": "Pacific/Honolulu",
    "BRT": "America/Sao_Paulo",
    "ART": "America/Argentina/Buenos_Aires",
    "COT": "America/Bogota",
    "PET": "America/Lima",
    "CLT CLST": "America/Santiago",
    "VET": "America/Caracas",
    "WET WEST": "Europe/Lisbon",
    "BST": "Europe/London Asia/Dhaka",
    "CET CEST MEZ MESZ CentralEuropean": "Europe/Berlin",
    "EET EEST EasternEuropean": "Europe/Athens",
    "MSK": "Europe/Moscow",
    "TRT": "Europe/Istanbul",
    "WAT": "Africa/Lagos",
    "CAT": "Africa/Maputo",
    "EAT": "Africa/Nairobi",
    "SAST": "Africa/Johannesburg",
    "IST": "Asia/Kolkata Asia/Jerusalem Europe/Dublin",
    "IDT": "Asia/Jerusalem",
    "IRST": "Asia/Tehran",
    "GST Gulf": "Asia/Dubai",
    "PKT": "Asia/Karachi",
    "NPT": "Asia/Kathmandu",
    "ICT": "Asia/Bangkok",
    "WIB": "Asia/Jakarta",
    "WITA": "Asia/Makassar",
    "WIT": "Asia/Jayapura",
    "SGT": "Asia/Singapore",
    "MYT": "Asia/Kuala_Lumpur",
    "HKT": "Asia/Hong_Kong",
    "PHT": "Asia/Manila",
    "KST": "Asia/Seoul",
    "JST": "Asia/Tokyo",
    "AWST": "Australia/Perth",
    "ACST": "Australia/Adelaide Australia/Darwin",
    "ACDT": "Australia/Adelaide",
    "AEST": "Australia/Sydney Australia/Brisbane",
    "AEDT": "Australia/Sydney",
    "NZST NZDT": "Pacific/Auckland",
}
_ABBREVIATIONS = {
    name_key(name): zones.split() for names, zones in _ZONES_BY_ABBREVIATIONS.items() for name in names.split()
}


def zone_suggestions(typed: str, limit: int) -> list[str]:
    """Names that start so, each of which means one zone."""
    key = name_key(typed)
    zones = [zone for zone in _zones().values() if key in name_key(zone)]
    starting = [zone for zone in zones if _city_of(zone).startswith(key)]
    places = [_name_of(place) for place in places_starting(key, limit)]
    choices = zone_choices(typed)
    # One match of the whole text may be chance: "san" is a town in Mali, and the start of Santiago.
    first = [*choices, *places] if len(choices) > 1 else [*places, *choices]
    return list(dict.fromkeys([*first, *starting, *zones]))[:limit]


def zone_choices(typed: str) -> dict[str, str]:
    """The zones that the text may mean, each under a name that means it alone."""
    if zones := _zones_called(name_key(typed)):
        return {zone: zone for zone in zones}
    if places := _likely(places_named(re.sub(r"(?i) time$|时间$", "", typed.strip()))):
        return {_name_of(place): place.zone for place in places}
    # Some zones are named after an island or a village.
    return {zone: zone for zone in _zones().values() if _city_of(zone) == name_key(typed)}


def _zones_called(key: str) -> list[str]:
    if key in ("utc", "gmt"):
        return ["UTC"]
    if key in _zones():
        return [_zones()[key]]
    return _ABBREVIATIONS.get(key.removesuffix("time").removesuffix("standard").removesuffix("daylight"), [])


def _likely(places: list[Place]) -> list[Place]:
    """One place for each way of setting the clocks that enough of the people keep."""
    by_offsets: dict[tuple[timedelta | None, ...], Place] = {}
    for place in places:
        first = by_offsets.setdefault(_offsets(place.zone), place)
        if first is not place and not place.is_city:
            by_offsets[_offsets(place.zone)] = first._replace(weight=first.weight + place.weight)
    ranked = sorted(by_offsets.values(), key=lambda place: -place.weight)[:_MOST_CHOICES]

    def is_rival(place: Place) -> bool:
        share = _RIVAL_SHARE if place.country == ranked[0].country else _RIVAL_SHARE_ABROAD
        return place.weight >= share * ranked[0].weight or (place.is_own_name and _names_its_zone(place))

    return list(filter(is_rival, ranked))


def _name_of(place: Place) -> str:
    """A name that `read_zone` takes for this place's zone, and for no other."""
    if _names_its_zone(place):
        return place.zone
    name = f"{place.name} ({place.region})" if place.is_city else place.name
    if [meant.zone for meant in _likely(places_named(name))] == [place.zone]:
        return name
    return f"{place.name} ({place.zone})" if place.is_city else place.zone


def _names_its_zone(place: Place) -> bool:
    return name_key(place.name).removesuffix("city") == _city_of(place.zone).removesuffix("city")


@cache
def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    """Its offset in each week of the coming year. Zones that agree in these are the same to a reminder."""
    weeks = (_start_of_run() + timedelta(weeks=week) for week in range(53))
    return tuple(moment.astimezone(ZoneInfo(zone)).utcoffset() for moment in weeks)


@cache
def _start_of_run() -> datetime:
    return datetime.now(UTC)


@cache
def _zones() -> dict[str, str]:
    # The rest mislead: Etc/GMT+2 lies behind UTC, and EST keeps no summer time.
    names = (name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return {name_key(name): name for name in sorted(names)}


def _city_of(zone: str) -> str:
    return name_key(zone.rpartition("/")[2])
