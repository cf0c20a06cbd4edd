"""Choosing scored sentences within a budget: one order for each conversation, cut where the budget ends."""

import numbers
from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete, is_calendar_time
from convsum_lib.errors import InputError
from convsum_lib.features.context_rows import gather
from convsum_lib.summarizer.links import Lines, find_links
from convsum_lib.summarizer.ordering import Orders
from convsum_lib.text import Tokens, tokenize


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
    table = complete(table, modality)
    return table.assign(needs=_earlier_links(table))


def _earlier_links(table: pd.DataFrame) -> np.ndarray:
    """The ``needs`` that ``summarize`` wrote, except where the index shows that rows have gone or moved."""
    rows = np.arange(len(table))
    if not {"needs", "outcome_score"} <= set(table):  # without the second, the first is the user's own
        return 0 * rows
    needs = np.clip(pd.to_numeric(table["needs"], errors="coerce").fillna(0).to_numpy(float), 0, rows).astype(
        int
    )
    places = table.index.to_numpy() if pd.api.types.is_integer_dtype(table.index) else rows
    return needs * (places - places[rows - needs] == table["needs"]).to_numpy(bool, na_value=False)


def new_rows(table: pd.DataFrame, new_since: str | date | None) -> np.ndarray:
    """The rows of a completed table that are from a date on.

    An undated message takes the date of the next. Beside dated conversations, an undated one is all new.

    >>> thread = pd.DataFrame({"conversation": "a", "turn": [0, 1], "start": [1.6e9, 1.8e9]})
    >>> new_rows(thread, "2024-01-31").tolist()
    [False, True]
    """
    if not new_since or table.empty:
        return np.ones(len(table), dtype=bool)
    from convsum_lib.readers.parts import epoch  # not at the top: a table in memory needs no readers

    first = epoch(new_since, "new_since")
    if "start" not in table or not is_calendar_time(table["start"]).any():
        name = str(table["conversation"].iloc[0])
        raise InputError(f"{name!r} has no dates, so nothing tells what is new since {new_since}")
    start, conversation = pd.Series(table["start"].to_numpy()), pd.factorize(table["conversation"])[0]
    start = start.where(is_calendar_time(start)).groupby([conversation, table["turn"].to_numpy()]).ffill()
    start = start.groupby(conversation).bfill().groupby(conversation).ffill()
    return ~(start < first).to_numpy()


def select(
    scored: pd.DataFrame,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    *,
    new_since: str | date | None = None,
    power: float | None = None,
) -> pd.DataFrame:
    """Set ``selected`` afresh on a table that has a ``score``, under a budget as in ``summarize``.

    With a ``power``, each sentence stands for itself and is ranked by ``score / words ** power``, so 0 ranks
    by score alone. Scraps, quotations and repeats are still passed over.

    >>> texts = ["We ship on Friday.", "We ship on Friday!", "Thanks.", "Ann will write the notes."]
    >>> select(pd.DataFrame({"text": texts, "score": [0.9, 0.8, 0.7, 0.6]}), sentences=2).selected.tolist()
    [True, False, False, True]
    """
    check_budget(ratio, words, sentences)
    table = unlabelled(scored)
    if "score" not in table or not pd.api.types.is_numeric_dtype(table["score"]):
        raise InputError("no 'score' column of numbers; summarize(table) adds one")
    order = gather(pd.factorize(table["conversation"])[0])[0]
    table, selected = table.iloc[order], np.zeros(len(table), dtype=bool)
    new = new_rows(table, new_since)
    if len(table):
        selected[order] = choose_and_link(
            table, tokenize(table["text"]), ratio, words, sentences, power, new
        )[0]
    return scored.assign(selected=selected)


def choose_and_link(
    table: pd.DataFrame,
    tokens: Tokens,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    power: float | None = None,
    new: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The columns ``selected`` and ``needs``, for a completed table with each conversation's rows together.

    A summary is the start of its conversation's order, up to the first group that does not fit.
    """
    lines, score = Lines(table, tokens), table["score"].fillna(0).to_numpy(float)
    links, new = find_links(lines), np.ones(len(table), dtype=bool) if new is None else new
    orders, selected = Orders(lines, links, score, new, power), np.zeros(len(score), dtype=bool)
    prices = orders.words.tolist() if ratio or words else [1] * len(score)
    for number in range(lines.conversation.ids[-1] + 1):
        limit = ratio * orders.totals[number] + 1e-9 if ratio else words or sentences
        if limit is None:
            rows = [row for group in orders.default(number) for row in group]
        else:
            rows = _within(orders.groups(number), prices, limit)
        if words and rows and prices[rows[0]] > words:
            rows = [orders.stand_in(rows[0], words)]
        selected[rows] = True
    return selected, links.needs


def _within(groups: Iterable[list[int]], prices: list[int], limit: float) -> list[int]:
    """The groups that fit. Only the first is ever split, since a summary is never empty."""
    taken: list[int] = []
    for group in groups:
        price = sum(map(prices.__getitem__, group))
        if price > limit:
            return taken or group[: max(1, (np.cumsum([prices[row] for row in group]) <= limit).sum())]
        taken += group
        limit -= price
    return taken
