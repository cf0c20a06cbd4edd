"""A user's labels: one CSV that holds the sentences themselves, changed under a lock and replaced whole."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from convsum_lib.conversations import UNKNOWN, complete, run_ids, yes_no
from convsum_lib.errors import InputError
from convsum_lib.files import write_text
from convsum_lib.readers.source import NoContentError, naming
from convsum_lib.readers.tables import read_table, to_csv

COLUMNS = ["conversation", "position", "done", "label", "text", "speaker", "turn", "modality"]
_IF_PRESENT = ["start", "end", "title", "quoted", "topic", "group"]
_LOCK_SECONDS = 10
_NOT_LETTERS = re.compile(r"[\W_]+")
# The share of the shorter version's letters that two versions of one conversation have in common.
_SAME_IF_NAMED_ALIKE, _SAME_IF_RENAMED = 0.5, 0.95
_LETTERS_TO_RECOGNISE = 100  # under another name, a bare "Thanks!" is not evidence of anything


def read_labels(path: str | Path) -> pd.DataFrame:
    """The conversations of a labels file that are marked done, as a conversation table."""
    table = read_table(path)
    with naming(Path(path)):
        return finished(table)


def finished(table: pd.DataFrame) -> pd.DataFrame:
    """The labelled conversations that are marked done. Without a ``done`` column, all are.

    Where a conversation's labels are only ticks and blanks, a blank is 0. Beside explicit 0s it is unknown.

    >>> marks = {"conversation": list("aab"), "text": list("xyz"), "label": ["x", "", ""]}
    >>> finished(pd.DataFrame(marks)).label.tolist()
    [1, 0]
    """
    table = _tidy(complete(table))
    done = table.groupby("conversation", sort=False)["done"].agg(["any", "all"])
    if (mixed := done.index[done["any"] & ~done["all"]]).size:
        raise InputError(f"'done' is 1 on some rows of {mixed[0]!r} and 0 on others; make them all the same")
    labelled = (table["label"] != UNKNOWN).groupby(table["conversation"]).transform("any")
    if not labelled.any():
        raise InputError("no sentence has a label; put 1 beside those that belong in a summary")
    if not (labelled & table["done"]).any():
        raise InputError("no conversation is marked done; mark one in notebook 11, or set its 'done' to 1")
    return table[labelled & table["done"]].drop(columns=["done", "position"]).reset_index(drop=True)


def reopen(path: Path | None, conversation: pd.DataFrame) -> pd.DataFrame:
    """One conversation, merged with what the labels file, if there is one, holds of it.

    Saved labels replace the table's own, and ``saved`` marks their rows. Sentences that only the saved
    version has are put back in their places. ``done`` is true if it was marked so and has not grown since.
    """
    return _merge(_stored(path), conversation)[0].drop(columns="row")


def save_labels(
    path: Path, conversation: pd.DataFrame, ticks: Mapping[int, bool], done: bool | None = None
) -> pd.DataFrame:
    """Save changes to one conversation, and return it as `reopen` now would.

    ``ticks`` maps row numbers to new labels. Other rows keep their saved label, so two writers do not undo
    each other; a row that was never saved takes the table's. ``done`` of ``None`` leaves that mark alone.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
            merged, others = _merge(_stored(path), conversation)
            rows = merged.pop("row")
            merged["label"] = rows.map(dict(ticks)).astype(float).fillna(merged["label"]).astype(np.int8)
            if done is not None:  # nobody has judged a sentence that another writer has just added
                merged["done"] = done and bool(rows.notna().all())
            everything = pd.concat([part for part in (others, merged.drop(columns="saved")) if len(part)])
            write_text(path, _as_csv(everything))
    except Timeout:
        raise InputError(f"{path}: another program has kept it locked for {_LOCK_SECONDS} seconds") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from None
    return merged.assign(saved=True)


