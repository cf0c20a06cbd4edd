"""A classifier that labels the unlabeled target rows for itself."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_random_state, check_scalar

from convsum_lib.adaptation.base import Adapter, Domains
from convsum_lib.adaptation.binary import log_odds


class SelfTrain(Adapter):
    """Add the most confident predictions to the training set, round by round.

    SELFTRAIN in Sandu et al. (2010, 4.2), after Blum and Mitchell (1998). Logistic regression starts each
    round from the last one's weights, where its solver can; any other classifier is fitted from scratch.

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.
    pool : int
        How many unlabeled rows are scored in a round. Those taken are replaced from the rest.
    positive, negative : int
        How many of the highest and of the lowest scoring rows each round takes. Where fewer are left, they
        are shared out in this ratio.
    rounds : int
        The most rounds. Training also ends when no unlabeled row is left.
    random_state : int, optional
        Seeds the order in which unlabeled rows enter the pool.

    Attributes
    ----------
    added_, pseudo_labels_, added_in_ : ndarray
        The rows taken, the label (0 or 1) given to each, and its round, from 1.
    path_ : ndarray
        With a linear classifier, its weights before the first round and after each.

    Examples
    --------
    >>> X, y, domain = [[-1], [1], [-4], [0], [5]], [0, 1, -1, -1, -1], [1, 1, -1, -1, -1]
    >>> model = SelfTrain(positive=1, negative=1, rounds=1).fit(X, y, sample_domain=domain)
    >>> model.added_.tolist(), model.pseudo_labels_.tolist()
    ([4, 2], [1, 0])
    """

    uses = ("source", "unlabeled")

    def __init__(
        self,
        estimator: Any = None,
        pool: int = 200,
        positive: int = 3,
        negative: int = 17,
        rounds: int = 50,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.pool = pool
        self.positive = positive
        self.negative = negative
        self.rounds = rounds
        self.random_state = random_state

    def _fit(self, data: Domains) -> None:
        for name, least in {"pool": 1, "positive": 1, "negative": 0, "rounds": 0}.items():
            check_scalar(getattr(self, name), name, (int, np.integer), min_val=least)
        model = self._learn(data.X, data.y, data.labelled)
        if resumes := isinstance(model, LogisticRegression):
            model.set_params(warm_start=True)
        waiting = check_random_state(self.random_state).permutation(np.flatnonzero(data.unlabeled))
        y, training = data.y.copy(), np.flatnonzero(data.labelled)
        added: list[np.ndarray] = []
        path = [getattr(model, "coef_", [[]])[0]]
        while len(added) < self.rounds and len(waiting):
            pool = waiting[: self.pool]
            positives, negatives = self._most_confident(
                pool[np.argsort(-log_odds(model, data.X[pool]), stable=True)]
            )
            y[positives], y[negatives] = 1, 0
            added.append(np.concatenate([positives, negatives]))
            training, waiting = np.append(training, added[-1]), waiting[~np.isin(waiting, added[-1])]
            model = (model if resumes else self._learner()).fit(data.X[training], y[training])
            path.append(getattr(model, "coef_", [[]])[0])
        self.estimator_, self.path_ = model, np.array(path)
        self.added_ = training[data.labelled.sum() :]
        self.pseudo_labels_ = y[self.added_]
        self.added_in_ = np.repeat(np.arange(len(added)) + 1, [len(rows) for rows in added])

    def _most_confident(self, ranked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows to call positive and negative, of a pool ranked from the highest score down."""
        per_round = self.positive + self.negative
        n_taken = min(per_round, len(ranked))
        n_positive = round(n_taken * self.positive / per_round)
        return ranked[:n_positive], ranked[len(ranked) - (n_taken - n_positive) :]
