"""Numbers, clock times and dates as people and spreadsheets write them."""

import re
import unicodedata
import warnings
from datetime import UTC, datetime

import numpy as np
from dateutil import parser as dates

from convsum_lib.errors import InputError

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?(?:\s?[AaPp][Mm]\b)?"
"""``0:03``, ``0:0:2.90``, ``01:02:03,500`` or ``2:15 PM``."""

_MORNING = (
    r"(?:(?<=\d)|(?<=\d )|(?<=\d  ))a\.? ?m|in the morning|morgens|vorm(?:ittags)?|de la mañana|da manhã"
    r"|d[ae](?: la)? madrugada|ص"
)
_AFTERNOON = (
    r"p\.? ?m|in the (?:afternoon|evening)|noon|mittags|nachm(?:ittags)?|abends|d[ae](?: la)? tarde"
    r"|del mediodía|م"
)
_NIGHT = r"at night|midnight|nachts|de la noche|da noite"
PERIOD_AFTER = rf"(?i:{_MORNING}|{_AFTERNOON}|{_NIGHT})\b\.?"
PERIOD_BEFORE = r"(?:[上下中]午|[晚早]上|凌晨|清晨|傍晚|午[前後]|오[전후])"
"""The words beside a twelve-hour clock. Phones write more of them than AM and PM."""
_PERIOD = re.compile(
    rf"(?<![^\W\d])(?:(?P<am>{_MORNING})|{_AFTERNOON}|(?P<night>{_NIGHT}))\b"
    rf"|(?P<early>上午|早上|凌晨|清晨|午前|오전)|{PERIOD_BEFORE}",
    re.I,
)

MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none"])
"""How a number is said to be unknown."""

_TIME = re.compile(r"(\d+)(?:[:.]| h )(\d+)(?:[:.](\d+))?(?:\.\d+)?(?:([-+])(\d\d):?(\d\d))?")
_NUMBER = re.compile(r"[-+]?[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*(?:e[-+]?\d+)?", re.I)
_ONLY_DECIMAL = r"^[-+]?(?:0?|\d{{4,}}){0}|{0}(?:\d{{1,2}}|\d{{4,}})$|{0}\d*e|[{1} '].*{0}"
_DECIMAL_COMMA = re.compile(_ONLY_DECIMAL.format(",", "."), re.I)
_DECIMAL_POINT = re.compile(_ONLY_DECIMAL.format(r"\.", ","), re.I)
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2(?:\d{4}|\d{2})\b")
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"BST": 1, "CET": 1, "CEST": 2}


def ambiguous_date(place: str, date: str) -> InputError:
    """The refusal of a file whose dates can all be read in two ways."""
    return InputError(
        f"{place} holds {date!r}, and its dates do not show whether the day or the month comes first; "
        "give --day-first or --month-first (in Python, day_first=True or False)"
    )


def clock_seconds(clock: str) -> float:
    """The seconds in a time that matches `CLOCK`. Two fields are minutes and seconds, but for AM and PM.

    >>> clock_seconds("1:02:03,5"), clock_seconds("2:15"), clock_seconds("2:15 PM")
    (3723.5, 135.0, 51300.0)
    """
    fields = [*map(float, clock.replace(",", ".").rstrip("apmAPM").strip().split(":"))]
    if clock[-1] in "mM":
        fields = [fields[0] % 12 + 12 * (clock[-2] in "pP"), *fields[1:], 0][:3]
    hours, minutes, seconds = [0, 0, *fields][-3:]
    return round(hours * 3600 + minutes * 60 + seconds, 6)


def hour_of_day(hour: int, text: str) -> int | None:
    """An hour on the 24-hour clock, or None if the text around it names no part of the day.

    >>> [hour_of_day(hour, text) for hour, text in [(12, "12:05 AM"), (9, "9:05 abends"), (9, "9:05")]]
    [0, 21, None]
    """
    if not (period := _PERIOD.search(text)):
        return None
    early = period["am"] or period["early"] or (period["night"] and hour % 12 < 6)
    return hour % 12 + 12 * (not early)


