"""``convsum study``: run the notebooks, and print where the report is."""

import argparse

from convsum_lib.study import run_study


def run(arguments: argparse.Namespace) -> int:
    options = {name: str(getattr(arguments, name) or "") for name in ("corpora", "out", "scheduler")}
    values = dict(arguments.parameters) | {name: value for name, value in options.items() if value}
    print(run_study(arguments.notebooks, values) / "report.html")
    return 0
