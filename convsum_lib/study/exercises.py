"""Judging the answer to an exercise, against one that is sealed so that it is not read by accident."""

import base64
import json
import math
import numbers
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

CORRECT = "Correct."
NOT_TRIED = "Not tried yet: put your answer in the cell above, run it, then run this one again."

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_WRONG = ""  # a fault that only the exercise's own hint can explain


def seal(expected: Any, tolerance: float = 1e-6) -> str:
    """The second argument of ``check``.

    ``expected`` is a number, a word or a truth value, or a list, array, Series, set or dict of them. Order
    counts, but for a set or a dict. A number is also right within ``tolerance``, or rounded to two decimals
    or more (three digits or more, if it is large).

    >>> verdict(0.67, seal(2 / 3), ""), verdict({"b", "a"}, seal({"a", "b"}), "")
    ('Correct.', 'Correct.')
    """
    content = [_plain(expected), tolerance, isinstance(expected, set | frozenset)]
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(content).encode(), wbits=-15)).decode()


def verdict(answer: Any, sealed: str, hint: str) -> str:
    """What to tell a student. A function is called, and its result is the answer."""
    expected, tolerance, unordered = json.loads(zlib.decompress(base64.urlsafe_b64decode(sealed), wbits=-15))
    try:
        answer = answer() if callable(answer) else answer
        if answer is None or answer is ...:
            return NOT_TRIED
        if isinstance(expected, dict) and isinstance(answer, pd.Series):
            answer = answer.to_dict()
        answer = _plain(answer)
    except NotImplementedError:
        return NOT_TRIED
    except Exception as error:  # the student's code may fail in any way
        cause = " ".join(str(error).split())[:200].rstrip(".")
        return f"Not yet. Your code raised {type(error).__name__}: {cause}. {hint}"
    if unordered and isinstance(answer, list):
        answer = sorted(answer, key=_order)
    fault = _fault(answer, expected, tolerance)
    return CORRECT if fault is None else " ".join(filter(None, ["Not yet.", fault, hint]))


def _plain(value: Any) -> Any:
    """A value as JSON has it: numbers, text, lists and dicts."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, pd.DataFrame):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=_order)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value


def _order(value: Any) -> tuple[float, str]:
    return (float(value), "") if isinstance(value, numbers.Real) else (0, str(value).strip().casefold())


def _fault(answer: Any, expected: Any, tolerance: float) -> str | None:
    """None if the answer is right; otherwise what can be said of it without giving the right one away."""
    if isinstance(expected, dict):
        if not isinstance(answer, dict) or answer.keys() != expected.keys():
            return "The answer is a dict or a Series, with an entry for each name that the exercise gives."
        answer, expected = [answer[key] for key in expected], list(expected.values())
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(expected, list):
        return _fault_of_many(answer, expected, tolerance)
    if isinstance(answer, list):
        if len(answer) == 1:
            return _fault(answer[0], expected, tolerance)
        if len(answer) == 2 and isinstance(expected, float) and all(type(part) is int for part in answer):
            return "That is two numbers to Python: write a decimal with a point, not a comma."
        return f"That is {len(answer)} values, and one is asked for. Is a step such as .mean() missing?"
    if isinstance(expected, str) or expected is None:
        return None if str(answer).strip().casefold() == str(expected).strip().casefold() else _WRONG
    if isinstance(expected, bool):
        answer = _TRUTH.get(str(answer).strip().lower(), answer)
    return _fault_of_number(_number(answer), expected, tolerance)


def _fault_of_many(answer: Any, expected: list[Any], tolerance: float) -> str | None:
    if not isinstance(answer, list):
        if len(expected) > 1:
            return "That is one value, and several are asked for."
        answer = [answer]
    if len(answer) == 1 < len(expected) and isinstance(answer[0], list):
        answer = answer[0]  # a matrix of one row
    if len(answer) != len(expected):
        amount = "few" if len(answer) < len(expected) else "many"
        return f"Your answer has {len(answer)} entries, which is too {amount}."
    faults = {_fault(*pair, tolerance) for pair in zip(answer, expected, strict=True)}
    wrong = faults - {None}
    return None if not wrong else wrong.pop() if len(wrong) == 1 else _WRONG


def _number(answer: Any) -> float | None:
    """A number, also from text such as ``"4/6"``, ``"0,67"`` or ``"67%"``."""
    with suppress(ValueError, TypeError, ArithmeticError):
        if isinstance(answer, str):
            text = "".join(answer.split()).replace(",", ".").replace("\N{MINUS SIGN}", "-")
            return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
        return float(answer)
    return None


def _fault_of_number(answer: float | None, expected: float, tolerance: float) -> str | None:
    if answer is None:
        return "The answer is True or False." if isinstance(expected, bool) else "A number is asked for."
    if math.isnan(answer):
        return None if math.isnan(expected) else "That gives nan."
    if _agrees(answer, expected, tolerance):
        return None
    if isinstance(expected, float) and 0 < abs(expected) <= 1 and _agrees(answer / 100, expected, 0):
        return "Give it as a share, not as a percentage."
    if expected % 1 > 0 and answer in (round(expected, 1), math.trunc(expected * 100) / 100) and answer % 0.5:
        return "That is near: give more digits."
    return _WRONG


def _agrees(answer: float, expected: float, tolerance: float) -> bool:
    if math.isclose(answer, expected, abs_tol=tolerance):
        return True
    if answer == 0 or not math.isfinite(answer):  # rounding an effect to nothing is not finding it
        return False
    places = 0 if abs(expected) >= 100 else 1 if abs(expected) >= 10 else 2
    return any(
        math.isclose(answer, round(answer, digits)) and abs(answer - expected) <= 0.500001 * 10**-digits
        for digits in range(places, 12)
    )
