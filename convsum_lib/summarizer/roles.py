"""A sentence's role, given only where the model is sure enough for a heading to claim it."""

import numpy as np
import pandas as pd

from convsum_lib.summarizer import phrases

SURE = {"decision": 0.6, "action": 0.62, "request": 0.6, "question": 0.6}
"""The confidence that each role needs. They aim at 70% precision, which notebook 12 measures."""

_SETTLES = (
    r"\b(?:approved|decided|declined?|rejected|(?:we|\w+s) (?:have |all )?agreed to|no objections?|go ahead"
    r"|(?:let's|we'll|we will) (?:go|stick) with|looks? (?:fine|good|ok)|(?:fine|ok|okay) (?:with|by) me"
    r"|motion (?:carries|passes|is carried)|won't ?fix)\b|^\W*(?:yes|no|ok)\W*$"
)
_SPOKEN, _UNANSWERED = 0.85, 2.4
_LEAST = 0.05  # below this, the words are not read


def confidence(role: str, chance: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """The model's probability of a role, weighed with what a completed table plainly shows.

    A decision counts double with words that settle something. Without them, a written one was not right often
    enough at any probability, and a spoken one counts a little less. The model cannot see whether an answer
    comes later, so an open question must stand in a thread's last message, with its question mark.
    """
    if role not in ("decision", "question"):
        return chance
    pattern, written = (
        _SETTLES if role == "decision" else r"\?",
        (table["modality"] == "email").to_numpy(bool),
    )
    shown = phrases.matches(phrases.strings(table["text"]), pattern, chance > _LEAST)
    if role == "decision":
        return np.minimum(chance * np.where(shown, 2, _SPOKEN * ~written), 1)
    last = (table["turn"] == table.groupby("conversation")["turn"].transform("last")).to_numpy(bool)
    return np.minimum(chance * _UNANSWERED * (shown & written & last), 1)


def likely_roles(heads: pd.DataFrame, table: pd.DataFrame) -> np.ndarray:
    """For each row of a completed table and of its probabilities, the likeliest role that is sure enough.

    >>> heads = pd.DataFrame({"decision": [0.9, 0.9], "action": 0.1, "request": 0.0, "question": 0.0})
    >>> table = pd.DataFrame({"text": ["Approved.", "I am in London."], "modality": "email"})
    >>> likely_roles(heads, table.assign(conversation=0, turn=0)).tolist()
    ['decision', '']
    """
    found = np.column_stack([confidence(role, heads[role].to_numpy(), table) for role in SURE])
    found *= found >= list(SURE.values())
    return np.where(found.any(axis=1), np.array(list(SURE), dtype=object)[found.argmax(axis=1)], "")
