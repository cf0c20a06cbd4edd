"""The check under each exercise."""

from collections.abc import Callable
from typing import Any

CORRECT = "Correct."


def check(answer: Any, test: Callable[[Any], object], hint: str) -> None:
    """Say whether an answer passes its test. ``None`` is an exercise not yet tried, and never an error.

    >>> check(3, lambda answer: answer == 4, "Count the greeting too.")
    Not yet. Count the greeting too.
    """
    if answer is None:
        print("Not tried yet: put your answer in the cell above, then run this one again.")
    else:
        print(CORRECT if test(answer) else f"Not yet. {hint}")
