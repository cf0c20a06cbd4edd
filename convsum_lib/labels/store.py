"""The labels file: one CSV that holds the sentences themselves, changed under a lock and replaced whole.

What the file says of a saved sentence wins over what was read, so a person's corrections there stay.
"""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from convsum_lib.conversations import UNKNOWN, complete, run_ids
from convsum_lib.errors import InputError
from convsum_lib.files import write_text
from convsum_lib.labels.identity import ID, Pairs, Version, name_of, recognise
from convsum_lib.labels.table import tidy
from convsum_lib.readers.delimited import find_header
from convsum_lib.readers.source import NoContentError, as_text, load, naming
from convsum_lib.readers.tables import from_delimited, named, to_csv

COLUMNS = ["conversation", "position", "done", "label", "text", "speaker", "turn", "modality"]
_IF_PRESENT = ["start", "end", "title", "quoted", "topic", "group"]
_LOCK_SECONDS = 10


def reopen(path: Path | None, conversation: pd.DataFrame) -> pd.DataFrame:
    """One conversation, merged with what the labels file, if there is one, holds of it.

    Saved rows replace the table's own, and ``saved`` marks them. Sentences that only the saved version has
    are put back in their places. ``done`` is true if it was marked so and has not grown since.
    """
    stored = _stored(path)
    if not stored.versions:
        return _given(conversation).assign(done=False, saved=False)
    merged = _merge(stored, conversation)
    return merged.drop(columns=["_row", "_saved"]).assign(saved=merged["_saved"])


def progress(path: Path, conversations: Sequence[pd.DataFrame]) -> list[str]:
    """For each completed conversation: "done", "begun" (which one that has grown is again), or ""."""
    table, saved, _ = _stored(path)
    done = table.groupby("conversation")["done"].all()

    def state(rows: pd.DataFrame) -> str:
        name, pairs = recognise(saved, Version(rows)) if saved else (None, {})
        return "" if name is None else "done" if done[name] and len(pairs) == len(rows) else "begun"

    return list(map(state, conversations))


def save_labels(
    path: Path, conversation: pd.DataFrame, ticks: Mapping[int, bool], done: bool | None = None
) -> pd.DataFrame:
    """Save changes to one conversation, and return it as `reopen` now would.

    ``ticks`` maps row numbers to new labels. Other rows keep their saved label, so two writers do not undo
    each other; a row that was never saved takes the table's. ``done`` of ``None`` leaves that mark alone.
    """
    target = Path(os.path.realpath(path))  # two links to one file share its lock
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS):
            stored = _stored(path)
            merged = _merge(stored, conversation)
            rows, _ = merged.pop("_row"), merged.pop("_saved")
            merged["label"] = rows.map(dict(ticks)).astype(float).fillna(merged["label"]).astype(np.int8)
            if done is not None:  # nobody has judged a sentence that another writer has just added
                merged["done"] = done and bool(rows.notna().all())
            write_text(path, _as_csv(stored.note, _updated(stored.table, merged)))
    except Timeout:
        raise InputError(f"{path}: another program has kept it locked for {_LOCK_SECONDS} seconds") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from None
    return merged.assign(saved=True)


class _Stored(NamedTuple):
    table: pd.DataFrame
    versions: dict[str, Version]
    note: str
    """The lines above the header, but for one that names a separator."""


def _stored(path: Path | None) -> _Stored:
    if path is None or not path.exists():
        return _Stored(pd.DataFrame(columns=COLUMNS, dtype="str"), {}, "")
    with naming(path):
        content = load(path)
    return _parsed(path, content)


@lru_cache(maxsize=1)  # by content, since a file can change without its time and size doing so
def _parsed(path: Path, content: bytes) -> _Stored:
    table, note = _stored(None).table, ""
    with naming(path), suppress(NoContentError):  # cleared to start afresh, and with no label to lose
        text = as_text(content)
        lines = text.split("\n", header.line)[:-1] if (header := find_header(text)) else []
        note = "".join(f"{line}\n" for line in lines if not re.match(r'"?sep=', line, re.IGNORECASE))
        table = complete(named(from_delimited(text), path.stem))
        table = tidy(table.assign(conversation=table["conversation"].astype("str")))
    conversations = table.groupby("conversation", sort=False)
    return _Stored(table, {name: Version(rows, saved=True) for name, rows in conversations}, note)


def _given(conversation: pd.DataFrame) -> pd.DataFrame:
    given = complete(conversation).reset_index(drop=True).filter([*COLUMNS, *_IF_PRESENT, ID])
    return given.assign(label=given.get("label", UNKNOWN))


def _merge(stored: _Stored, conversation: pd.DataFrame) -> pd.DataFrame:
    """The conversation joined with its saved version. ``_row`` numbers its own rows."""
    (table, saved, _), given = stored, _given(conversation)
    version, own_name = Version(given), name_of(given)
    from_file = "saved" in conversation and conversation["saved"].eq(True).any()
    name, pairs = recognise(saved, version, own_name if from_file else "")
    merged = given.assign(**{ID: version.ids}, _row=given.index, _saved=False, done=False)
    if name is None:
        name = wanted = own_name or "conversation"
        numbered = (f"{wanted} #{number}" for number in count(2))
        while name in saved:
            name = next(numbered)
    else:
        merged = _joined(table[table["conversation"] == name], saved[name], merged, pairs)
    done = bool(merged["done"].all())
    return merged.assign(conversation=name, position=np.arange(1, len(merged) + 1), done=done)


def _joined(old: pd.DataFrame, version: Version, given: pd.DataFrame, pairs: Pairs) -> pd.DataFrame:
    """The saved rows, with the new ones in their places."""
    old = old.reset_index(drop=True)
    rows = pd.Series(pairs, dtype=float).reindex(old.index)
    as_read = given.reindex(rows).set_axis(old.index)
    ids = version.ids if version.has_ids else as_read[ID].fillna(pd.Series(version.ids))
    old = old.assign(**{ID: ids}, _row=rows, _saved=True)
    old = old.join(as_read[given.columns.difference(old.columns)])
    new = given.drop(index=list(pairs.values()))
    if new.empty:
        return old
    order = np.argsort([*rows.ffill().fillna(-1), *new.index], kind="stable")
    merged = pd.concat([old.assign(turn=as_read["turn"].fillna(old["turn"])), new]).iloc[order]
    return merged.assign(turn=run_ids(merged["_row"].isna(), merged["turn"])).reset_index(drop=True)


def _updated(stored: pd.DataFrame, merged: pd.DataFrame) -> pd.DataFrame:
    """The file's table with one conversation put in, where its rows and columns were."""
    own = (stored["conversation"] == merged["conversation"].iloc[0]).to_numpy()
    place = own.argmax() if own.any() else len(stored)
    others = stored[~own]
    table = pd.concat([part for part in (others.iloc[:place], merged, others.iloc[place:]) if len(part)])
    return table[list(dict.fromkeys([*stored, *table]))]


def _as_csv(note: str, table: pd.DataFrame) -> str:
    flags = {name: table[name].eq(True).astype(int) for name in ("done", "quoted") if name in table}
    # Without the byte-order mark, Excel misreads UTF-8.
    return "\ufeff" + note + to_csv(table.assign(**flags))
