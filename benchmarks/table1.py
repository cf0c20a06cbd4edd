"""Table 1 against the plain way, and SCL's pivot predictors against stock solvers. All on one core."""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks import plain_table1 as plain
from benchmarks.measure import Comparison, measure, uncached
from convsum_lib import adaptation, corpora, evaluate
from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN
from convsum_lib.adaptation.pivots import choose_pivots, ridge_weights
from convsum_lib.evaluation import cross_val_models
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.evaluation.sandu2010 import SEMI_SUPERVISED
from convsum_lib.evaluation.table1 import POOLED, by_fold, crossed, domains
from convsum_lib.features.lexical import tag_words
from convsum_lib.features.sets import conversational, lexical

REPEATS, FOLDS = 3, 5
_UNLABELED = ("source", "unlabeled")


def run(runs: int, collection: str = "published") -> list[Comparison]:
    mail, protocol = domains(partial(corpora.load, collection=collection))
    protocol |= {"folds": FOLDS, "source_sentences": 10_000}
    tag_words(["load"])  # the tagger's lexicon is read once, for both sides
    with threadpool_limits(1), patch.dict("os.environ", LOKY_MAX_CPU_COUNT="1"):
        return [*_whole_table(mail, protocol, runs), *_pivots(mail, protocol, runs)]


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


def _whole_table(mail: pd.DataFrame, protocol: dict[str, Any], runs: int) -> list[Comparison]:
    def table(systems: dict[str, Any], repeats: int) -> pd.DataFrame:
        return by_fold(evaluate(systems, mail, metrics=POOLED, baselines=False, repeats=repeats, **protocol))

    ours = measure(uncached(lambda: table(_systems(), REPEATS)), runs)
    theirs = measure(uncached(lambda: table(_systems(**plain.SOLVERS), REPEATS)), 1)
    # A fit that serves several folds is in the seconds of each.
    shared = theirs.result.loc[theirs.result["method"].isin(SEMI_SUPERVISED), "seconds"].sum()

    cells = pd.concat({"ours": ours.result, "theirs": theirs.result}, names=["side"])
    means = cells.pivot_table("auroc", ["features", "method"], "side")
    gap = (means["ours"] - means["theirs"]).abs().max()
    accuracy = "mean auROC {:.3f} / {:.3f}; cells differ by at most {:.4f}".format(*means.mean(), gap)
    work = f"Table 1: {len(means)} cells over {REPEATS} x {FOLDS} folds, features included"
    rivals = [
        ("the plain way", theirs.seconds, "one core each; the plain way ran once"),
        (
            "the plain way, refitting in every fold the methods without email labels",
            theirs.seconds + shared * (1 - 1 / FOLDS),
            "scaled from the row above",
        ),
    ]
    return [
        Comparison(work, name, ours.seconds, seconds, ours.peak_mb, accuracy, note)
        for name, seconds, note in rivals
    ]


def _pivots(mail: pd.DataFrame, protocol: dict[str, Any], runs: int) -> list[Comparison]:
    [fold] = cross_val_models(adaptation.SCL(m=1, k=1), mail, first=1, features=lexical(), **protocol)
    X, in_source = sparse.csr_array(fold.matrix(fold.rows)), np.isin(fold.rows, fold.split.source)
    y = np.where(in_source, fold.sentences["label"].iloc[fold.rows], -1)

    pivots, values = choose_pivots(X, y, in_source, m=100, min_count=10)
    ours = measure(lambda: ridge_weights(X, pivots, values, 0.02), runs)
    stock = measure(lambda: plain.ridge_weights(X, pivots, 0.02), runs)
    exact = plain.ridge_weights(X, pivots, 0.02, tol=1e-6)
    errors = [float(np.linalg.norm(side.result - exact) / np.linalg.norm(exact)) for side in (ours, stock)]
    predictors = Comparison(
        f"{len(pivots)} pivot predictors",
        "multi-output `Ridge`",
        ours.seconds,
        stock.seconds,
        ours.peak_mb,
        "relative error of the weights {:.3f} / {:.3f}".format(*errors),
        "one core each",
    )

    fast, slow = adaptation.SCL(m=1000), _systems(**plain.SOLVERS)["lexical/scl"][0]
    domain = np.where(in_source, SOURCE_DOMAIN, TARGET_DOMAIN)
    ours, theirs = (measure(partial(scl.fit, X, y, domain), runs) for scl in (fast, slow))
    target = fold.matrix(np.arange(len(mail)))
    many = Comparison(
        f"Lexical SCL with {len(fast.correspondence_.pivots_):,} pivots, one fit",
        f"the plain way with {len(slow.correspondence_.pivots_)}",
        ours.seconds,
        theirs.seconds,
        ours.peak_mb,
        "auROC {:.3f} / {:.3f}".format(
            *(auroc(mail["label"], s.decision_function(target)) for s in (fast, slow))
        ),
        "one core each; our pivots are predicted under the squared loss, and theirs under the logistic",
    )
    return [predictors, many]
