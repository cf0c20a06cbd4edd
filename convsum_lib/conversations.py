"""The one table: a row per sentence or utterance, in order."""

from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.errors import InputError

MODALITIES = ("email", "meeting")
MAX_SENTENCES = 200_000
"""The longest conversation accepted."""

UNKNOWN = -1
"""The label of a sentence that nobody has judged."""

_YES_NO = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "y": 1, "x": 1}
_YES_NO |= {"0": 0, "0.0": 0, "false": 0, "no": 0, "n": 0, "": UNKNOWN, "-1": UNKNOWN, "-1.0": UNKNOWN}


def complete(table: pd.DataFrame, modality: str | None = None) -> pd.DataFrame:
    """Check a table and return a copy with ``conversation``, ``speaker``, ``turn`` and ``modality`` filled.

    Rows, their order and their index are kept. ``modality`` overrides the table's own; with neither, a table
    with calendar times or a ``quoted`` column is email and any other a meeting.

    >>> complete(pd.DataFrame({"text": ["Hi.", "Ready?", "Yes."], "speaker": ["A", "A", "B"]})).turn.tolist()
    [0, 0, 1]
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(table).__name__}; read(path) makes one")
    if table.columns.has_duplicates:
        raise InputError(f"the column {table.columns[table.columns.duplicated()][0]!r} occurs twice")
    if "text" not in table:
        raise InputError(f"no 'text' column among {list(table.columns)[:12]}")
    table = table.copy(deep=False)
    table["text"] = _strings(table["text"])
    table["speaker"] = _strings(table["speaker"]) if "speaker" in table else ""
    if "conversation" not in table:
        table["conversation"] = "conversation"
    elif table["conversation"].hasnans:  # a spreadsheet often names it on its first row only
        table["conversation"] = table["conversation"].astype(object).ffill().fillna("conversation")
    for name in table.columns.intersection(["start", "end", "votes"]):
        table[name] = _numbers(table[name])
    if "label" in table:
        table["label"] = yes_no(table["label"])
    if "quoted" in table and table["quoted"].dtype != bool:
        table["quoted"] = yes_no(table["quoted"]) == 1
    if "prose" in table and table["prose"].dtype != bool:
        table["prose"] = yes_no(table["prose"]) != 0
    table["modality"] = _modality(table, modality)

    conversation = pd.factorize(table["conversation"])[0]
    longest = np.bincount(conversation).max(initial=0)
    if longest > MAX_SENTENCES:
        raise InputError(f"a conversation has {longest:,} sentences; the limit is {MAX_SENTENCES:,}")
    if "turn" not in table or table["turn"].hasnans:
        speaker = pd.Series(pd.factorize(table["speaker"])[0])
        changes = speaker != speaker.groupby(conversation).shift()
        table["turn"] = changes.groupby(conversation).cumsum().to_numpy() - 1
    return table


def run_ids(*columns: pd.Series | np.ndarray) -> np.ndarray:
    """Number from 0 the runs of consecutive rows on which all the columns stay the same.

    >>> run_ids(np.array(["a", "a", "b", "a"])).tolist()
    [0, 0, 1, 2]
    """
    changes = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        changes[1:] |= np.diff(pd.factorize(column)[0]) != 0
    return np.cumsum(changes)


def is_calendar_time(seconds: Any) -> Any:
    """Whether seconds, or each of many, count from 1970 and not from midnight or a recording's start.

    No recording lasts three years, and no message is from the year 5000.

    >>> is_calendar_time(np.array([3600, 1.7e9, np.nan])).tolist()
    [False, True, False]
    """
    return (seconds > 1e8) & (seconds < 1e11)


def _strings(column: pd.Series) -> pd.Series:
    return column.astype("str").mask(column.isna(), "")  # pandas 2 would make "nan" of a gap


def _numbers(column: pd.Series) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(column):
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if pd.api.types.is_timedelta64_dtype(column):
        return column.dt.total_seconds()
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    unread = column[~np.isfinite(numbers) & column.notna()]
    unread = unread[_strings(unread).str.strip() != ""]
    if len(unread):
        raise InputError(f"column {column.name!r} holds {unread.iloc[0]!r}, which is not a number")
    return numbers


def yes_no(column: pd.Series) -> np.ndarray:
    """A column of yes, no and blank, however people type them, as 1, 0 and ``UNKNOWN``."""
    codes, values = pd.factorize(column)
    spellings = [str(value).strip().lower() for value in values]
    for spelling in spellings:
        if spelling not in _YES_NO:
            raise InputError(f"column {column.name!r} holds {spelling!r}; use 1 or 0, or leave it empty")
    return np.array([*(_YES_NO[spelling] for spelling in spellings), UNKNOWN], dtype=np.int8)[codes]


def _modality(table: pd.DataFrame, chosen: str | None) -> pd.Series | str:
    dated = "start" in table and is_calendar_time(table["start"]).any()
    guess = "email" if dated or "quoted" in table else "meeting"
    modality: pd.Series | str = chosen or guess
    if chosen is None and "modality" in table:
        modality = _strings(table["modality"]).str.strip().str.lower().replace("", None).ffill().fillna(guess)
    for value in [modality] if isinstance(modality, str) else modality.unique():
        if value not in MODALITIES:
            raise InputError(f"modality is 'email' or 'meeting', not {value!r}")
    return modality
