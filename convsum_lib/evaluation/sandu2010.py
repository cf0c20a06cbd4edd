"""What Sandu, Carenini, Murray and Ng (2010) printed."""

import pandas as pd

SUPERVISED = ("indomain", "merge", "ensemble", "featcopy", "pred")
"""The methods with email labels, their baseline first."""

SEMI_SUPERVISED = ("transfer", "selftrain", "scl", "sclsmall")
"""The methods without, their baseline first."""

METHODS = SUPERVISED + SEMI_SUPERVISED
FEATURES = ("conversational", "lexical")

TABLE_1 = pd.DataFrame(
    {
        "features": [features for features in FEATURES for _ in METHODS],
        "method": METHODS * 2,
        "auroc": [0.838, 0.747, 0.751, 0.839, 0.838, 0.677, 0.678, 0.663, 0.646]
        + [0.623, 0.638, 0.667, 0.615, 0.625, 0.636, 0.636, 0.651, 0.742],
        "seconds": [0.79, 2.42, 2.64, 8.44, 5.38, 2.08, 100.2, 52.85, 66.74]
        + [4.87, 13.64, 13.77, 78.63, 30.99, 9.73, 448.8, 813.7, 828.3],
    }
)


def printed(features: str, method: str) -> float:
    """One auROC of Table 1.

    >>> printed("lexical", "sclsmall")
    0.742
    """
    return float(TABLE_1.set_index(["features", "method"]).loc[(features, method), "auroc"])
