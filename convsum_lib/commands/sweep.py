"""``convsum sweep``: run notebooks over a grid of parameters, and print where the collected table is."""

import argparse
from pathlib import Path

from convsum_lib.commands.study import chosen_values
from convsum_lib.errors import InputError
from convsum_lib.files import expand_home, private_folder
from convsum_lib.sweep import sweep


def run(arguments: argparse.Namespace) -> int:
    grid: dict[str, list[str]] = {}
    for name, *values in arguments.grid:
        if not values:
            raise InputError(f"--over {name} needs values after the name, such as --over seed 0 1 2")
        grid.setdefault(name, []).extend(values)
    fixed = chosen_values(arguments)
    out = expand_home(fixed.pop("out", "") or private_folder(Path("runs")) / "sweep")
    sweep(arguments.notebooks, grid, arguments.table, out, **fixed)
    print(out.absolute() / f"{arguments.table}.csv")
    return 0
