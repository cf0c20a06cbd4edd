"""Choosing scored sentences within a budget."""

import numbers

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.features.context import is_quote
from convsum_lib.features.context_rows import pair_ids
from convsum_lib.summarizer.fitness import BLANK, SCRAP, grades, repeats, unfinished
from convsum_lib.text import Tokens, tokenize, word_counts

SHORT = 5
"""Under a budget in words a sentence is worth ``score / max(words, SHORT) ** power``."""
TIGHT_POWER, ROOMY_POWER = 0.2, 0.65
"""A roomy summary covers more with many short sentences. In a tight one each must stand by itself."""

_TIGHT, _ROOMY = 0.05, 0.15  # shares of a conversation's words
_DEFAULT_WORDS = 4.5  # times the square root of the conversation's words
_TIGHT_FILLER, _ROOMY_FILLER = 0.8, 0.5  # what ends a budget is worth this much of what did not fit
_STRETCH = 400  # words of a meeting; in mail a stretch is a message
_CROWDING = 0.15  # in a tight summary, what a sentence loses for each better one in its stretch
_UNFINISHED = 0.6  # what a sentence that breaks off keeps of its worth there


def check_budget(ratio: float | None, words: int | None, sentences: int | None) -> None:
    """Refuse more than one budget, and one that no summary could keep."""
    given = {"ratio": ratio, "words": words, "sentences": sentences}
    given = {name: value for name, value in given.items() if value is not None}
    if len(given) > 1:
        raise InputError(f"give one budget, not {' and '.join(given)}")
    for name, value in given.items():
        number = float(value) if isinstance(value, numbers.Real) and not isinstance(value, bool) else np.nan
        if name == "ratio" and not 0 < number <= 1:
            raise InputError(f"ratio is a share of the words, above 0 and at most 1, not {value!r}")
        if name != "ratio" and not (number >= 1 and number.is_integer()):
            raise InputError(f"{name} is a whole number, at least 1, not {value!r}")


def unlabelled(table: pd.DataFrame, modality: str | None = None) -> pd.DataFrame:
    """The completed table without its labels, which no summary may depend on."""
    if isinstance(table, pd.DataFrame):
        table = table.drop(columns=["label", "votes"], errors="ignore")
    return complete(table, modality)


def select(
    scored: pd.DataFrame, ratio: float | None = None, words: int | None = None, sentences: int | None = None
) -> pd.DataFrame:
    """Set ``selected`` afresh on a table that has a ``score``, under a budget as in ``summarize``.

    >>> texts = ["We ship on Friday.", "We ship on Friday!", "Thanks.", "Ann will write the notes."]
    >>> select(pd.DataFrame({"text": texts, "score": [0.9, 0.8, 0.7, 0.6]}), sentences=2).selected.tolist()
    [True, False, False, True]
    """
    check_budget(ratio, words, sentences)
    table = unlabelled(scored)
    if "score" not in table or not pd.api.types.is_numeric_dtype(table["score"]):
        raise InputError("no 'score' column of numbers; summarize(table) adds one")
    return scored.assign(selected=choose(table, tokenize(table["text"]), ratio, words, sentences))


