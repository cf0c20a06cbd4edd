"""Run the benchmarks: ``python -m benchmarks [NAME...]``. Each runs in a process of its own."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module

import pandas as pd

from benchmarks.measure import Comparison
from tools.manual import fill_pages, markdown_table

NAMES = ("table1", "table3", "summarizer", "commands", "mailbox", "widget", "study")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default: all")
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many runs")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark {name!r}")
    if len(arguments.names) != 1:
        print(
            f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores\n", flush=True
        )
        options = ["--runs", str(arguments.runs), *["--write"] * arguments.write]
        for name in arguments.names or NAMES:
            subprocess.run([sys.executable, "-m", "benchmarks", name, *options], check=True)
        return
    table = as_table(import_module(f"benchmarks.{arguments.names[0]}").run(arguments.runs))
    print(table, end="\n\n")
    if arguments.write:
        fill_pages({f"benchmark-{arguments.names[0]}": table})


def as_table(comparisons: list[Comparison]) -> str:
    """Markdown, without the columns that no row fills."""
    rows = [
        {
            "Work": row.work,
            "Seconds": f"{row.seconds:.3g}" if row.seconds < 100 else f"{row.seconds:.0f}",
            "Peak MB": f"{row.peak_mb:.0f}",
            "Against": row.against or None,
            "Its seconds": f"{row.their_seconds:.4g}" if row.against else None,
            "Ratio": f"{row.their_seconds / row.seconds:.3g}" if row.against else None,
            "Accuracy (ours / its)": row.accuracy or None,
            "Note": row.note or None,
        }
        for row in comparisons
    ]
    return markdown_table(pd.DataFrame(rows).dropna(axis="columns", how="all"))


if __name__ == "__main__":
    main()
