"""A sentence's role, given only where the model is sure enough for a heading to claim it."""

import numpy as np
import pandas as pd

SURE = pd.DataFrame(
    {"decision": [0.7, 0.7], "action": [0.65, 0.65], "request": [0.6, 0.7], "question": [0.65, 0.65]},
    index=["email", "meeting"],
)
"""From these probabilities on, at least 70% of held-out lines had the role. Notebook 12 measures it."""


def likely_roles(heads: pd.DataFrame, modality: pd.Series, otherwise: np.ndarray) -> np.ndarray:
    """For each row of probabilities, the role that passes its threshold by most.

    >>> heads = pd.DataFrame({"decision": [0.9, 0.3], "action": 0.1, "request": 0.0, "question": 0.0})
    >>> likely_roles(heads, pd.Series(["email", "email"]), np.array(["point", ""])).tolist()
    ['decision', '']
    """
    margin = heads[SURE.columns].to_numpy() - SURE.to_numpy()[(modality == "meeting").to_numpy(dtype=int)]
    return np.where(margin.max(axis=1) >= 0, SURE.columns.to_numpy(object)[margin.argmax(axis=1)], otherwise)
