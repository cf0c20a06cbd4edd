"""``convsum evaluate``: cross-validate scorers on a corpus, and print their means and differences."""

import argparse
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from convsum_lib import corpora
from convsum_lib.adaptation import InDomain
from convsum_lib.adaptation.loading import load_named
from convsum_lib.display import scores as show
from convsum_lib.display.outline import printable
from convsum_lib.errors import InputError
from convsum_lib.evaluation import BASELINES, evaluate, peers
from convsum_lib.evaluation.baselines import last
from convsum_lib.evaluation.measuring import METRICS
from convsum_lib.features.sets import conversational, lexical
from convsum_lib.files import expand_home
from convsum_lib.labels import finished
from convsum_lib.readers import read
from convsum_lib.readers.source import naming
from convsum_lib.readers.tables import read_table, to_csv
from convsum_lib.summarizer import load
from convsum_lib.summarizer.adapting import adapted_to
from convsum_lib.summarizer.scorer import Summarizer
from convsum_lib.summarizer.scoring import rate
from convsum_lib.summarizer.system import CORPORA, Trained

_BUILT_IN = {**BASELINES, "last": last, "indomain": InDomain(), "convsum": Trained()}
_SHIPPED = {"shipped": None, "encoder": "encoder"}
_NAMES = (*_BUILT_IN, *_SHIPPED, "sumy")
_FEATURES = {"conversational": conversational(), "lexical": lexical()}
_FORMATS: dict[str, Callable[..., str]] = {"text": show.to_text, "csv": to_csv, "latex": show.to_latex}


def run(arguments: argparse.Namespace) -> int:
    """Print the table. No file is written."""
    table, abstracts = _corpus(arguments.corpus, arguments.corpora)
    if arguments.abstracts:
        abstracts = read_table(expand_home(arguments.abstracts))
    with redirect_stdout(sys.stderr):  # what a scorer prints is no part of the table
        scores = _scores(arguments, table, abstracts)
    if arguments.format == "rows":
        sys.stdout.write(to_csv(scores))
        return 0
    metrics = [name for name in METRICS if name in scores]
    means = show.summary_table(scores, metrics, arguments.against)
    sys.stdout.write(_FORMATS[arguments.format](means))
    return 0


def _corpus(name: str, collection: str | None) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    if name in corpora.NAMES:
        collection = collection or "published"
        if collection == "sample":
            print("convsum: the sample is model-written and model-labelled; it tests code", file=sys.stderr)
        return corpora.load(name, collection), corpora.abstracts(name, collection)
    path = expand_home(name)
    if not path.exists():
        raise InputError(f"{name!r} is neither a file nor one of {', '.join(corpora.NAMES)}")
    table = read(path)
    columns = {str(column).strip().lower() for column in table}
    if "done" in columns or ("label" in table and set(table["label"]) == {-1, 1}):  # a labels file
        with naming(path):
            return finished(table), None
    return table, None


def _scores(arguments: argparse.Namespace, table: pd.DataFrame, abstracts: Any) -> pd.DataFrame:
    trained_on = arguments.corpus in CORPORA and arguments.corpora != "sample"
    # sumy's four summarizers are variants of one system, which adds nothing to their names.
    systems = {"" if name == "sumy" else name: _scorer(name, table, trained_on) for name in arguments.scorers}
    systems |= {name: rule for name, rule in BASELINES.items() if name not in systems}
    if arguments.against in _BUILT_IN:
        systems.setdefault(arguments.against, _BUILT_IN[arguments.against])
    named = arguments.features
    features = _FEATURES[named] if named in _FEATURES else load_named(named, "features")
    passed = ("ratio", "words", "sentences", "metrics", "folds", "repeats", "seed", "scheduler")
    options = {name: getattr(arguments, name) for name in passed}
    try:
        return evaluate(systems, table, abstracts=abstracts, features=features, **options)
    except InputError:
        raise
    except Exception as error:  # a user's code may fail in any way
        if not any(":" in name for name in [*arguments.scorers, named]):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == Path.cwd()] or frames
        place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}"
        raise InputError(f"a scorer failed in {place}: {type(error).__name__}: {printable(error)}") from None


def _scorer(name: str, table: pd.DataFrame, trained_on: bool) -> Any:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    if name == "sumy":
        if not peers.installed():
            raise InputError("sumy is not installed; it comes with the extra `peers`")
        return peers.sumy
    path = None if name in _SHIPPED else expand_home(name)
    if path and not path.is_file():
        if ":" in name:
            return load_named(name, "scorer")
        raise InputError(f"{name!r} is not a model file, module:name, or one of {', '.join(_NAMES)}")
    model = load(path or _SHIPPED[name])
    if trained_on:
        raise InputError(
            f"{name} has learned from this corpus; the scorer convsum trains afresh in each fold"
        )
    if path and (seen := adapted_to(path, table)):
        raise InputError(f"{name} was adapted to the conversation {seen[0]!r}; test it on others")
    return partial(_by_model, model)


def _by_model(model: Summarizer, table: pd.DataFrame) -> pd.Series:
    return rate(table, model)["score"]
