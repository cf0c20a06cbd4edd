"""What a student is told about an answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from convsum_lib.study.exercises import CORRECT, NOT_TRIED, seal, verdict


@pytest.mark.parametrize(
    ("expected", "answers"),
    [
        (
            2 / 3,
            [
                4 / 6,
                "4/6",
                "0,67",
                " 67 %",
                0.67,
                0.667,
                np.float32(2 / 3),
                pd.Series([2 / 3]),
                lambda: 2 / 3,
            ],
        ),
        (0.068, [0.07]),
        (-0.591, [-0.59, "\N{MINUS SIGN}0.591"]),
        (123.456, [123, 123.5]),
        (4, [4.0, "4", np.int64(4)]),
        (True, [np.True_, "yes", "True"]),
        ("Merge", ["MERGE", " merge "]),
        ([1, 0.5], [(1, 0.5), np.array([1, 0.5]), pd.Series([1, 0.5]), sparse.csr_matrix([[1, 0.5]])]),
        ({"a", "B"}, [["b", "A"], pd.Index(["a", "b"])]),
        ({"x": 1, "y": 2}, [pd.Series({"y": 2, "x": 1})]),
        (np.eye(2), [pd.DataFrame([[1, 0], [0, 1]])]),
    ],
)
def test_a_right_answer_is_right_however_it_is_written(expected, answers):
    assert [verdict(answer, seal(expected), "Hint.") for answer in answers] == [CORRECT] * len(answers)


@pytest.mark.parametrize(
    ("expected", "answer", "told"),
    [
        (2 / 3, (0, 67), "a point, not a comma"),
        (2 / 3, pd.Series([1, 0, 1]), ".mean()"),
        (2 / 3, 66.7, "as a share"),
        (2 / 3, 0.7, "more digits"),
        (2 / 3, "4/0", "A number"),
        (2 / 3, object(), "A number"),
        (2 / 3, pd.NA, "A number"),
        (2 / 3, float("nan"), "nan"),
        (2 / 3, float("inf"), ""),
        (2 / 3, -2 / 3, ""),
        (2 / 3, 0.68, ""),
        (2 / 3, lambda: [][0], "raised IndexError"),
        (2 / 3, lambda: (1 / n for n in [0]), "raised ZeroDivisionError"),
        (0.0018, 0, ""),
        (4, 4.2, ""),
        ([31, 47, 59], [31, 47], "too few"),
        ([31, 47, 59], [59, 47, 31], ""),
        ([31, 47, 59], 5, "several"),
        ([31, 47, 59], [None, "x", {}], ""),
        ({"x": 31}, {"y": 31}, "each name"),
    ],
)
def test_a_slip_gets_a_hint_that_does_not_hold_the_answer(expected, answer, told):
    said = verdict(answer, seal(expected), "Hint.")
    assert said.startswith("Not yet.") and said.endswith("Hint.") and told in said
    assert not any(digits in said + seal(expected) for digits in ("0.6", "0018", "47, 59"))


@pytest.mark.parametrize("answer", [None, ..., lambda: None])
def test_an_exercise_left_as_it_is_was_not_tried(answer):
    assert verdict(answer, seal(1), "Hint.") == NOT_TRIED
