"""The conversation table itself, read from CSV, TSV or JSON and written as CSV."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.files import encodable
from convsum_lib.readers.delimited import cells, guard, unguard
from convsum_lib.readers.fields import looks_like_json, parse_json
from convsum_lib.readers.source import NoContentError, as_text, load, naming
from convsum_lib.readers.values import MISSING, numbers
from convsum_lib.text import word_counts

_NAMES = ("conversation", "speaker", "modality", "title", "group", "turn", "topic")
_ALIASES = {
    "speakername": "speaker",
    "starttime": "start",
    "endtime": "end",
    "conversationid": "conversation",
}
_FLAGS = ("label", "quoted", "prose", "selected")
_OUR_COLUMNS = frozenset(["conversation", "turn", "modality", "label", "score", "selected"])
_NUMERIC = re.compile(r"start|end|votes|score|(?:pitch|intensity)_\w+")
_WHOLE = re.compile(r"(?:-?[1-9]\d{0,14}|0)(?:\.0)?")


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a CSV, TSV or JSON table, of which only the column ``text`` is needed.

    Rows are kept as they are. Columns that the library does not know stay text.
    """
    path = Path(path)
    with naming(path):
        text = as_text(load(path))
        table = from_json(parse_json(text)) if looks_like_json(text) else from_delimited(text)
        return complete(named(table, path.stem))


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    """A completed table as CSV without formulas or terminal escapes, which `read_table` reads back unchanged.

    >>> print(to_csv(pd.DataFrame({"text": ["=A1", "Fine."], "label": [1, -1]})), end="")
    "text","label"
    "'=A1",1
    "Fine.",-1
    """
    safe = table.rename(columns=lambda name: guard(str(name)))
    guarded = cache(guard)  # names repeat
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(lambda cell: guarded(str(cell)), na_action="ignore")
    return safe.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")


def named(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The table with a ``conversation`` column, which holds ``name`` if the table names none."""
    if "conversation" in table and table["conversation"].notna().any():
        return table
    return table.assign(conversation=encodable(name))


def from_delimited(text: str, day_first: bool | None = None) -> pd.DataFrame:
    """The table in CSV or TSV text."""
    header, rows = cells(text)
    names = [unguard(name) or name for name in header]
    # In anyone else's table, an apostrophe at the start of a cell is part of the text.
    guarded = len(_OUR_COLUMNS.intersection(map(_column_name, names))) > 1
    return _typed(zip(names, map(list, zip(*rows, strict=True)), strict=False), guarded, day_first)


def from_json(value: Any, day_first: bool | None = None) -> pd.DataFrame:
    """The table in an array of objects, in an object that holds one, or in an object of columns."""
    if isinstance(value, dict):
        value = _records(value)
    if not isinstance(value, list) or not all(isinstance(row, dict) for row in value):
        raise InputError(
            "expected an array of objects with a 'text' key, a recognizer's output, or Slack's or GitHub's"
        )
    rows = [{_column_name(key): cell for key, cell in row.items()} for row in value if row]
    names = dict.fromkeys(name for row in rows for name in row)
    if len(names) > 1000:
        raise InputError(f"its objects have {len(names):,} different keys; the limit is 1,000")
    return _typed(((name, [_json_cell(row.get(name)) for row in rows]) for name in names), False, day_first)


def _records(value: dict[str, Any]) -> Any:
    if any(_column_name(key) == "text" for key in value):
        if not all(isinstance(column, list | dict) for column in value.values()):
            return [value]
        columns = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in value.items()}
        labels = dict.fromkeys(label for column in columns.values() for label in column)
        return [{name: column.get(label) for name, column in columns.items()} for label in labels]
    arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return arrays[0] if len(arrays) == 1 else None


def _json_cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return encodable(text)


def _column_name(name: str) -> str:
    plain = _json_cell(name).strip()
    known = plain.lower() in ("text", *_NAMES, *_FLAGS) or _NUMERIC.fullmatch(plain.lower())
    return plain.lower() if known else plain


def _typed(columns: Iterable[tuple[str, list[str]]], guarded: bool, day_first: bool | None) -> pd.DataFrame:
    typed: dict[str, Any] = {}
    columns = [(_column_name(name), column) for name, column in columns]
    for place, (name, column) in enumerate(columns, 1):
        usual = _ALIASES.get(re.sub(r"[\s_]", "", name.lower()))
        if usual and usual not in typed and usual not in dict(columns):
            name = usual
        if name in typed:
            raise InputError(f"the column {name!r} occurs twice")
        if name or any(map(str.strip, column)):
            typed[name or f"column {place}"] = _column(name, column, guarded, day_first)
    if not typed:
        raise NoContentError("the table has no rows")
    if "text" not in typed:
        raise InputError(f"no 'text' column among {list(typed)[:12]}")
    return _in_seconds(pd.DataFrame(typed))


def _column(name: str, column: list[str], guarded: bool, day_first: bool | None) -> Any:
    if _NUMERIC.fullmatch(name):
        return numbers(column, name, times=name in ("start", "end"), day_first=day_first)
    if name in _FLAGS:
        flags = [cell.strip().lower().replace(",", ".") for cell in column]
        if name == "selected":
            return [flag in ("1", "1.0", "true", "yes") for flag in flags]
        return ["" if flag in MISSING else flag for flag in flags]
    spellings = {cell: _spelling(cell, name in _NAMES, guarded) for cell in set(column)}
    text = pd.Series([spellings[cell] for cell in column], dtype="str")
    if name in ("conversation", "group", "turn", "topic"):
        text = text.mask(text == "")
    if name in ("turn", "topic") and all(map(_WHOLE.fullmatch, text.dropna().unique())):
        return text.astype(float).astype(float if text.hasnans else np.int64)
    return text


def _spelling(cell: str, is_name: bool, guarded: bool) -> str:
    if guarded and (literal := unguard(cell)) is not None:
        return _json_cell(literal)
    return unicodedata.normalize("NFC", cell.strip() if is_name else cell)


def _in_seconds(table: pd.DataFrame) -> pd.DataFrame:
    """Put right the times that other programs write in other units."""
    if "start" not in table:
        return table
    start, times = table["start"], table.columns.intersection(["start", "end"])
    # Whisper's TSV and pandas' JSON count milliseconds.
    whisper = list(table) == ["start", "end", "text"] and (
        ((table["end"] - start) / np.maximum(word_counts(table["text"]), 1)).median() > 60
    )
    if whisper or start.min() > 1e11:
        table[times] = table[times] / 1000
    elif "end" not in table and 36_526 <= start.min() <= start.max() < 55_000:  # the years 2000 to 2050
        raise InputError(
            f"column 'start' holds {start.min():g}, which may be a spreadsheet's day number or seconds; "
            "format it as a date or a time"
        )
    return table
