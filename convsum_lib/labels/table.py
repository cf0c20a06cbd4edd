"""A labels table as a person or a spreadsheet may have left it, and the part of it to learn from."""

from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib.conversations import UNKNOWN, complete, yes_no
from convsum_lib.errors import InputError
from convsum_lib.labels.identity import ID
from convsum_lib.readers.source import naming
from convsum_lib.readers.tables import read_table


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
    table = tidy(complete(table))
    done = table.groupby("conversation", sort=False)["done"].agg(["any", "all"])
    if (mixed := done.index[done["any"] & ~done["all"]]).size:
        raise InputError(f"'done' is 1 on some rows of {mixed[0]!r} and 0 on others; make them all the same")
    labelled = (table["label"] != UNKNOWN).groupby(table["conversation"]).transform("any")
    if not labelled.any():
        raise InputError("no sentence has a label; put 1 beside those that belong in a summary")
    if not (labelled & table["done"]).any():
        raise InputError("no conversation is marked done; mark one in notebook 11, or set its 'done' to 1")
    return (
        table[labelled & table["done"]]
        .drop(columns=["done", "position", ID], errors="ignore")
        .reset_index(drop=True)
    )


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """A completed table with labels, in order, and with every mark filled."""
    ours = {name: str(name).strip().lower() for name in table}
    table = table.rename(columns={old: new for old, new in ours.items() if new in ("done", "position", ID)})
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
