"""``convsum summarize``: files are parsed and summarized in tasks, and printed as the tasks finish."""

import argparse
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import pandas as pd

from convsum_lib.display.outline import printable
from convsum_lib.display.summary import annotate, stream
from convsum_lib.errors import InputError, Note
from convsum_lib.parallel import run_tasks
from convsum_lib.readers.parts import DistinctNames, Part, epoch, find_parts, narrowing
from convsum_lib.summarizer import check_budget, load, summarize
from convsum_lib.summarizer.scorer import Summarizer
from convsum_lib.summarizer.selection import new_rows

TASK_BYTES = 2_000_000
"""Less input than this is one task, which runs without starting a process."""

_WIDEST = 100


@dataclass(frozen=True)
class Job:
    """What is to be done with every part."""

    model: Summarizer | None
    """None is the shipped model, which every worker has."""
    ratio: float | None
    words: int | None
    sentences: int | None
    format: str
    explain: bool
    new_since: str | None = None

    def __call__(self, parts: list[Part]) -> list[tuple[str, pd.DataFrame, list[str]]]:
        """For each part, its file's name, its summarized table and its problems."""
        results = []
        for part in parts:
            table, problems = part.parse()
            if self.new_since and len(table):
                try:
                    new = new_rows(table, self.new_since)
                    table = table[table["conversation"].isin(table["conversation"][new].unique())]
                except InputError as error:
                    table, problems = table[:0], [*problems, f"{part.name}: {error}"]
            if len(table):
                budget = self.ratio, self.words, self.sentences
                table = summarize(table, *budget, model=self.model, new_since=self.new_since)
                table = annotate(table, self.format, self.explain, self.model)
            results.append((part.name, table, problems))
        return results


def run(arguments: argparse.Namespace) -> int:
    """Print the summaries of the good files, and a line on standard error for each bad one."""
    status = 0

    def report(problem: str) -> None:
        nonlocal status
        status = status if isinstance(problem, Note) else 2
        print(f"convsum: {printable(problem)}", file=sys.stderr)

    # joblib would warn of cancelled tasks when a reader such as `head` has seen enough.
    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
    try:
        tables = _summarized(arguments, report)
        if (first := next(tables, None)) is not None:
            width = min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else 0
            sys.stdout.writelines(stream(chain([first], tables), arguments.format, arguments.explain, width))
            sys.stdout.flush()
        elif status == 0 and arguments.new_since:
            report(Note(f"nothing new since {arguments.new_since}"))
        elif status == 0:
            cause = narrowing(arguments.since, arguments.until, arguments.subject).nothing_found()
            report(f"{', '.join(map(str, arguments.files[:3]))}: {cause}")
    except InputError as error:
        report(str(error))
    return status


def _summarized(arguments: argparse.Namespace, report: Callable[[str], None]) -> Iterator[pd.DataFrame]:
    budget = arguments.ratio, arguments.words, arguments.sentences
    check_budget(*budget)
    wanted = narrowing(arguments.since, arguments.until, arguments.subject)
    new = epoch(arguments.new_since, "--new-since")
    if (wanted.since, wanted.until) == (None, None):  # so that old threads are never parsed
        wanted = wanted._replace(since=new)
    model = arguments.model and load(arguments.model)
    job = Job(model, *budget, arguments.format, arguments.explain, arguments.new_since)
    parts = find_parts(arguments.files, arguments.modality, wanted, report, arguments.day_first)
    names = DistinctNames()
    for results in run_tasks(job, _tasks(parts), "Summarizing", arguments.scheduler):
        for name, table, problems in results:
            for problem in problems:
                report(problem)
            if len(table):
                yield names.apply(table, name)


def _tasks(parts: Iterable[Part]) -> Iterator[tuple[list[Part]]]:
    gathered: list[Part] = []
    size = 0
    for part in parts:
        if gathered and size + part.size > TASK_BYTES:
            yield (gathered,)
            gathered, size = [], 0
        gathered.append(part)
        size += part.size
    if gathered:
        yield (gathered,)