def choose(
    table: pd.DataFrame,
    tokens: Tokens,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    power: float | None = None,
) -> np.ndarray:
    """Which rows of a completed and scored table to select: the worthiest that fit, best first.

    By default the worth of a sentence follows the budget. With a ``power`` it is ``worth_of``, so that 0
    ranks by score alone.
    """
    conversation, score = pd.factorize(table["conversation"])[0], table["score"].fillna(0).to_numpy(float)
    cost, budget = _costs(table, tokens, conversation, ratio, words, sentences)
    grade = grades(table, tokens)
    if power is not None:
        room, worth = np.ones(len(table)), worth_of(score, cost, power)
    else:
        share = budget[conversation] / np.maximum(np.bincount(conversation, cost)[conversation], 1)
        room = np.clip((share - _TIGHT) / (_ROOMY - _TIGHT), 0, 1) * bool(ratio or words)
        worth = _worth(table, tokens, conversation, score, cost, room)
    order = np.lexsort((-worth, grade, conversation))
    allowed = (grade == pd.Series(grade).groupby(conversation).transform("min").to_numpy()) & (grade != BLANK)

    repeat, similar = repeats(tokens, conversation, order)
    value = np.where(similar, -np.inf, worth)  # taken only when all else has been
    queue = order[(allowed & ~repeat)[order]]
    queue = queue[np.lexsort((similar[queue], conversation[queue]))]
    selected = np.zeros(len(table), dtype=bool)
    floor = value * (_TIGHT_FILLER + room * (_ROOMY_FILLER - _TIGHT_FILLER))
    selected[queue] = _fill(conversation[queue], cost[queue], value[queue], floor[queue], budget)

    # Where nothing fits, the best sentence stands alone; but a scrap that keeps a limit in words comes first.
    unserved = np.flatnonzero((np.bincount(conversation, selected) == 0)[conversation] & (grade != BLANK))
    keeps_limit = (grade <= SCRAP) & (cost <= (words or 0))
    ranked = unserved[np.lexsort((-worth[unserved], grade[unserved], ~keeps_limit[unserved]))]
    selected[ranked[np.unique(conversation[ranked], return_index=True)[1]]] = True
    return selected


def worth_of(score: np.ndarray, words: np.ndarray, power: float | np.ndarray) -> np.ndarray:
    """What a sentence gives for its words.

    >>> worth_of(np.array([0.6, 0.8]), np.array([9, 25]), 0.5).round(2).tolist()
    [0.2, 0.16]
    """
    return score / np.maximum(words, SHORT) ** power


def _costs(
    table: pd.DataFrame,
    tokens: Tokens,
    conversation: np.ndarray,
    ratio: float | None,
    words: int | None,
    sentences: int | None,
) -> tuple[np.ndarray, np.ndarray]:
    """What each row costs, and what each conversation may spend."""
    if sentences:
        return np.ones(len(table)), np.full(len(table), float(sentences))
    if ratio is None and words is None:  # tokens, since Chinese and Japanese have no spaces to count
        own_words = np.bincount(conversation, tokens.lengths * ~is_quote(table))
        return np.maximum(tokens.lengths, 1), _DEFAULT_WORDS * np.sqrt(own_words)
    cost = word_counts(table["text"])
    return cost, ratio * np.bincount(conversation, cost) if ratio else np.full(len(table), float(words or 0))


def _worth(
    table: pd.DataFrame,
    tokens: Tokens,
    conversation: np.ndarray,
    score: np.ndarray,
    cost: np.ndarray,
    room: np.ndarray,
) -> np.ndarray:
    """As ``room`` falls from 1 to 0, prefer full, finished sentences from all parts of the conversation."""
    is_email = (table["modality"] == "email").to_numpy(dtype=bool)
    worth = worth_of(score, cost, TIGHT_POWER + room * (ROOMY_POWER - TIGHT_POWER))
    worth *= np.where(unfinished(table), _UNFINISHED ** (1 - room), 1)
    stretch = pd.Series(tokens.lengths).groupby(conversation).cumsum().to_numpy() // _STRETCH
    stretch = np.where(is_email, pd.factorize(table["turn"])[0], stretch)
    better = pd.Series(-worth).groupby(pair_ids(conversation, stretch)).rank(method="first").to_numpy() - 1
    return worth / (1 + _CROWDING * (1 - room) * np.minimum(better, 3))


def _fill(
    conversation: np.ndarray, cost: np.ndarray, worth: np.ndarray, floor: np.ndarray, budget: np.ndarray
) -> list[bool]:
    """Take sentences in order while they fit, then only those above the floor of the first that did not."""
    taken, current, left, least = [], -1, 0.0, -np.inf
    columns = (column.tolist() for column in (conversation, cost, worth, floor))
    for owner, price, value, its_floor in zip(*columns, strict=True):
        if owner != current:
            current, left, least = owner, float(budget[owner]) + 1e-9, -np.inf
        taken.append(price <= left and value >= least)
        if taken[-1]:
            left -= price
        elif least == -np.inf and left < budget[owner]:
            least = its_floor
    return taken
