"""Notebook 07's claims about the first paper, judged on tables whose verdicts are known."""

import numpy as np
import pandas as pd

from convsum_lib.evaluation.claims import FAILS, HOLDS, INCONCLUSIVE
from convsum_lib.evaluation.sandu2010 import TABLE_1
from convsum_lib.files import bundled
from convsum_lib.study import notebooks


def verdicts(table, noise=0.001):
    """Of fifteen folds whose mean is exactly each cell's figure."""
    offsets = np.random.default_rng(0).normal(0, noise, (len(table), 15))
    offsets -= offsets.mean(axis=1, keepdims=True)
    folds = table.merge(pd.DataFrame({"repeat": np.arange(15) // 5, "fold": np.arange(15) % 5}), how="cross")
    namespace = {"results": folds.assign(auroc=folds["auroc"] + offsets.ravel()), "verdict_table": len}
    cells = notebooks.code(notebooks.load(bundled("notebooks") / "07_results_analysis.ipynb"))
    for mark in ("lesson = Lesson(", "RANGES = ", "first_paper = "):
        exec(next(cell for cell in cells if mark in cell).partition("lesson = Lesson(")[0], namespace)
    return pd.DataFrame(namespace["first_paper"]).set_index("claim")["verdict"]


def test_the_papers_own_table_bears_out_its_claims_but_one():
    found = verdicts(TABLE_1)
    # The text has every semi-supervised method improve on TRANSFER; its table prints .636 for both.
    assert list(found[found != HOLDS].index) == [
        "Lexical SELFTRAIN beats TRANSFER",
        "More than 10,000 source sentences add nothing",
    ]


def test_verdicts_follow_the_scores_and_noise_decides_nothing():
    reversed_ = verdicts(TABLE_1.assign(auroc=1 - TABLE_1["auroc"]))
    assert reversed_["Lexical SCLSMALL beats TRANSFER"] == FAILS
    assert reversed_["Conversational PRED is level with INDOMAIN"] == HOLDS
    assert verdicts(TABLE_1, noise=0.1)["Conversational PRED is level with INDOMAIN"] == INCONCLUSIVE
