"""How alike the talk before a gap and the talk after it are, at every gap, in linear time."""

import numpy as np


class Occurrences:
    """Items, such as words or speakers, at ascending places in a meeting, and the gaps to compare across.

    Each side of a gap is a vector of item counts, in which an occurrence ``d`` places away counts
    ``weight * exp(-d / reach)``. With fading windows every sum below is a running sum, so no vector is built.

    >>> talk = Occurrences(np.array([0, 0, 1, 1]), np.arange(4), np.ones(4), gaps=np.array([1, 2]))
    >>> talk.cosine(reach=1000).round(2).tolist()
    [0.45, 0.0]
    """

    def __init__(self, items: np.ndarray, places: np.ndarray, weights: np.ndarray, gaps: np.ndarray) -> None:
        self.places, self.weights, self.gaps = places, weights, gaps
        self._passed = np.searchsorted(places, gaps)
        self._order = np.argsort(items, kind="stable")
        self._new_item = np.diff(items[self._order], prepend=-1) != 0

    def cosine(self, reach: float) -> np.ndarray:
        """The cosine between the two sides of each gap; 0 where a side is empty."""
        earlier, later = self.echoes(reach)
        weights = self.weights
        # A pair of occurrences adds the same to the product at every gap that it spans.
        product = np.r_[0, np.cumsum(weights * (later - earlier))][self._passed]
        squares = self.before(weights * (weights + 2 * earlier), reach / 2)
        squares *= self.after(weights * (weights + 2 * later), reach / 2)
        return np.clip(product / np.sqrt(squares + 1e-9), 0, 1)

    def echoes(self, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """For each occurrence, the faded weight of the same item's earlier, and of its later, occurrences."""
        steps = np.diff(self.places[self._order], prepend=0) / reach
        times = np.cumsum(np.where(self._new_item, _FORGOTTEN, np.minimum(steps, _FORGOTTEN)))
        weights = self.weights[self._order]
        earlier, later = np.empty(len(times)), np.empty(len(times))
        earlier[self._order] = _fading_sum(weights, times) - weights
        later[self._order] = _fading_sum(weights[::-1], -times[::-1])[::-1] - weights
        return np.maximum(earlier, 0), np.maximum(later, 0)

    def before(self, values: np.ndarray, reach: float) -> np.ndarray:
        """For each gap, the faded sum of the occurrences' values on its left."""
        sums = np.r_[0, _fading_sum(values, self.places / reach)][self._passed]
        return sums * np.exp((np.r_[-np.inf, self.places][self._passed] - self.gaps) / reach)

    def after(self, values: np.ndarray, reach: float) -> np.ndarray:
        """For each gap, the faded sum of the occurrences' values on its right."""
        sums = np.r_[_fading_sum(values[::-1], -self.places[::-1] / reach)[::-1], 0][self._passed]
        return sums * np.exp((self.gaps - np.r_[self.places, np.inf][self._passed]) / reach)


_FORGOTTEN = 30.0  # reaches, after which nothing is left of an occurrence


def _fading_sum(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The running sum of values that are not negative, each shrunk by e for every unit of time since."""
    return np.exp(np.logaddexp.accumulate(np.log(values + 1e-300) + times) - times)
