"""A feature set in two halves: what is computed without labels, and what is learned within a fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from convsum_lib.errors import InputError
from convsum_lib.features.conversational import NAMES, conversational_features
from convsum_lib.features.lexical import FAMILIES, lexical_features
from convsum_lib.features.selection import LexicalSelector, TwoBlocks

SCALINGS = ("seen", "source", "both", "none")


@dataclass(frozen=True)
class FeatureSet:
    """How sentences become a matrix."""

    extract: Callable[[pd.DataFrame], Any]
    """From a table without labels to a matrix with a row for each sentence. It must learn nothing."""
    transformer: Any = None
    """Fitted in each fold, by ``fit(X, y)``, where y is -1 unless the method may see the label."""
    learns_from: tuple[str, ...] | None = None
    """The parts of a ``Split`` that it is fitted on; by default, those that the method uses."""
    by_sentence: bool = False
    """Whether ``extract`` needs no context, and so can be spared the sentences that no fold uses."""


def conversational(scaling: str = "seen", seen: tuple[str, ...] | None = None) -> FeatureSet:
    """The 24 features, standardised on the rows that are "seen", the "source", "both" domains, or "none".

    ``seen`` names those rows' parts, so that methods which are compared share one scaler. Without it each
    method's scaler sees what that method does.
    """
    if scaling not in SCALINGS:
        raise InputError(f"scaling must be one of {', '.join(SCALINGS)}, not {scaling!r}")
    if scaling == "none":
        return FeatureSet(conversational_features)
    parts = {"seen": seen, "source": ("source",), "both": ("source", "training")}
    return FeatureSet(conversational_features, StandardScaler(), parts[scaling])


def lexical(
    k: int = 10_000,
    min_count: int = 5,
    families: Sequence[str] = FAMILIES,
    quote_marks: bool = True,
    punctuation: bool = False,
    seen: tuple[str, ...] | None = None,
) -> FeatureSet:
    """The best ``k`` lexical features. Without ``quote_marks``, every ``>`` is first taken out.

    With ``punctuation``, each mark counts as a word. ``seen`` names the parts whose text counts towards
    ``min_count``; the ranking reads only labels that the method may see.
    """
    extract = partial(
        _lexical,
        families=tuple(families),
        min_count=min_count,
        quote_marks=quote_marks,
        punctuation=punctuation,
    )
    return FeatureSet(extract, LexicalSelector(k, min_count), seen, by_sentence=True)


def both(k: int = 10_000, min_count: int = 5, weight: float | None = None) -> FeatureSet:
    """The conversational features beside the best ``k`` lexical ones, weighted as in ``TwoBlocks``."""
    return FeatureSet(
        partial(_side_by_side, min_count=min_count), TwoBlocks(len(NAMES), k, min_count, weight)
    )


def normalised() -> FeatureSet:
    """The 24 features, each standardised within its own conversation. Nothing is learned."""
    return FeatureSet(_normalised)


def _lexical(table: pd.DataFrame, quote_marks: bool, **options: Any) -> sparse.csr_array:
    texts = table["text"]
    return lexical_features(texts if quote_marks else texts.str.replace(">", " "), **options).counts


def _side_by_side(table: pd.DataFrame, min_count: int) -> sparse.csr_array:
    few = sparse.csr_array(conversational_features(table).to_numpy())
    return sparse.hstack([few, lexical_features(table["text"], min_count=min_count).counts], format="csr")


def _normalised(table: pd.DataFrame) -> np.ndarray:
    X = conversational_features(table).to_numpy(float, copy=True)
    for rows in table.groupby("conversation", sort=False).indices.values():
        X[rows] = StandardScaler().fit_transform(X[rows])
    return X
