"""Run the same notebooks over a grid of parameters."""

import glob
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.files import expand_home
from convsum_lib.study.folder import RunFolder, csv_bytes, folder_name
from convsum_lib.study.owned import OwnedFiles
from convsum_lib.study.plan import plan
from convsum_lib.study.runner import run_study


def sweep(
    notebooks: Sequence[str], grid: Mapping[str, Sequence[Any]], table: str, out: str | Path, **fixed: Any
) -> pd.DataFrame:
    """Run notebooks once for each combination in ``grid``, each in a folder of its own under ``out``.

    Returns every point's ``table`` as one, with a column per swept parameter, and writes it to ``out``.
    Other keywords are parameters that stay the same. Every point is checked before the first runs.
    """
    points = _points(notebooks, grid, fixed)
    files = OwnedFiles(expand_home(out))
    files.remove(f"{glob.escape(table)}.csv")
    rows = []
    for point in points:
        folder = files.folder / folder_name("point", point)
        tables = RunFolder(run_study(notebooks, fixed | point | {"out": str(folder)})).tables()
        if table not in tables:
            raise InputError(f"these notebooks write no table {table!r}, only {', '.join(tables)}")
        found = tables[table]
        # A table's own `seed`, say, counts the repeats that start at the parameter.
        found = found.rename(columns={name: f"{name}_in_run" for name in point})
        rows.append(found.assign(**{name: [value] * len(found) for name, value in point.items()}))
    result = pd.concat(rows, ignore_index=True)
    files.write(f"{table}.csv", csv_bytes(result))
    return result


def _points(
    notebooks: Sequence[str], grid: Mapping[str, Sequence[Any]], fixed: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Each combination once, checked, with its values in their types."""
    for name, values in grid.items():
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise InputError(f"the sweep needs a list of values for {name}, not {values!r}")
        if name in fixed or name == "out":
            raise InputError(f"{name} is both swept and fixed")
    points = []
    for values in itertools.product(*grid.values()):
        steps, places = plan(notebooks, {**fixed, **dict(zip(grid, values, strict=True))})
        typed = {name: value for step in steps for name, value in step.given.items()} | places
        if (point := {name: typed[name] for name in grid}) not in points:
            points.append(point)
    return points
