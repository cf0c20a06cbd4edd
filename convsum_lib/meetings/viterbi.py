"""Inference in a two-state chain, where state 1 is "in the summary" and uses up a budget.

Everything is a log probability: ``start[j]``, ``moves[i, j]`` from state i to j, and ``emissions[t, j]``.
"""

import numpy as np


def viterbi(start: np.ndarray, moves: np.ndarray, emissions: np.ndarray) -> np.ndarray:
    """The most likely path, as True where it is in state 1."""
    return constrained_viterbi(start, moves, emissions, np.zeros(len(emissions), dtype=int), 0, 0)


def constrained_viterbi(
    start: np.ndarray, moves: np.ndarray, emissions: np.ndarray, costs: np.ndarray, least: int, most: int
) -> np.ndarray:
    """The most likely path among those whose steps in state 1 cost from ``least`` to ``most`` in all.

    If there is none, the most likely of those that come closest to ``least`` from below. Time and memory
    are proportional to the number of steps times ``most``.

    >>> even, emissions = np.zeros((2, 2)), np.log([[0.9, 0.1], [0.6, 0.4], [0.7, 0.3]])
    >>> constrained_viterbi(even[0], even, emissions, np.array([1, 5, 2]), 1, 4).tolist()
    [False, False, True]
    """
    best = np.full((2, most + 1), -np.inf)  # by state and cost so far
    best[0, 0] = 0
    came_from = np.empty((len(costs), 2, most + 1), dtype=bool)
    gains = (moves + emissions[:, None, :])[..., None]  # by step, previous state and state
    gains[:1] = (start + emissions[:1, None, :])[..., None]
    for step, cost in enumerate(np.minimum(costs, most + 1).tolist()):
        from_other, from_summary = best[:, None, :] + gains[step]
        np.greater(from_summary, from_other, out=came_from[step])
        best = np.maximum(from_other, from_summary)
        if cost:
            best[1, cost:] = best[1, :-cost]
            best[1, :cost] = -np.inf

    totals = best.max(axis=0)
    least = min(least, np.flatnonzero(totals > -np.inf)[-1])
    used = least + totals[least:].argmax()
    state, path = int(best[:, used].argmax()), np.empty(len(costs), dtype=bool)
    for step in reversed(range(len(costs))):
        path[step] = state
        used -= costs[step] if state else 0
        state = int(came_from[step, state, used])
    return path


def marginals(start: np.ndarray, moves: np.ndarray, emissions: np.ndarray) -> np.ndarray:
    """Each step's chance of state 1 given the whole sequence, by the forward-backward algorithm."""
    (stay_out, enter), (leave, stay_in) = np.exp(moves).tolist()
    ratios = np.exp(emissions[:, 1] - emissions[:, 0]).tolist()
    # With two states, a message is one number: the odds of state 1 against state 0.
    forward, backward, odds = [], [1.0], float(np.exp(start[1] - start[0]))
    for ratio in ratios:
        odds *= ratio
        forward.append(odds)
        odds = (enter + stay_in * odds) / (stay_out + leave * odds)
    for ratio in reversed(ratios[1:]):
        odds = ratio * backward[-1]
        backward.append((leave + stay_in * odds) / (stay_out + enter * odds))
    joint = np.multiply(forward, backward[::-1])
    return joint / (1 + joint)
