"""When a chat's messages were sent, from dates and times in the spelling of the phone or program."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from math import isnan, nan

from convsum_lib.readers.mail.dates import WEEKDAYS, full_year, read_date
from convsum_lib.readers.values import ambiguous_date, hour_of_day, time_of_day

DAY = 86_400
_FIGURES = re.compile(r"(?:\D+ )?(\d{1,4})([-/.]) ?(\d\d?)(?:\2 ?(\d{1,4}))?\.?")
_YEAR = re.compile(r"\d{4}")
_NO_YEAR = 2000  # a leap year, to count the days in


def sent_times(stamps: list[tuple[str, str]], day_first: bool | None) -> list[float]:
    """Epoch seconds for each date and time, in UTC unless a zone is given. An empty date is the one above.

    Before any date, a time counts from midnight. A date whose year nothing gives is unknown.

    >>> sent_times([("13/1/70", "1:00 pm"), ("", "13.01")], None)
    [1083600.0, 1083660.0]
    """
    dates = [date for date, _ in stamps]
    order = _day_first(list(filter(None, dates)), day_first)
    times, day, year, above, before, has_year = [], 0.0, _NO_YEAR, "", 0.0, False
    twelve_hours = False
    for date, time in stamps:
        seconds, has_period = time_of_day(time), hour_of_day(0, time) is not None
        twelve_hours |= has_period
        if time and twelve_hours and not (date or has_period):  # Slack puts no PM on a run of messages
            seconds = (before + (seconds - before) % (DAY / 2)) % DAY
        if date and date != above:
            own_year = _has_year(date)
            midnight = _midnight(date, order, year)
            if not own_year and midnight < day - 180 * DAY:
                midnight = _midnight(date, order, year + 1)
            day, above, has_year = midnight, date, has_year or own_year
            year = year if isnan(day) else datetime.fromtimestamp(day, UTC).year
        elif not date and seconds < before - DAY / 2:
            day += DAY
        before = seconds
        times.append(day + seconds if has_year or not above else nan)
    return times


def _has_year(date: str) -> bool:
    found = _FIGURES.fullmatch(date)
    return bool(found[4] if found else _YEAR.search(date))


def _midnight(date: str, day_first: bool, year: int) -> float:
    """The start of a day, in ``year`` if it names none."""
    found = _FIGURES.fullmatch(date)
    if not found:
        moment = read_date(date if _has_year(date) else f"{date} {year}")
        return moment.timestamp() // DAY * DAY if moment else nan
    first, second, last = int(found[1]), int(found[3]), int(found[4] or year)
    if len(found[1]) == 4:
        year, month, day = first, second, last
    else:
        year = full_year(last)
        month, day = (second, first) if day_first else (first, second)
    with suppress(ValueError):
        moment, weekday = datetime(year, month, day, tzinfo=UTC), date[:3].lower()
        on_that_day = not found[4] or weekday not in WEEKDAYS or weekday == WEEKDAYS[moment.weekday()]
        return moment.timestamp() if on_that_day and 1970 <= year < 3000 else nan
    return nan


def _day_first(dates: list[str], chosen: bool | None) -> bool:
    """The order in which more of the dates exist, or else the one in which they run forwards."""
    dates = [date for date in dict.fromkeys(dates) if _FIGURES.fullmatch(date)]
    readings = [[_midnight(date, order, _NO_YEAR) for date in dates] for order in (False, True)]
    impossible = [sum(map(isnan, days)) for days in readings]
    if impossible[0] != impossible[1]:
        return impossible[1] < impossible[0]
    if chosen is not None:
        return chosen
    backwards = [sum(later < earlier for earlier, later in pairwise(days)) for days in readings]
    if any(backwards) and not all(backwards):
        return not backwards[1]
    for date, one, other in zip(dates, *readings, strict=True):
        if abs(one - other) > 0 and "." not in date and _has_year(date):
            raise ambiguous_date("it", date)
    return True
