import numpy as np
import pandas as pd
import pytest
from scipy import stats

from convsum_lib.display.adaptation import (
    auroc_bars,
    difference,
    results_table,
    select,
    significance_table,
    significant_gains,
)
from convsum_lib.evaluation.comparison import paired_tests

FOLDS = pd.DataFrame({"repeat": np.repeat(range(3), 5), "fold": [*range(5)] * 3, "seconds": 1.5})
WOBBLE = np.tile([-0.02, -0.01, 0, 0.01, 0.02], 3)
SCORES = {"indomain": 0.8 + WOBBLE, "merge": 0.785 + 2 * WOBBLE, "mine": 0.9 + 2 * WOBBLE}
TABLE = pd.concat(
    FOLDS.assign(features="lexical", method=name, auroc=scores, auroc_unquoted=scores - 0.1)
    for name, scores in SCORES.items()
)


def test_both_tests_pair_the_folds_in_any_order():
    merge = paired_tests(TABLE.sample(frac=1, random_state=0), "indomain").set_index("method").loc["merge"]
    paired = stats.ttest_rel(SCORES["merge"], SCORES["indomain"])
    assert merge["p"] == pytest.approx(paired.pvalue)
    assert merge["p_corrected"] == pytest.approx(
        2 * stats.t.sf(abs(paired.statistic) / np.sqrt(1 + 15 / 4), 14)
    )
    assert len(paired_tests(TABLE)) == 3


def test_the_words_follow_the_tests():
    merge, mine, indomain = (select(TABLE, method=name) for name in ("merge", "mine", "indomain"))
    assert difference(merge, indomain, "X") == "0.015 below X (not significant)"
    assert difference(mine, indomain, "X") == "0.100 above X (significant)"
    assert difference(mine, mine, "X") == "level with X"
    assert significant_gains(TABLE, "indomain") == "lexical MINE"
    assert significance_table(TABLE, "indomain").iloc[:, -1].tolist() == [
        "by the paired test only",
        "by both tests",
    ]


def test_the_table_sets_the_paper_beside_ours():
    shown = results_table(TABLE)["lexical"]
    assert shown.loc["INDOMAIN"].tolist() == ["0.800 ± 0.015", "0.623", "0.700 ± 0.015", "1.50", "4.87"]
    assert shown.loc["MINE", "paper"] == ""


def test_bars_reach_the_means():
    bars = auroc_bars(TABLE).axes[0].patches
    assert [bar.get_y() + bar.get_height() for bar in bars] == pytest.approx([0.8, 0.785, 0.9])
