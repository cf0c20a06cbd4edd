"""Scoring a table and selecting from it, a batch of whole conversations at a time."""

import os
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from convsum_lib.features.context import context_features
from convsum_lib.summarizer.commitments import commitments
from convsum_lib.summarizer.model import load
from convsum_lib.summarizer.network import HEADS, probability_of
from convsum_lib.summarizer.roles import likely_roles
from convsum_lib.summarizer.scorer import Scorer, Summarizer
from convsum_lib.summarizer.selection import check_budget, choose_and_link, new_rows, unlabelled
from convsum_lib.text import Tokens, tokenize

ModelChoice = Summarizer | str | os.PathLike[str] | None

_BATCH_ROWS = 8_000
_ECHO_MOST = 0.1
_RATED = ["score", *HEADS, "needs"]


def summarize(
    table: pd.DataFrame,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    modality: str | None = None,
    model: ModelChoice = None,
    new_since: str | date | None = None,
) -> pd.DataFrame:
    """Score every sentence, and select a summary of each conversation.

    Repeats, quotations and scraps are passed over, so a summary may be shorter than its budget. It is never
    empty for a conversation that has prose: where the first line does not fit, it is selected alone.

    Parameters
    ----------
    table
        A row per sentence, in order. Only ``text`` is needed.
    ratio, words, sentences
        At most one budget, kept in each conversation: a share of its words, a number of words, or a number of
        sentences. With none, a summary has 4.5 times the square root of the conversation's words.
    modality
        ``"email"`` or ``"meeting"``, in place of the table's own.
    model
        By default the shipped model; ``"encoder"`` for that with its slower second stage; a file that
        ``adapt`` wrote; or the result of ``load``.
    new_since
        A date. Only what was said from then on is summarized, with the older lines that it needs.

    Returns
    -------
    DataFrame
        The same rows, order and index, with ``score`` (0 to 1), ``selected``, ``outcome_score`` (the chance
        that it belongs to a decision or an action), ``role``, ``needs`` (how many rows back in its
        conversation the line is that it leans on, or 0), and the ``owner`` and ``due`` of actions.

    Examples
    --------
    >>> said = ["Okay.", "So we agree to move the launch to the first week of March.", "Yeah, right."]
    >>> summarize(pd.DataFrame({"text": said}), sentences=1).selected.tolist()
    [False, True, False]
    """
    check_budget(ratio, words, sentences)
    completed, summarizer = unlabelled(table, modality), load(model)
    rated, selected = np.zeros((len(table), len(_RATED))), np.zeros(len(table), dtype=bool)
    new, needs = new_rows(completed, new_since), np.zeros(len(table), dtype=int)
    role = np.full(len(table), "", dtype=object)
    for rows, batch, scorer in batches(completed, summarizer):
        tokens = tokenize(batch["text"])
        rated[rows] = found = _rate(scorer, batch, tokens)
        scored = with_ratings(batch, pd.DataFrame(found, batch.index, _RATED))
        selected[rows], needs[rows] = choose_and_link(scored, tokens, ratio, words, sentences, new=new[rows])
        role[rows] = scored["role"]
    heads = pd.DataFrame(rated, table.index, _RATED)
    role[selected & (role == "")] = "point"
    if "outcome_score" not in table:  # these are the user's own columns, and not an earlier summary's
        table = table.rename(columns={name: f"{name}_original" for name in ("role", "owner", "due", "needs")})
    filled = {name: completed[name] for name in ("text", "conversation", "speaker", "turn", "modality")}
    result = table.assign(**filled, score=heads["score"], selected=selected)
    result = result.assign(outcome_score=heads["outcome"], role=role, needs=needs)
    return result.assign(**commitments(result))


def batches(table: pd.DataFrame, summarizer: Summarizer) -> Iterator[tuple[np.ndarray, pd.DataFrame, Scorer]]:
    """Row numbers, rows and scorer for groups of whole conversations, by their first rows' modality."""
    conversation = pd.factorize(table["conversation"])[0]
    firsts = np.unique(conversation, return_index=True)[1]
    sizes = np.bincount(conversation)
    is_email = (table["modality"].iloc[firsts] == "email").to_numpy(dtype=bool)
    batch = (2 * ((np.cumsum(sizes) - sizes) // _BATCH_ROWS) + is_email)[conversation]
    order = np.lexsort((conversation, batch))
    if (np.diff(order) < 0).any():  # once: picking rows from a column of strings takes as long as copying it
        table = table.iloc[order]
    for start, stop in pairwise([*np.flatnonzero(np.diff(batch[order], prepend=-1)), len(order)]):
        kind = "email" if batch[order[start]] % 2 else "meeting"
        yield order[start:stop], table.iloc[start:stop], summarizer[kind]


def rate(table: pd.DataFrame, model: ModelChoice = None) -> pd.DataFrame:
    """Each sentence's ``score``, its probabilities of ``HEADS``, and the line that it ``needs``."""
    rated = np.zeros((len(table), len(_RATED)))
    for rows, batch, scorer in batches(unlabelled(table), load(model)):
        rated[rows] = _rate(scorer, batch, tokenize(batch["text"]))
    return pd.DataFrame(rated, table.index, _RATED)


def with_ratings(table: pd.DataFrame, rated: pd.DataFrame) -> pd.DataFrame:
    """A completed table with what ``select`` reads of its ``rate``."""
    columns = {"score": "score", "outcome_score": "outcome", "needs": "needs"}
    found = {name: rated[column].to_numpy() for name, column in columns.items()}
    return table.assign(**found, role=likely_roles(rated, table))


def _rate(scorer: Scorer, batch: pd.DataFrame, tokens: Tokens) -> np.ndarray:
    """The columns of ``rate``. An echo has no role, and scores a little for the words that are new."""
    context, rated = context_features(batch, tokens), np.zeros((len(batch), len(_RATED)))
    found, new_words = scorer.judge(batch, context), tokens.lengths * (1 - context.seen)
    rated[:, 0] = _ECHO_MOST * new_words / (new_words + 20)
    rated[context.rows, 0] = probability_of(found.odds)
    rated[context.rows, 1 : 1 + found.heads.shape[1]] = found.heads
    rated[context.rows, -1] = context.rows - context.rows[found.needed]
    if "prose" in batch:
        rated[:, 1:] *= batch["prose"].to_numpy()[:, None]
    return np.round(rated * (tokens.lengths > 0)[:, None], 6)
