"""Table 1 against the plain way, and SCL's pivot predictors against stock solvers. All on one core."""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.linalg import norm
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks import plain_table1 as plain
from benchmarks.measure import Comparison, Timing, measure, uncached
from convsum_lib import adaptation, corpora, evaluate
from convsum_lib.adaptation.pivots import choose_pivots, ridge_weights
from convsum_lib.evaluation import cross_val_models
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.sandu2010 import SEMI_SUPERVISED
from convsum_lib.evaluation.table1 import POOLED, by_fold, crossed, domains
from convsum_lib.features.lexical import tag_words
from convsum_lib.features.sets import conversational, lexical

FOLDS = 5
_UNLABELED = ("source", "unlabeled")
_ROUNDS, _ROUNDS_RUN = 50, 5


def run(runs: int, collection: str = "published") -> list[Comparison]:
    """The table's sides are run once, and the plain way only in part."""
    mail, protocol = domains(partial(corpora.load, collection=collection))
    protocol |= {"folds": FOLDS, "source_sentences": 10_000}
    tag_words(["load"])  # the tagger's lexicon is read once, for both sides

    def table(systems: dict[str, Any], **changes: Any) -> Timing:
        def work() -> pd.DataFrame:
            return by_fold(evaluate(systems, mail, metrics=POOLED, baselines=False, **protocol | changes))

        return measure(uncached(work), runs=1)

    with threadpool_limits(1), patch.dict("os.environ", LOKY_MAX_CPU_COUNT="1"):
        ours = table(_systems())
        slow = _systems(**plain.SOLVERS)
        del slow["lexical/scl"]
        slow["lexical/selftrain"][0].set_params(rounds=_ROUNDS_RUN)
        first_fold = mail["conversation"].iloc[folds(mail, FOLDS)[0][1]].unique()
        theirs = table(slow, test=first_fold)
        many = table({"lexical/sclsmall": (adaptation.SCLSmall(m=1000), lexical(seen=_UNLABELED))})
        return [
            *_whole_table(ours, theirs),
            _many_pivots(many, theirs),
            _pivot_predictors(mail, protocol, runs),
        ]


def _systems(classifier: str = "lbfgs", solver: str = "ridge") -> dict[str, Any]:
    """The eighteen cells, as notebooks 03 to 05 build them."""
    base = adaptation.logistic(classifier=classifier)
    kinds = adaptation.InDomain, adaptation.Merge, adaptation.Ensemble, adaptation.FeatCopy, adaptation.Pred
    sets = {"conversational": conversational(seen=("source", "target")), "lexical": lexical()}
    systems = crossed({kind.__name__.lower(): kind(base) for kind in kinds}, sets)
    sets = {"conversational": conversational(seen=_UNLABELED), "lexical": lexical(seen=_UNLABELED)}
    for name, sizes in {"conversational": (24, 24), "lexical": (100, 50)}.items():
        methods = {
            "transfer": adaptation.Transfer(base),
            "selftrain": adaptation.SelfTrain(base, random_state=None),
            "scl": adaptation.SCL(base, *sizes, solver=solver),
            "sclsmall": adaptation.SCLSmall(base, *sizes, solver=solver),
        }
        systems |= crossed(methods, {name: sets[name]})
    return systems


def _first_fold(side: Timing) -> pd.DataFrame:
    return side.result.query("fold == 0").set_index(["features", "method"]).sort_index()


def _small(side: Timing) -> pd.Series:
    """Lexical SCLSMALL's row for the first fold."""
    return _first_fold(side).loc[("lexical", "sclsmall")]


def _whole_table(ours: Timing, theirs: Timing) -> list[Comparison]:
    seconds = _first_fold(theirs)["seconds"].copy()
    features = theirs.seconds - seconds.sum()
    seconds["lexical", "scl"] = seconds["lexical", "sclsmall"]  # the same pivots, and a larger last fit
    start = seconds["lexical", "transfer"]  # the selection, and the fit before the first round
    seconds["lexical", "selftrain"] += (seconds["lexical", "selftrain"] - start) * (_ROUNDS / _ROUNDS_RUN - 1)
    once = seconds[seconds.index.isin(SEMI_SUPERVISED, level="method")].sum()

    both = pd.concat([_first_fold(side)["auroc"] for side in (ours, theirs)], axis="columns")
    both = both.drop(("lexical", "selftrain")).dropna().to_numpy()
    accuracy = "mean auROC {:.3f} / {:.3f}".format(*both.mean(axis=0))
    accuracy += f" in {len(both)} cells of the first fold, apart by at most {np.ptp(both, axis=1).max():.4f}"
    work = f"Table 1: {len(seconds)} cells over one repeat of {FOLDS} folds, features included"
    rivals = [
        (
            "the plain way",
            features + once + (seconds.sum() - once) * FOLDS,
            "one run on one core each. The plain way is scaled from one fold, and its lexical SELFTRAIN "
            f"from {_ROUNDS_RUN} rounds of {_ROUNDS}; its lexical SCL counts as long as its SCLSMALL",
        ),
        (
            "the plain way, refitting in every fold the methods without email labels",
            features + seconds.sum() * FOLDS,
            "scaled from the same run",
        ),
    ]
    return [
        Comparison(work, name, ours.seconds, total, ours.peak_mb, accuracy, note)
        for name, total, note in rivals
    ]


def _many_pivots(ours: Timing, theirs: Timing) -> Comparison:
    return Comparison(
        "Lexical SCLSMALL with up to 1,000 pivots, one fit",
        "the plain way with 100",
        _small(ours)["seconds"],
        _small(theirs)["seconds"],
        ours.peak_mb,
        f"auROC {_small(ours)['auroc']:.3f} / {_small(theirs)['auroc']:.3f} in the first fold",
        "one run on one core each; our pivots are predicted under the squared loss, theirs the logistic",
    )


def _pivot_predictors(mail: pd.DataFrame, protocol: dict[str, Any], runs: int) -> Comparison:
    [fold] = cross_val_models(adaptation.SCL(m=1, k=1), mail, first=1, features=lexical(), **protocol)
    X, in_source = sparse.csr_array(fold.matrix(fold.rows)), np.isin(fold.rows, fold.split.source)
    y = np.where(in_source, fold.sentences["label"].iloc[fold.rows], -1)
    pivots, values = choose_pivots(X, y, in_source, m=100, min_count=10)
    ours = measure(lambda: ridge_weights(X, pivots, values, 0.02), runs)
    stock = measure(lambda: plain.ridge_weights(X, pivots, 0.02), runs=1)
    exact = plain.ridge_weights(X, pivots[::10], 0.02, tol=1e-6)
    errors = [float(norm(side.result[:, ::10] - exact) / norm(exact)) for side in (ours, stock)]
    return Comparison(
        f"{len(pivots)} pivot predictors",
        "multi-output `Ridge`",
        ours.seconds,
        stock.seconds,
        ours.peak_mb,
        "relative error of the weights {:.3f} / {:.3f}".format(*errors),
        "one core each; `Ridge` ran once. The error is that of every tenth pivot",
    )
