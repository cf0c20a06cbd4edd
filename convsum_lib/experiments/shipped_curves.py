"""Learning curves for a user's case: the source is a finished model, and its training data is gone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from convsum_lib.adaptation.few_labels import fit_correction
from convsum_lib.adaptation.supervised import blend
from convsum_lib.cache import cached
from convsum_lib.experiments.learning_curves import Sizes, possible_sizes, size_name
from convsum_lib.experiments.protocol import Experiment
from convsum_lib.experiments.splits import Split
from convsum_lib.features.context import context_features

METHODS = ("unadapted", "indomain", "cautious indomain", "ensemble", "pred", "cautious pred")

_BATCH = 20
_ECHO = -1e6  # below any model's log odds


def shipped_curves(experiment: Experiment, C: float) -> pd.DataFrame:
    """The columns of ``curves``, for boosted trees over the summarizer's features as the source model.

    As in the summarizer, quotations and repeats are not learned from and rank last. The cautious methods
    have the penalty ``C`` and the others 1; the ensemble is of the source and the cautious in-domain model.
    """
    known = slice(len(experiment.target) + len(experiment.source))
    sentences, labels = experiment.sentences.iloc[known], experiment.labels[known]
    scores = _scores(sentences, labels, experiment.splits, possible_sizes(experiment), C, experiment.seed)
    tables = [
        experiment.evaluate(values).assign(features="summarizer", method=method, labelled=size_name(size))
        for (size, method), values in sorted(scores.items(), key=lambda item: METHODS.index(item[0][1]))
    ]
    return pd.concat(tables, ignore_index=True)


@cached
def _scores(
    sentences: pd.DataFrame, labels: np.ndarray, splits: Sequence[Split], sizes: Sizes, C: float, seed: int
) -> dict[tuple[int | None, str], np.ndarray]:
    """For each size and method, repeats x target rows, each from the fit that held that row out."""
    X, is_own = _features(sentences)

    def own(rows: np.ndarray) -> np.ndarray:
        return rows[is_own[rows]]

    shape = splits[-1].repeat + 1, max(split.test.max() for split in splits) + 1
    scores: dict[tuple[int | None, str], np.ndarray] = {}
    target = own(np.unique(np.concatenate([split.test for split in splits])))
    source_odds, drawn = np.zeros(shape[1]), np.array([])
    for split in splits:
        if not np.array_equal(drawn, split.source):
            drawn, rows = split.source, own(split.source)
            source_odds[target] = _source_odds(X[rows], labels[rows], X[target], seed)
        test = own(split.test)
        for size in sizes:
            rows = own(split.rows(["target"], size)[1])
            taught, tested = (X[rows], source_odds[rows]), (X[test], source_odds[test])
            for method, odds in _adapt(taught, labels[rows], tested, C).items():
                if size != 0 or "indomain" not in method:
                    scores.setdefault((size, method), np.full(shape, _ECHO))[split.repeat, test] = odds
    return scores


def _features(sentences: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The summarizer's features, and which rows have them. A few conversations at a time take less memory."""
    parts = []
    for _, batch in sentences.groupby(pd.factorize(sentences["conversation"])[0] // _BATCH):
        context = context_features(batch)
        parts.append(pd.DataFrame(context.features, batch.index[context.rows], dtype=np.float32))
    features = pd.concat(parts)
    return features.reindex(sentences.index).to_numpy(), sentences.index.isin(features.index)


def _source_odds(X: np.ndarray, y: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    """Boosted trees' log odds for the target, from the features that both domains have."""
    shared = ~np.isnan(X).all(axis=0) & ~np.isnan(target).all(axis=0)
    trees = HistGradientBoostingClassifier(
        learning_rate=0.05, max_leaf_nodes=12, max_features=0.3, early_stopping=False, random_state=seed
    )
    return trees.fit(X[:, shared], y).decision_function(target[:, shared])


def _adapt(
    taught: tuple[np.ndarray, np.ndarray], y: np.ndarray, tested: tuple[np.ndarray, np.ndarray], C: float
) -> dict[str, np.ndarray]:
    """Each method's log odds. A pair holds some rows' features and the source's log odds for them."""
    unadapted = tested[1]
    if len(np.unique(y)) < 2:
        return {method: unadapted * ("indomain" not in method) for method in METHODS}
    in_domain, cautious = (fit_correction(taught[0], 0 * taught[1], y, c).log_odds(*tested) for c in (1, C))
    pred, cautious_pred = (fit_correction(*taught, y, c).log_odds(*tested) for c in (1, C))
    odds = unadapted, in_domain, cautious, blend(unadapted, cautious, 0.5), pred, cautious_pred
    return dict(zip(METHODS, odds, strict=True))
