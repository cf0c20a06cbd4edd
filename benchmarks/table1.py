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
from convsum_lib.evaluation.sandu2010 import SEMI_SUPERVISED
from convsum_lib.evaluation.table1 import POOLED, by_fold, crossed, domains
from convsum_lib.features.lexical import tag_words
from convsum_lib.features.sets import conversational, lexical

FOLDS = 5
_UNLABELED = ("source", "unlabeled")
_SCL, _SMALL = "lexical/scl", "lexical/sclsmall"


def run(runs: int, collection: str = "published") -> list[Comparison]:
    """The table's sides take long, and are run once."""
    mail, protocol = domains(partial(corpora.load, collection=collection))
    protocol |= {"folds": FOLDS, "source_sentences": 10_000}
    tag_words(["load"])  # the tagger's lexicon is read once, for both sides

    def table(systems: dict[str, Any]) -> Timing:
        def work() -> pd.DataFrame:
            return by_fold(evaluate(systems, mail, metrics=POOLED, baselines=False, **protocol))

        return measure(uncached(work), runs=1)

    with threadpool_limits(1), patch.dict("os.environ", LOKY_MAX_CPU_COUNT="1"):
        ours = table(_systems())
        theirs = table({name: system for name, system in _systems(**plain.SOLVERS).items() if name != _SCL})
        many = table({_SMALL: (adaptation.SCLSmall(m=1000), lexical(seen=_UNLABELED))})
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


def _small(side: Timing) -> pd.Series:
    """Lexical SCLSMALL's auROC and seconds. Its one fit serves all folds, and is in the seconds of each."""
    return side.result.query("features == 'lexical' and method == 'sclsmall'")[["auroc", "seconds"]].mean()


def _whole_table(ours: Timing, theirs: Timing) -> list[Comparison]:
    unrun = _small(theirs)["seconds"]
    shared = theirs.result.loc[theirs.result["method"].isin(SEMI_SUPERVISED), "seconds"].sum() / FOLDS + unrun
    cells = pd.concat({"ours": ours.result, "theirs": theirs.result}, names=["side"])
    means = cells.pivot_table("auroc", ["features", "method"], "side")
    work = f"Table 1: {len(means)} cells over one repeat of {FOLDS} folds, features included"
    means = means.dropna()
    gap = (means["ours"] - means["theirs"]).abs().max()
    accuracy = "mean auROC {:.3f} / {:.3f}; cells differ by at most {:.4f}".format(*means.mean(), gap)
    rivals = [
        (
            "the plain way",
            theirs.seconds + unrun,
            "one run on one core each. The plain lexical SCL is not run: it counts as long as its SCLSMALL, "
            "which fits the same pivots, and is left out of the accuracy",
        ),
        (
            "the plain way, refitting in every fold the methods without email labels",
            theirs.seconds + unrun + shared * (FOLDS - 1),
            "scaled from the row above",
        ),
    ]
    return [
        Comparison(work, name, ours.seconds, seconds, ours.peak_mb, accuracy, note)
        for name, seconds, note in rivals
    ]


def _many_pivots(ours: Timing, theirs: Timing) -> Comparison:
    return Comparison(
        "Lexical SCLSMALL with up to 1,000 pivots, one fit",
        "the plain way with 100",
        _small(ours)["seconds"],
        _small(theirs)["seconds"],
        ours.peak_mb,
        f"auROC {_small(ours)['auroc']:.3f} / {_small(theirs)['auroc']:.3f}",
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
