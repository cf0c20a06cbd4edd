"""A feature set in two halves: what is computed without labels, and what is learned within a fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from convsum_lib.features.conversational import conversational_features
from convsum_lib.features.lexical import FAMILIES, lexical_features
from convsum_lib.features.selection import LexicalSelector

_SCALED_ON = {"seen": None, "none": None, "source": ("source",), "both": ("source", "training")}


@dataclass(frozen=True)
class FeatureSet:
    """How sentences become a matrix."""

    extract: Callable[[pd.DataFrame, np.ndarray], Any]
    """From a table without labels, and row numbers, to those rows' matrix. It must learn nothing."""
    transformer: Any
    """Fitted in each fold, by ``fit(X, y)``, where y is -1 unless the method may see the label."""
    learns_from: tuple[str, ...] | None = None
    """The parts of a ``Split`` that it is fitted on; by default, those that the method uses."""


def conversational(scaling: str = "seen") -> FeatureSet:
    """The 24 features, standardised on the rows that a method has seen, the source, both domains or none."""
    scaler = FunctionTransformer() if scaling == "none" else StandardScaler()
    return FeatureSet(_conversational, scaler, _SCALED_ON[scaling])


def lexical(
    k: int = 10_000, min_count: int = 5, families: Sequence[str] = FAMILIES, quote_marks: bool = True
) -> FeatureSet:
    """The best ``k`` lexical features. Without ``quote_marks``, every ``>`` is first taken out."""
    extract = partial(_lexical, min_count=min_count, families=tuple(families), quote_marks=quote_marks)
    return FeatureSet(extract, LexicalSelector(k, min_count))


def _conversational(table: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    return conversational_features(table).to_numpy()[rows]


def _lexical(
    table: pd.DataFrame, rows: np.ndarray, min_count: int, families: Sequence[str], quote_marks: bool
) -> Any:
    texts = table["text"].iloc[rows]
    return lexical_features(texts if quote_marks else texts.str.replace(">", " "), families, min_count).counts
