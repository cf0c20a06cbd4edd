"""Correcting a scorer with a few labelled conversations, and finding out whether that helped."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from convsum_lib.adaptation.few_labels import fit_correction
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.context import context_features
from convsum_lib.summarizer.model import MOST_DEVIATIONS, Scorer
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
    label: np.ndarray


def adapt_scorer(scorer: Scorer, table: pd.DataFrame, modality: str) -> tuple[Scorer, Outcome]:
    """The scorer corrected by a completed table's labels, or as it was if they are too few or do not help."""
    context = context_features(table)
    inputs, own = scorer.inputs(context)
    known = np.flatnonzero(table["label"].to_numpy()[context.rows] >= 0)
    rows = table.iloc[context.rows[known]]
    odds, words = scorer.odds(inputs, own)[known], wording_matrix(context.tokens)[known]
    data = _Labelled(inputs[known], odds, words, context.conversation.ids[known], rows["label"].to_numpy())

    outcome = Outcome(modality, len(np.unique(data.conversation)), len(rows), int(data.label.sum()))
    if outcome.enough:
        outcome = _cross_validated(scorer, data, outcome)
    return _corrected(scorer, data, np.arange(len(rows)))[0] if outcome.helped else scorer, outcome


def _corrected(scorer: Scorer, data: _Labelled, rows: np.ndarray) -> tuple[Scorer, np.ndarray]:
    """Cautious PRED on some rows, with one more feature for the user's own wording.

    Returns the scorer with the correction folded into its linear part, and its log-odds for every row.
    """
    label, width = data.label[rows], data.inputs.shape[1]
    if label.min() == label.max():
        return scorer, data.odds
    weights, wording = fit_wording(data.words[rows], data.conversation[rows], label.astype(float), least=1)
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
    odds = np.zeros(len(data.label))
    for train, test in folds(pd.DataFrame({"conversation": data.conversation}), _FOLDS):
        odds[test] = _corrected(scorer, data, train)[1][test]
    found = []
    for rows in pd.Series(data.label).groupby(data.conversation).indices.values():
        label = data.label[rows]
        if pairs := int(label.sum()) * int((1 - label).sum()):
            variance = (len(rows) + 1) / (12 * pairs)  # of the auROC of a random order
            found.append([len(rows), auroc(label, data.odds[rows]), auroc(label, odds[rows]), variance])
    if len(found) < 2:
        return outcome
    size, before, after, variances = np.array(found).T
    share = size / size.sum()
    return replace(
        outcome,
        before=float(share @ before),
        after=float(share @ after),
        chance_error=float(np.sqrt(share**2 @ variances)),
        better=int((after > before).sum()),
        worse=int((after < before).sum()),
    )