def _stored(path: Path | None) -> pd.DataFrame:
    with suppress(NoContentError):  # cleared to start afresh, and with nothing to lose
        if path is not None and path.exists():
            table = read_table(path)
            with naming(path):
                return _tidy(table.assign(conversation=table["conversation"].astype("str")))
    return pd.DataFrame(columns=COLUMNS, dtype="str")


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    """A labels table as a person or a spreadsheet may have left it, in order and with every mark filled."""
    ours = {name: str(name).strip().lower() for name in table}
    table = table.rename(columns={old: new for old, new in ours.items() if new in ("done", "position")})
    if "label" not in table:
        raise InputError(f"no 'label' column among {list(table)[:12]}")
    table = table.reset_index(drop=True)
    number = pd.factorize(table["conversation"])[0]
    lowest_known = table["label"].where(table["label"] != UNKNOWN).groupby(number).transform("min")
    table["label"] = table["label"].mask((table["label"] == UNKNOWN) & (lowest_known == 1), 0)
    position = np.zeros(len(table))
    if "done" not in table:
        table["done"] = lowest_known.notna()
    else:
        marks = pd.Series(yes_no(table["done"]))
        table["done"] = marks.mask(marks == UNKNOWN, marks.groupby(number).transform("max")) == 1
        if "position" in table:  # which undoes a spreadsheet's sorting
            position = pd.to_numeric(table["position"], errors="coerce").ffill().fillna(0).to_numpy()
    order = np.lexsort((position, number))
    return table.iloc[order].assign(position=lambda t: t.groupby(number[order]).cumcount() + 1)


def _merge(stored: pd.DataFrame, conversation: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The conversation joined with its saved version (``row`` numbers its own rows), and all the rest."""
    given = complete(conversation).reset_index(drop=True)
    given = given.filter(COLUMNS + _IF_PRESENT).assign(row=given.index, label=given.get("label", UNKNOWN))
    given, stored = _keyed(given), _keyed(stored)
    name = _saved_name(stored, given)
    old = stored[stored["conversation"] == name]
    old_places = given["row"].reindex(old.index).ffill().fillna(-1)
    missing = ~old.index.isin(given.index)
    notes = old.columns.difference(COLUMNS + _IF_PRESENT)  # columns that the user added
    merged = given.join(old[notes.difference(["row"])])
    if missing.any():
        order = np.argsort([*given["row"], *old_places[missing]], kind="stable")
        merged = pd.concat([merged, old[missing]]).iloc[order]
        merged["turn"] = run_ids(merged["row"].isna(), merged["turn"])
    saved = merged.index.isin(old.index)
    merged = merged.assign(
        conversation=name,
        position=np.arange(1, len(merged) + 1),
        label=np.where(saved, old["label"].reindex(merged.index), merged["label"]).astype(np.int8),
        done=bool(saved.all() and old["done"].astype(bool).all()),
        saved=saved,
    )
    return merged.reset_index(drop=True), stored[stored["conversation"] != name]


def _saved_name(stored: pd.DataFrame, given: pd.DataFrame) -> str:
    """The name under which a conversation is saved, or a free one.

    It is known by its sentences: two files can share a name, and a thread that grew may come in another.
    """
    name = " ".join(str(given["conversation"].iloc[0]).split()) or "conversation"
    sizes, names = pd.Series(stored.index.str.len()), stored["conversation"].to_numpy()
    shared = (sizes * stored.index.isin(given.index)).groupby(names).sum()
    shorter = sizes.groupby(names).sum().clip(upper=sum(map(len, given.index)))
    alike = np.array([name in (other, re.sub(r" #\d+$", "", other)) for other in shared.index], dtype=bool)
    same = alike & (shared >= _SAME_IF_NAMED_ALIKE * shorter)
    same |= (shared >= _SAME_IF_RENAMED * shorter) & (shared >= _LETTERS_TO_RECOGNISE)
    if same.any():
        return str((shared + alike / 2)[same].idxmax())
    candidates = (name if n == 1 else f"{name} #{n}" for n in range(1, len(shared) + 2))
    return next(candidate for candidate in candidates if candidate not in shared.index)


def _keyed(table: pd.DataFrame) -> pd.DataFrame:
    """Index sentences by their letters and digits, which a spreadsheet leaves alone; number repeats."""
    texts = (unicodedata.normalize("NFKC", text).casefold() for text in table["text"].tolist())
    letters = pd.Series([_NOT_LETTERS.sub("", text) for text in texts], dtype="str")
    repeats = letters.groupby([table["conversation"].to_numpy(), letters]).cumcount()
    return table.set_axis(pd.Index(letters + "#" + repeats.astype("str")))


def _as_csv(table: pd.DataFrame) -> str:
    flags = {name: table[name].eq(True).astype(int) for name in ("done", "quoted") if name in table}
    table = table.assign(**flags)[COLUMNS + [name for name in table if name not in COLUMNS]]
    return "\ufeff" + to_csv(table)  # without the byte-order mark, Excel misreads UTF-8
