"""Correcting a scorer with a few labelled conversations, and finding out whether that helped."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from convsum_lib.adaptation.few_labels import fit_correction
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.context import context_features
from convsum_lib.features.scaling import MOST_DEVIATIONS
from convsum_lib.summarizer.scorer import Scorer
from convsum_lib.summarizer.verdict import Outcome
from convsum_lib.summarizer.wording import fit_wording, wording_matrix

_FOLDS = 10
_WORDING_COPIES = 4  # one score stands for all the words; copies of it share, and so lighten, its penalty


@dataclass(frozen=True)
class _Labelled:
    """Labelled sentences as a scorer sees them."""

    inputs: np.ndarray
    odds: np.ndarray
    words: sparse.csr_array
    conversation: np.ndarray
    names: pd.Index
    label: np.ndarray


def adapt_scorer(scorer: Scorer, table: pd.DataFrame, modality: str) -> tuple[Scorer, Outcome]:
    """The scorer corrected by a completed table's labels, or as it was if they are too few or do not help."""
    data = _labelled(scorer, table)
    outcome = Outcome(modality, len(pd.unique(data.conversation)), len(data.label), int(data.label.sum()))
    if outcome.enough:
        outcome = _cross_validated(scorer, data, outcome)
    return _corrected(scorer, data, np.arange(len(data.label)))[0] if outcome.helped else scorer, outcome


def aurocs(scorer: Scorer, table: pd.DataFrame) -> pd.Series:
    """A scorer's auROC in each conversation that has sentences both in and out of the summary."""
    data = _labelled(scorer, table)
    return _by_conversation(data, data.odds)["auroc"]


def _labelled(scorer: Scorer, table: pd.DataFrame) -> _Labelled:
    context = context_features(table)
    found = scorer.judge(table, context)
    known = np.flatnonzero(table["label"].to_numpy()[context.rows] >= 0)
    rows = table.iloc[context.rows[known]]
    odds, words = found.odds[known], wording_matrix(context.tokens)[known]
    conversation, names = pd.factorize(rows["conversation"])
    return _Labelled(found.inputs[known], odds, words, conversation, names, rows["label"].to_numpy())


def _corrected(scorer: Scorer, data: _Labelled, rows: np.ndarray) -> tuple[Scorer, np.ndarray]:
    """Cautious PRED on some rows, with one more feature for the user's own wording.

    Returns the scorer with the correction folded into its linear part, and its log-odds for every row.
    """
    label, width = data.label[rows], data.inputs.shape[1]
    if label.min() == label.max():
        return scorer, data.odds
    weights, wording = fit_wording(data.words[rows], data.conversation[rows], label.astype(float))
    features = np.column_stack([data.inputs[rows], *[wording] * _WORDING_COPIES])
    correction = fit_correction(features, data.odds[rows], label)

    per_unit, slope = correction.weights / correction.scale, correction.slope
    reach = MOST_DEVIATIONS * correction.scale[:width]
    bounds = np.clip(correction.mean[:width] + np.stack([-reach, reach]), -MOST_DEVIATIONS, MOST_DEVIATIONS)
    corrected = replace(
        scorer,
        trust=slope * scorer.trust,
        linear=slope * scorer.linear + per_unit[:width],
        bounds=bounds,
        bias=slope * scorer.bias + correction.intercept - per_unit @ correction.mean,
        own_wording=slope * scorer.own_wording + per_unit[width:].sum() * weights,
    )
    everything = np.column_stack([data.inputs, *[data.words @ weights] * _WORDING_COPIES])
    return corrected, correction.log_odds(everything, data.odds)


def _cross_validated(scorer: Scorer, data: _Labelled, outcome: Outcome) -> Outcome:
    """auROC within each conversation, by a correction that never saw it, averaged over the sentences."""
    found = _by_conversation(data, data.odds).rename(columns={"auroc": "before"})
    if len(found) < 2:
        return outcome
    odds = np.zeros(len(data.label))
    for train, test in folds(pd.DataFrame({"conversation": data.conversation}), _FOLDS):
        odds[test] = _corrected(scorer, data, train)[1][test]
    found["after"] = _by_conversation(data, odds)["auroc"]
    share = found["sentences"] / found["sentences"].sum()
    return replace(
        outcome,
        before=float(share @ found["before"]),
        after=float(share @ found["after"]),
        chance_error=float(np.sqrt(share**2 @ found["chance_variance"])),
        better=int((found["after"] > found["before"]).sum()),
        worse=int((found["after"] < found["before"]).sum()),
        held_out=found,
    )


def _by_conversation(data: _Labelled, odds: np.ndarray) -> pd.DataFrame:
    found = {}
    for number, rows in pd.Series(data.label).groupby(data.conversation).indices.items():
        label = data.label[rows]
        if pairs := int(label.sum()) * int((1 - label).sum()):
            found[data.names[number]] = len(rows), auroc(label, odds[rows]), (len(rows) + 1) / (12 * pairs)
    return pd.DataFrame(found.values(), list(found), ["sentences", "auroc", "chance_variance"])
