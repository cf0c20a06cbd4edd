import numpy as np
import pandas as pd
import pytest

from convsum_lib.evaluation.sandu2010 import TABLE_1
from convsum_lib.evaluation.significance import paired_p
from convsum_lib.evaluation.verdicts import FAILS, HOLDS, UNTESTED, Judge
from convsum_lib.experiments.claims import adaptation_claims


def folds_around(table):
    """Fifteen folds whose mean is exactly each cell's figure."""
    rng, rows = np.random.default_rng(0), []
    for cell in table.to_dict("records"):
        noise = rng.normal(0, 0.003, 15)
        for n, offset in enumerate(noise - noise.mean()):
            rows.append(cell | {"repeat": n // 5, "fold": n % 5, "auroc": cell["auroc"] + offset})
    return {"adaptation": pd.DataFrame(rows)}


def test_the_papers_own_table_bears_out_its_claims_but_one():
    claims = adaptation_claims(folds_around(TABLE_1))
    # The text has every semi-supervised method improve on TRANSFER; its table prints .636 for both.
    assert claims.query("verdict == @FAILS").claim.tolist() == ["Lexical SELFTRAIN beats TRANSFER"]


def test_verdicts_follow_the_scores():
    claims = adaptation_claims(folds_around(TABLE_1.assign(auroc=1 - TABLE_1.auroc))).set_index("claim")
    assert claims.verdict["Lexical SCLSMALL beats TRANSFER"] == FAILS
    assert claims.ours["Lexical SCLSMALL beats TRANSFER"].startswith("-0.106 (")
    assert claims.verdict["Conversational PRED is level with INDOMAIN"] == HOLDS


def test_the_corrected_test_by_hand():
    # Mean 2, variance 1, n = 3 and a quarter tested: t = 2 / sqrt(1/3 + 1/3), whose p on 2 degrees is
    # 1 - t / sqrt(2 + t^2).
    assert paired_p([1, 2, 3], [0, 0, 0], test_share=0.25) == pytest.approx(1 - 6**0.5 / 8**0.5)


def test_a_gap_that_only_the_plain_test_finds_says_so():
    verdict = Judge(0.1, test_share=0.25).gap("", "", pd.Series([1, 2, 3]), "above")
    assert (verdict.verdict, "overlap" in verdict.why) == (HOLDS, True)


def test_missing_scores_test_nothing():
    assert Judge(0.05).gap("", "", pd.Series([np.nan, 1]), "none").verdict == UNTESTED
