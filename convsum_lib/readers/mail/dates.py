"""Dates as mail clients write them in quoted history: in any language, and mostly with no time zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache

from convsum_lib.readers.mail.languages import MONTHS
from convsum_lib.readers.values import hour_of_day

ZONE_SPREAD = timedelta(hours=26)
"""How far apart two clocks on Earth can be."""

CLOCK = re.compile(r"(?<![\d+-])(\d\d?)(?::|(?<=kl\. \d\d)\.|(?<=klo \d\d)\.|h(?=\d\d\b))(\d\d)(?::(\d\d))?")
YEAR = re.compile(r"(?<![\d+])(?:19|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH = re.compile(r"(?<![^\W\d])(?:" + "|".join(f"({names})" for names in MONTHS) + ")")
_SMALL_NUMBER = re.compile(r"(?<![\d+:])\d\d?(?!\d)")
_OFFSET = re.compile(r"(?: |gmt|utc)([-+])([01]\d):?([0-5]\d)\b")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_RECENT = timedelta(days=14)


def has_date(text: str) -> bool:
    """Whether the text holds a year or a date in figures."""
    return bool(YEAR.search(text) or _YEAR_LAST.search(text))


def full_year(year: int) -> int:
    """The year that two figures, or four, stand for."""
    return year + (0 if year > 99 else 2000 if year < 70 else 1900)


def read_date(text: str, quoted_at: datetime | None = None) -> datetime | None:
    """The moment that a client wrote out, or None if it cannot be told.

    ``quoted_at``, the date of the message that quotes it, lends its zone and tells 3/4 from 4/3,
    as a weekday does.

    >>> read_date("mardi 2 avril 2024 18:26").isoformat()
    '2024-04-02T18:26:00+00:00'
    """
    found, twelve_hours = _readings(text)
    zone = quoted_at.tzinfo if quoted_at else UTC
    readings = [reading.replace(tzinfo=reading.tzinfo or zone) for reading in found]
    if len(set(readings)) > 1 and quoted_at:
        past = [reading for reading in readings if reading <= quoted_at + ZONE_SPREAD]
        readings = [reading for reading in past if quoted_at - reading < _RECENT] or past
    # A twelve-hour clock goes with the month first.
    return readings[0] if len(set(readings)) == 1 or (readings and twelve_hours) else None


@lru_cache(4096)  # every later message of a thread quotes the same dates
def _readings(text: str) -> tuple[list[datetime], bool]:
    """The moments that the text can mean, and whether it has a twelve-hour clock."""
    text, zone = text.lower(), None
    twelve_hours = hour_of_day(0, text) is not None
    hour = minute = second = 0
    if clock := CLOCK.search(text):
        hour, minute, second = (int(part or 0) for part in clock.groups())
        if twelve_hours:
            hour = hour_of_day(hour, text) or 0
        if offset := _OFFSET.search(text, clock.end()):
            zone = timezone(int(offset[1] + "1") * timedelta(hours=int(offset[2]), minutes=int(offset[3])))
        text = f"{text[: clock.start()]} {text[clock.end() :]}"

    readings = []
    for year, month, day in _calendar_days(text):
        year = full_year(year)
        with suppress(ValueError):
            if 1970 <= year < 2200:
                readings.append(datetime(year, month, day, hour, minute, second, tzinfo=zone))
    on_that_weekday = [reading for reading in readings if WEEKDAYS[reading.weekday()] in text]
    return on_that_weekday or readings, twelve_hours


def _calendar_days(text: str) -> list[tuple[int, int, int]]:
    """Each way to read the text as year, month and day."""
    if found := _YEAR_FIRST.search(text):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        return [(year, first, second)] * (found[2] != ".") + [(year, second, first)]
    months = [month.lastindex for month in _MONTH.finditer(text)]  # the last, as "mar." is also a Tuesday
    numbers = [int(number) for number in _SMALL_NUMBER.findall(text)]
    years = [int(year) for year in YEAR.findall(text)] or numbers[1:]
    return [(years[0], months[-1] or 0, numbers[0])] if months and numbers and years else []
