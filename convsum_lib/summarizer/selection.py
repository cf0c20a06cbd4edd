"""Choosing scored sentences within a budget."""

import numbers

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.features.context import is_quote
from convsum_lib.features.context_rows import first_holder, ngram_hashes, pair_ids
from convsum_lib.text import Tokens, tokenize, word_counts

COST_POWER = 0.7
"""Under a budget in words, a sentence is worth ``score / max(words, SHORT) ** COST_POWER``."""
SHORT = 8
"""Being shorter than this earns nothing more, or fragments would win."""

_DEFAULT_WORDS = 4.5  # times the square root of the conversation's words
_SAME = 0.75  # the share of its word pairs that a repeat has in common with a better sentence
_FILLER = 0.5  # what fills the end of a budget is worth this much of the sentence that did not fit
_SENTENCE, _SCRAP, _QUOTE, _WORDLESS, _BLANK = range(5)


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
    cost_power: float = COST_POWER,
) -> np.ndarray:
    """Which rows of a completed and scored table to select: the best that fit, best first."""
    conversation, score = pd.factorize(table["conversation"])[0], table["score"].fillna(0).to_numpy(float)
    cost, budget = _costs(table, tokens, conversation, ratio, words, sentences)
    worth = score if sentences else score / np.maximum(cost, SHORT) ** cost_power
    grade = _grades(table, tokens)
    order = np.lexsort((-worth, grade, conversation))
    best_grade = pd.Series(grade).groupby(conversation).transform("min").to_numpy()
    allowed = (grade == best_grade) & (grade != _BLANK)

    selected = np.zeros(len(table), dtype=bool)
    repeat, similar = _repeats(tokens, conversation, order)
    value = np.where(similar, -np.inf, worth)  # taken only when all else has been
    queue = order[(allowed & ~repeat)[order]]
    queue = queue[np.lexsort((similar[queue], conversation[queue]))]
    selected[queue] = _fill(conversation[queue], cost[queue], value[queue], budget)

    # Where nothing fits, the best sentence stands alone; but a scrap that keeps a limit in words comes first.
    unserved = np.flatnonzero((np.bincount(conversation, selected) == 0)[conversation] & (grade != _BLANK))
    keeps_limit = (grade <= _SCRAP) & (cost <= (words or 0))
    ranked = unserved[np.lexsort((-worth[unserved], grade[unserved], ~keeps_limit[unserved]))]
    selected[ranked[np.unique(conversation[ranked], return_index=True)[1]]] = True
    return selected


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


def _grades(table: pd.DataFrame, tokens: Tokens) -> np.ndarray:
    """How fit each row is to stand in a summary. A conversation draws on the best grade that it has."""
    content = np.bincount(tokens.rows, tokens.is_content[tokens.ids], len(table))
    link = table["text"].str.contains(r"^\s*\S*(?:://|@)\S*\s*$").to_numpy(dtype=bool)
    scrap = (content == 0) | (tokens.lengths < 3) | link
    blank = (table["text"].str.strip() == "").to_numpy(dtype=bool)
    kinds = [blank, tokens.lengths == 0, is_quote(table), scrap]
    return np.select(kinds, [_BLANK, _WORDLESS, _QUOTE, _SCRAP], _SENTENCE)


def _repeats(tokens: Tokens, conversation: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that add nothing to those before them in ``order``, and those that nearly repeat one."""
    rank = np.argsort(order)
    holder = first_holder(conversation, tokens.rows, ngram_hashes(tokens, 2)[1], rank)
    borrowed = holder != rank[tokens.rows]
    rows = tokens.rows[borrowed]
    pairs = pair_ids(rows, holder[borrowed])
    from_one = np.bincount(rows, np.bincount(pairs)[pairs] >= _SAME * tokens.lengths[rows], len(order)) > 0
    return from_one & (np.bincount(rows, minlength=len(order)) == tokens.lengths), from_one


def _fill(conversation: np.ndarray, cost: np.ndarray, worth: np.ndarray, budget: np.ndarray) -> list[bool]:
    """Take sentences in order while they fit, then only those nearly as good as the first that did not."""
    taken, current, left, least = [], -1, 0.0, -np.inf
    for owner, price, value in zip(conversation.tolist(), cost.tolist(), worth.tolist(), strict=True):
        if owner != current:
            current, left, least = owner, float(budget[owner]) + 1e-9, -np.inf
        taken.append(price <= left and value >= least)
        if taken[-1]:
            left -= price
        elif least == -np.inf and left < budget[owner]:
            least = _FILLER * value
    return taken
