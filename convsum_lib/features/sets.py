"""A feature set in two halves: what is computed without labels, and what is learned within a fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from convsum_lib.features.conversational import conversational_features
from convsum_lib.features.lexical import FAMILIES, lexical_features
from convsum_lib.features.selection import LexicalSelector

_SCALED_ON = {"seen": None, "none": None, "source": ("source",), "both": ("source", "training")}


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


def conversational(scaling: str = "seen") -> FeatureSet:
    """The 24 features, standardised on the rows that a method has seen, the source, both domains or none."""
    scaler = FunctionTransformer() if scaling == "none" else StandardScaler()
    return FeatureSet(conversational_features, scaler, _SCALED_ON[scaling])


def lexical(
    k: int = 10_000, min_count: int = 5, families: Sequence[str] = FAMILIES, quote_marks: bool = True
) -> FeatureSet:
    """The best ``k`` lexical features. Without ``quote_marks``, every ``>`` is first taken out."""
    extract = partial(_lexical, min_count=min_count, families=tuple(families), quote_marks=quote_marks)
    return FeatureSet(extract, LexicalSelector(k, min_count), by_sentence=True)


def _lexical(table: pd.DataFrame, min_count: int, families: Sequence[str], quote_marks: bool) -> Any:
    texts = table["text"]
    return lexical_features(texts if quote_marks else texts.str.replace(">", " "), families, min_count).counts
