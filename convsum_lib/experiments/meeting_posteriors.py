"""The SVM's posteriors for meetings that it has not seen."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from sklearn.base import clone

from convsum_lib.cache import cached
from convsum_lib.errors import InputError
from convsum_lib.features.acoustic import nonlexical_features
from convsum_lib.meetings.ranker import SvmRanker
from convsum_lib.parallel import run_tasks

Split = tuple[np.ndarray, np.ndarray]
"""The row numbers to train on and to test on."""

Extra = Callable[[pd.DataFrame, pd.DataFrame], tuple[np.ndarray, np.ndarray]]
"""Learns the feature set ``lexical`` on a fold's training rows; returns it for those and the test rows."""

_ANSWERS = ["label", "votes"]


@cached
def held_out_posteriors(
    meetings: pd.DataFrame,
    splits: Sequence[Split],
    feature_sets: Sequence[str],
    ranker: SvmRanker,
    extra: Extra | None = None,
    scheduler: str = "",
) -> pd.DataFrame:
    """A column for each feature set, such as ``"length+pos"``, and a row for each test row of the splits."""
    features = nonlexical_features(meetings)
    known = [*features, "lexical"] if extra else list(features)
    for part in "+".join(feature_sets).split("+"):
        if part not in known:
            raise InputError(f"no feature set {part!r} for these meetings; there are {', '.join(known)}")
    whole = meetings if extra else meetings[["label"]]  # only `extra` reads the text
    tasks = [(whole, features, split, feature_sets, ranker, extra) for split in splits]
    return pd.concat(run_tasks(_fold, tasks, "Held-out meetings", scheduler))


def _fold(
    meetings: pd.DataFrame,
    features: dict[str, pd.DataFrame],
    split: Split,
    feature_sets: Sequence[str],
    ranker: SvmRanker,
    extra: Extra | None,
) -> pd.DataFrame:
    labels, (train, test) = meetings["label"].to_numpy(), split
    train = train[labels[train] >= 0]
    sides = {name: (part.to_numpy()[train], part.to_numpy()[test]) for name, part in features.items()}
    if extra:
        sides["lexical"] = extra(
            meetings.iloc[train], meetings.iloc[test].drop(columns=_ANSWERS, errors="ignore")
        )
    posteriors = {}
    for name in feature_sets:
        seen, unseen = (np.column_stack([sides[part][side] for part in name.split("+")]) for side in (0, 1))
        posteriors[name] = clone(ranker).fit(seen, labels[train]).predict_proba(unseen)[:, 1]
    return pd.DataFrame(posteriors, index=meetings.index[test])
