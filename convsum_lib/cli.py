"""The ``convsum`` command: its arguments, and how its errors are shown."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from convsum_lib.errors import InputError, NotebookError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit status: 2 for bad input, 1 for any other failure."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = parse(sys.argv[1:] if argv is None else argv)
    try:
        return import_module(f"convsum_lib.commands.{arguments.command}").run(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, NotebookError, OSError) as error:
        from convsum_lib.display.outline import printable  # not at the top, since it imports pandas

        print(f"convsum: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """A command line's arguments. For ``lab``, ``options`` has those that are JupyterLab's.

    >>> arguments = parse(["lab", "--port", "8889", "--no-browser", "course"])
    >>> arguments.folder.name, arguments.options
    ('course', ['--port=8889', '--no-browser'])
    """
    if list(argv[:1]) != ["lab"]:
        return parser().parse_args(argv)
    words: list[str] = []
    for word in argv:
        wants_value = words and re.fullmatch(r"--(?!no-|allow-root|debug|expose-|.*-mode)[^=]+", words[-1])
        words.append(f"{words.pop()}={word}" if wants_value and not word.startswith("-") else word)
    arguments, options = parser().parse_known_args(words)
    return argparse.Namespace(**vars(arguments), options=options)


def parser() -> argparse.ArgumentParser:
    """The arguments of every subcommand."""
    top = argparse.ArgumentParser(prog="convsum", description="Summarize conversations, and study how.")
    commands = top.add_subparsers(dest="command", required=True)

    summarize = commands.add_parser("summarize", help="summarize mail, transcripts or a table")
    summarize.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a file, a folder, or - for a pipe"
    )
    _add_budget(summarize)
    summarize.add_argument(
        "--model", type=Path, metavar="FILE", help="a model from `convsum adapt`, or `encoder`"
    )
    summarize.add_argument("--format", choices=["text", "markdown", "html", "json", "csv"], default="text")
    summarize.add_argument("--since", metavar="DATE", help="only threads with mail on or after YYYY-MM-DD")
    summarize.add_argument("--until", metavar="DATE", help="only threads with mail on or before YYYY-MM-DD")
    summarize.add_argument("--new-since", metavar="DATE", help="summarize only what was said from then on")
    summarize.add_argument("--subject", metavar="TEXT", help="only threads whose subject holds this text")
    order = summarize.add_mutually_exclusive_group()
    for flag, value, month in (("--day-first", True, "February"), ("--month-first", False, "January")):
        hint = f"01/02/2024 is in {month}, where a file does not show it"
        order.add_argument(flag, action="store_const", const=value, dest="day_first", help=hint)
    summarize.add_argument("--explain", action="store_true", help="show each sentence's score and reasons")

    adapt = commands.add_parser("adapt", help="adapt the summarizer to your labels")
    adapt.add_argument("labels", type=Path, metavar="LABELS.csv")
    adapt.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the model file to write")
    adapt.add_argument("--replace", action="store_true", help="replace the model there, even if it is better")
    adapt.add_argument("--encoder", action="store_true", help="start from the model with the encoder")

    evaluate = commands.add_parser("evaluate", help="cross-validate scorers on a corpus, and compare them")
    evaluate.add_argument("corpus", metavar="CORPUS", help="such as bc3, or a table with labels or abstracts")
    evaluate.add_argument(
        "scorers",
        nargs="*",
        metavar="SCORER",
        help="module:name, a model file, or one of convsum, shipped, encoder, indomain, sumy and last",
    )
    evaluate.add_argument("--corpora", choices=["published", "sample"], help="default: published")
    evaluate.add_argument("--abstracts", type=Path, metavar="FILE", help="a table of conversation and text")
    _add_budget(evaluate)
    for flag, default in (("--folds", 5), ("--repeats", 1), ("--seed", 0)):
        evaluate.add_argument(flag, type=int, default=default, metavar="N", help=f"default: {default}")
    evaluate.add_argument("--metrics", nargs="+", metavar="NAME", help="default: all that the corpus allows")
    evaluate.add_argument("--against", metavar="NAME", help="the rival; default: each metric's best baseline")
    evaluate.add_argument(
        "--features", default="conversational", help="for estimators: conversational, lexical or module:name"
    )
    evaluate.add_argument("--format", choices=["text", "csv", "latex", "rows"], default="text")

    study = commands.add_parser("study", help="run the notebooks and write a report")
    study.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="such as 03; all of them by default")
    study.add_argument("--again", action="store_true", help="also run those whose result cannot have changed")

    sweep = commands.add_parser("sweep", help="run notebooks over a grid of parameters")
    sweep.add_argument("notebooks", nargs="+", metavar="NOTEBOOK", help="such as 03")
    sweep.add_argument("--table", required=True, metavar="NAME", help="the result table to collect")
    sweep.add_argument(
        "--over",
        nargs="+",
        action="append",
        required=True,
        dest="grid",
        metavar=("NAME", "VALUE"),
        help="a parameter and its values; repeat it for a grid",
    )

    for command in (study, sweep):
        command.add_argument(
            "--corpora", choices=["published", "sample"], help="default: published, else sample"
        )
        command.add_argument("--out", type=Path, metavar="DIR", help="where to write; by default under runs/")
        command.add_argument(
            "-p",
            nargs=2,
            action="append",
            default=[],
            dest="parameters",
            metavar=("NAME", "VALUE"),
            help="set a notebook parameter",
        )

    lab = commands.add_parser(
        "lab",
        help="open your own copy of the notebooks in JupyterLab",
        epilog="Any other option, such as --port 8889 or --no-browser, goes to JupyterLab.",
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("notebooks"), metavar="DIR")

    for command in (summarize, adapt):
        command.add_argument("--modality", choices=["email", "meeting"], help="override the file's kind")
    for command in (summarize, evaluate, study, sweep):
        command.add_argument("--scheduler", default="", metavar="ADDRESS", help="run on this Dask cluster")
    return top


def _add_budget(command: argparse.ArgumentParser) -> None:
    budget = command.add_mutually_exclusive_group()
    budget.add_argument("--ratio", type=float, metavar="R", help="keep this share of the words, up to 1")
    budget.add_argument("--words", type=int, metavar="N", help="keep at most N words a conversation")
    budget.add_argument("--sentences", type=int, metavar="N", help="keep at most N sentences a conversation")
