from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convsum_lib.meetings.viterbi import constrained_viterbi, marginals, viterbi

SEEDS = st.integers(0, 10_000)


def random_chain(seed, length):
    random = np.random.default_rng(seed)
    start, *moves = np.log(random.dirichlet([1, 1], 3))
    return start, np.array(moves), random.normal(0, 2, (length, 2))


def every_path(start, moves, emissions):
    return {
        path: start[path[0]]
        + sum(moves[pair] for pair in zip(path, path[1:], strict=False))
        + sum(emissions[step] for step in enumerate(path))
        for path in product([0, 1], repeat=len(emissions))
    }


@settings(max_examples=300)
@given(SEEDS, st.lists(st.integers(0, 9), min_size=1, max_size=7), st.integers(0, 12), st.integers(0, 12))
def test_constrained_viterbi_equals_brute_force(seed, costs, least, most):
    chain = random_chain(seed, len(costs))
    scores = every_path(*chain)
    within = {path: np.dot(path, costs) for path in scores if np.dot(path, costs) <= most}
    allowed = [path for path, cost in within.items() if cost >= min(least, max(within.values()))]
    assert tuple(constrained_viterbi(*chain, np.array(costs), least, most)) == max(allowed, key=scores.get)


@given(SEEDS, st.integers(1, 7))
def test_viterbi_and_marginals_equal_brute_force(seed, length):
    chain = random_chain(seed, length)
    scores = every_path(*chain)
    assert tuple(viterbi(*chain)) == max(scores, key=scores.get)
    expected = np.average(list(scores), axis=0, weights=np.exp(list(scores.values())))
    assert marginals(*chain) == pytest.approx(expected)


def test_a_long_chain_neither_overflows_nor_underflows():
    chances = marginals(*random_chain(0, 20_000))
    assert ((chances > 0) & (chances < 1)).all()
