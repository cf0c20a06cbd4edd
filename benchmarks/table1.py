"""Table 1, and lexical SCL with 1,000 pivots, against the plain way. Both sides run on one core."""

from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import plain_table1 as plain
from benchmarks.measure import Comparison, measure, uncached
from convsum_lib.adaptation import Transfer
from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN
from convsum_lib.evaluation.sandu2010 import SEMI_SUPERVISED, SUPERVISED
from convsum_lib.experiments import table1
from convsum_lib.experiments.protocol import Experiment
from convsum_lib.features.lexical import tag_words
from convsum_lib.parameters.adaptation import (
    Classifier,
    Design,
    Representation,
    SelfTraining,
    Structural,
    Supervised,
)


def run(runs: int) -> list[Comparison]:
    experiment = table1.experiment("published", Design())
    tag_words(["load"])  # the tagger's lexicon is read once, for both sides
    with threadpool_limits(1), patch.dict("os.environ", LOKY_MAX_CPU_COUNT="1"):
        return [*_whole_table(experiment, runs), _many_pivots(experiment, runs)]


def _whole_table(loaded: Experiment, runs: int) -> list[Comparison]:
    design, sets = Design(), table1.feature_sets(Representation())

    def afresh() -> Experiment:
        return Experiment(loaded.source, loaded.target, loaded.pool)

    ours = measure(
        uncached(lambda: table1.results(afresh(), _methods(Classifier(), Structural()), sets)), runs
    )

    # The plain side makes its features once, and is then timed by the seconds that its folds report.
    rows = loaded.extracted_rows(with_pool=True)
    made = {"conversational": sets["conversational"].extract, "lexical": plain.lexical_counts}
    features = measure(lambda: {name: extract(loaded.sentences, rows) for name, extract in made.items()}, 1)
    plain_sets = {
        name: replace(sets[name], extract=partial(_rows_of, matrix, rows))
        for name, matrix in features.result.items()
    }
    methods = _methods(plain.CLASSIFIER, plain.STRUCTURAL)
    theirs = uncached(lambda: table1.results(afresh(), methods, plain_sets, repeats=1))()
    supervised, others = (
        theirs["seconds"][theirs["method"].isin(part)].sum() for part in (SUPERVISED, SEMI_SUPERVISED)
    )

    cells = pd.concat([ours.result.query("repeat == 0"), theirs], keys=["ours", "theirs"], names=["side"])
    means = cells.pivot_table("auroc", ["features", "method"], "side")
    gap = (means["ours"] - means["theirs"]).abs().max()
    accuracy = "mean auROC {:.3f} / {:.3f}; cells differ by at most {:.4f}".format(*means.mean(), gap)
    against = {
        "the plain way, every method fitted in every fold": supervised + others,
        "the plain way, methods without email labels fitted once a repeat": supervised
        + others / design.folds,
    }
    note = "one core each; the plain way ran one repeat, once, and is scaled; accuracy is that repeat's"
    work = f"Table 1: {len(means)} cells over {design.repeats} x {design.folds} folds, features included"
    return [
        Comparison(
            work,
            name,
            ours.seconds,
            features.seconds + design.repeats * seconds,
            ours.peak_mb,
            accuracy,
            note,
        )
        for name, seconds in against.items()
    ]


def _many_pivots(experiment: Experiment, runs: int) -> Comparison:
    lexical = table1.feature_sets(Representation())["lexical"]
    settings = Structural(scl_m=Structural().scl_many_m)
    fast, slow = (
        _methods(*side)["lexical", "scl"]
        for side in ((Classifier(), settings), (plain.CLASSIFIER, plain.STRUCTURAL))
    )
    first = experiment.run(Transfer(), lexical, repeats=1, keep=True, uses=fast.uses).fitted[0]
    X, in_source = first.matrix(first.rows), np.isin(first.rows, first.split.source)
    domain = np.where(in_source, SOURCE_DOMAIN, TARGET_DOMAIN)
    ours, theirs = (
        measure(partial(scl.fit, X, experiment.labels[first.rows], domain), runs) for scl in (fast, slow)
    )

    target = first.matrix(np.arange(len(experiment.target)))
    areas = [experiment.evaluate(scl.decision_function(target)[None])["auroc"].mean() for scl in (fast, slow)]
    return Comparison(
        f"Lexical SCL with {len(fast.correspondence_.pivots_):,} pivots, one fit",
        f"the plain way with {len(slow.correspondence_.pivots_)}",
        ours.seconds,
        theirs.seconds,
        ours.peak_mb,
        "auROC {:.3f} / {:.3f}".format(*areas),
        "one core each; our pivots are predicted under the squared loss, and theirs under the logistic",
    )


def _methods(classifier: Classifier, structural: Structural) -> table1.Methods:
    base = table1.learner(classifier)
    with_labels = table1.supervised(base, Supervised())
    without = table1.transfer(base) | table1.self_training(base, SelfTraining())
    return with_labels | without | table1.structural(base, structural)


def _rows_of(matrix: Any, extracted: np.ndarray, _table: pd.DataFrame, rows: np.ndarray) -> Any:
    return matrix[np.searchsorted(extracted, rows)]