def time_of_day(time: str) -> float:
    """The seconds since midnight, in UTC if a zone is given. Two fields are hours and minutes.

    >>> time_of_day("1.05 pm"), time_of_day("02:00+0100")
    (47100.0, 3600.0)
    """
    if not (found := _TIME.search(time)):
        return 0.0
    hour, minute, second, sign, zone_hours, zone_minutes = found.groups("0")
    hours = hour_of_day(int(hour), time)
    zone = int(sign + "1") * (int(zone_hours) * 3600 + int(zone_minutes) * 60)
    return clock_seconds(f"{hour if hours is None else hours}:{minute}:{second}") - zone


def numbers(cells: list[str], column: str, times: bool = False, day_first: bool | None = None) -> np.ndarray:
    """A column of numbers. With ``times``, clock times and dates count too, as seconds.

    The whole column decides whether a comma is the decimal mark, and whether days come before months.
    ``day_first`` settles the latter where the dates do not.

    >>> numbers(["0,5", "1.234,5", "n/a", "1:30"], "start", times=True).tolist()
    [0.5, 1234.5, nan, 90.0]
    """
    spellings = {cell: unicodedata.normalize("NFKC", cell).strip() for cell in cells}
    left = [cell for cell in dict.fromkeys(spellings.values()) if cell.lower() not in MISSING]
    values = _plain_numbers([cell for cell in left if _NUMBER.fullmatch(cell) and not _is_date(cell)], column)
    left = [cell for cell in left if cell not in values]
    if times:
        values |= {cell: clock_seconds(cell) for cell in left if re.fullmatch(CLOCK, cell)}
        values |= _epoch_seconds([cell for cell in left if cell not in values], column, day_first)
    elif left:
        raise InputError(f"column {column!r} holds {left[0][:40]!r}, which is not a number")
    return np.array([values.get(spellings[cell], np.nan) for cell in cells], dtype=float)


def _is_date(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{1,4}\.\d{1,2}\.\d{1,4}", cell))


def _plain_numbers(cells: list[str], column: str) -> dict[str, float]:
    with_comma = [cell for cell in cells if "," in cell]
    comma = any(map(_DECIMAL_COMMA.search, with_comma))
    if with_comma and comma == any(map(_DECIMAL_POINT.search, cells)):
        raise InputError(
            f"column {column!r} holds {with_comma[0][:40]!r}, where the comma may mark decimals or "
            "thousands; write numbers like 1234.5"
        )
    marks = str.maketrans(",", ".", ". '") if comma else str.maketrans("", "", ", '")
    values = {}
    for cell in cells:
        try:
            values[cell] = float(cell.translate(marks))
        except ValueError:
            raise InputError(f"column {column!r} holds {cell[:40]!r}, which is not a number") from None
    return values


def _epoch_seconds(cells: list[str], column: str, chosen: bool | None) -> dict[str, float]:
    day_first = _day_first(cells, column, chosen)
    values = {}
    for cell in cells:
        try:
            moment = _moment(cell, day_first and bool(_YEAR_LAST.search(cell)))
            values[cell] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError, dates.UnknownTimezoneWarning):
            raise InputError(
                f"column {column!r} holds {cell[:40]!r}; write seconds, a time like 1:02:03, "
                "or a date like 2024-01-31 14:30"
            ) from None
    return values


def _moment(cell: str, day_first: bool) -> datetime:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        pass
    zones = {name: hours * 3600 for name, hours in _ZONES.items()} | dict.fromkeys(["UTC", "GMT", "Z"], 0)
    with warnings.catch_warnings(action="error", category=dates.UnknownTimezoneWarning):
        moment = dates.parse(cell, default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=zones)
    if moment.year < 1900:
        raise ValueError("no year")
    return moment


def _day_first(cells: list[str], column: str, chosen: bool | None) -> bool:
    found = [match for cell in cells if (match := _YEAR_LAST.search(cell))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    unclear = [match[0] for match in found if int(match[1]) != int(match[3])]
    if unclear and day_first == month_first:
        if day_first:
            raise InputError(
                f"column {column!r} holds dates that disagree on whether the day or the month comes first"
            )
        if chosen is None:
            raise ambiguous_date(f"column {column!r}", unclear[0])
        return chosen
    return day_first
