"""Standard scores for a model that keeps its own means and scales, and must run without scikit-learn."""

import numpy as np

MOST_DEVIATIONS = 4
"""How far from its mean a feature may count."""


def standard_scores(features: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Turn floats, in place, into standard scores with outliers capped and 0 for what is missing.

    >>> standard_scores(np.array([3.0, 99.0, np.nan]), np.array(1.0), np.array(2.0)).tolist()
    [1.0, 4.0, 0.0]
    """
    features -= mean
    features /= scale
    features[np.isnan(features)] = 0
    return features.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS, out=features)
