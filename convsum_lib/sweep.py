"""Run the same notebooks over a grid of parameters."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.files import write_text
from convsum_lib.run_folder import folder_name, read_tables
from convsum_lib.study.runner import plan, run_study


def sweep(
    notebooks: Sequence[str], grid: Mapping[str, Sequence[Any]], table: str, out: str | Path, **fixed: Any
) -> pd.DataFrame:
    """Run notebooks once for each combination in ``grid``, each in a folder of its own under ``out``.

    Returns every point's ``table`` as one, with a column per swept parameter, and writes it to ``out``.
    Other keywords are parameters that stay the same. Every point is checked before the first runs.
    """
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    for point in points:
        plan(notebooks, fixed | point)
    collected = Path(out) / f"{table}.csv"
    collected.unlink(missing_ok=True)
    rows = []
    for point in points:
        folder = Path(out) / folder_name(point.get("corpora", "point"), point)
        tables = read_tables(run_study(notebooks, fixed | point | {"out": str(folder)}) / "tables")
        if table not in tables:
            raise InputError(f"these notebooks write no table {table!r}, only {', '.join(tables)}")
        rows.append(tables[table].assign(**point))
    result = pd.concat(rows, ignore_index=True)
    write_text(collected, result.to_csv(index=False, lineterminator="\n"))
    return result
