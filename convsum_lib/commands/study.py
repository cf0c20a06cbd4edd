"""``convsum study``: run the notebooks, and print where the report is."""

import argparse

from convsum_lib.study import run_study


def run(arguments: argparse.Namespace) -> int:
    print(run_study(arguments.notebooks, chosen_values(arguments), again=arguments.again) / "report.html")
    return 0


def chosen_values(arguments: argparse.Namespace) -> dict[str, str]:
    """The parameters that ``-p`` and the options set."""
    options = {name: str(getattr(arguments, name) or "") for name in ("corpora", "out", "scheduler")}
    return dict(arguments.parameters) | {name: value for name, value in options.items() if value}
