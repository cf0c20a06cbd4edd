"""A network with one hidden layer and several heads. Each learns from the rows that have its label."""

from typing import NamedTuple

import numpy as np

HEADS = ("important", "picked", "outcome", "decision", "action", "request", "question")
"""What the model predicts: that people would extract a sentence, that a model reading by our guide would
pick it, that it belongs to a decision or an action, and its role. Files of version 1 have only the first."""

_HIDDEN = 96
_EPOCHS, _LEAST_STEPS, _BATCH = 6, 300, 256
_RATE, _DECAY, _DROPOUT = 0.003, 0.1, 0.15


def log_odds(probability: np.ndarray) -> np.ndarray:
    """The inverse of ``probability_of``, kept finite."""
    probability = np.clip(probability, 1e-5, 1 - 1e-5)
    return np.log(probability / (1 - probability))


def probability_of(odds: np.ndarray) -> np.ndarray:
    """The logistic function."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


class Network(NamedTuple):
    """The weights and biases of its two layers."""

    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Each head's probability, in doubles: a row's rounding must not depend on the rows beside it."""
        units = np.maximum(inputs.astype(float) @ self.hidden + self.hidden_bias, 0)
        return probability_of(units @ self.output + self.output_bias)


def fit_network(inputs: np.ndarray, targets: np.ndarray, weight: np.ndarray, seed: int = 0) -> Network:
    """Minimise the weighted cross-entropy by AdamW. A target is a probability, or NaN where unknown.

    scikit-learn's ``MLPClassifier`` takes neither unknown nor fractional targets.
    """
    random, batch = np.random.default_rng(seed), min(_BATCH, len(inputs))
    weights = (~np.isnan(targets) * weight[:, None] / weight.mean() / batch).astype(np.float32)
    targets = np.nan_to_num(targets).astype(np.float32)
    start = (
        random.normal(0, 0.04, (inputs.shape[1], _HIDDEN)),
        np.zeros(_HIDDEN),
        random.normal(0, 0.05, (_HIDDEN, targets.shape[1])) * weights.any(axis=0),
        log_odds((weights * targets).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9)),
    )
    net = Network(*(part.astype(np.float32) for part in start))
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in net]
    dropouts = ((random.random((8 * batch, _HIDDEN)) > _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)

    each = len(inputs) // batch
    epochs = min(max(_EPOCHS, _LEAST_STEPS // each), 4 * _EPOCHS)
    batches = np.vstack(
        [random.permutation(len(inputs))[: each * batch].reshape(each, -1) for _ in range(epochs)]
    )
    for step, rows in enumerate(batches, 1):
        x, kept = inputs[rows], dropouts[(at := random.integers(7 * batch)) : at + batch]
        units = np.maximum(x @ net.hidden + net.hidden_bias, 0) * kept
        error = (probability_of(units @ net.output + net.output_bias) - targets[rows]) * weights[rows]
        back = error @ net.output.T * (units > 0) * kept
        gradients = x.T @ back, back.sum(axis=0), units.T @ error, error.sum(axis=0)
        rate = _RATE * (1 - step / (len(batches) + 1))
        for part, (mean, square), gradient in zip(net, moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            part *= 1 - rate * _DECAY * (part.ndim - 1)
            part -= rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step) * mean / (np.sqrt(square) + 1e-8)
    return net
