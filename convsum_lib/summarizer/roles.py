"""A sentence's role, given only where the model is sure enough for a heading to claim it."""

import numpy as np
import pandas as pd

from convsum_lib.summarizer import phrases

SURE = {"decision": 0.6, "action": 0.68, "request": 0.62, "question": 0.6}
"""The confidence that each role needs. They aim at 70% precision, which notebook 12 measures."""

_SETTLES = (
    r"\b(?:approved|decided|declined?|rejected|(?:we|\w+s) (?:have |all )?agreed to|no objections?|go ahead"
    r"|(?:let's|we'll|we will) (?:go|stick) with|looks? (?:fine|good|ok)|(?:fine|ok|okay) (?:with|by) me"
    r"|motion (?:carries|passes|is carried)|won't ?fix)\b|^\W*(?:yes|no|ok)\W*$"
)
_SPOKEN = 0.85
_LEAST = 0.05  # below this, the words are not read


def confidence(role: str, chance: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """The model's probability of a role, weighed with what the words plainly show.

    A written decision needs words that settle something, and then counts double. Without them the model was
    not right often enough at any probability. A spoken one counts a little less. An open question needs its
    question mark.
    """
    if role not in ("decision", "question"):
        return chance
    pattern = _SETTLES if role == "decision" else r"\?"
    shown = phrases.matches(phrases.strings(table["text"]), pattern, chance > _LEAST)
    if role == "question":
        return chance * shown
    return np.minimum(chance * np.where(table["modality"] == "meeting", _SPOKEN, 2 * shown), 1)


def likely_roles(heads: pd.DataFrame, table: pd.DataFrame, otherwise: np.ndarray) -> np.ndarray:
    """For each row of a completed table and of its probabilities, the likeliest role that is sure enough.

    >>> heads = pd.DataFrame({"decision": [0.9, 0.9], "action": 0.1, "request": 0.0, "question": 0.0})
    >>> table = pd.DataFrame({"text": ["Approved.", "I am in London."], "modality": "email"})
    >>> likely_roles(heads, table, np.array(["", "point"])).tolist()
    ['decision', 'point']
    """
    found = np.column_stack([confidence(role, heads[role].to_numpy(), table) for role in SURE])
    found *= found >= list(SURE.values())
    return np.where(found.any(axis=1), np.array(list(SURE), dtype=object)[found.argmax(axis=1)], otherwise)
