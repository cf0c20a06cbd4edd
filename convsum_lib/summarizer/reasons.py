"""Why a sentence got its score."""

import numpy as np
import pandas as pd

from convsum_lib.features.context import Context, context_features, families, is_quote
from convsum_lib.features.context_wording import buckets
from convsum_lib.summarizer.model import Scorer, load
from convsum_lib.summarizer.scoring import ModelChoice, batches
from convsum_lib.summarizer.selection import unlabelled
from convsum_lib.text import tokenize

REASONS = {
    "its length": ("length",),
    "its wording": ("wording", "cues"),
    "its form": ("form",),
    "how its words recur": ("topic",),
    "its overlap with the subject line": ("title",),
    "its position": ("place",),
    "its speaker's turn": ("speakers",),
    "the sentences around it": ("around",),
    "its timing": ("times",),
    "how often it is quoted": ("quotes",),
}
"""The families of features behind each reason."""

_NOTABLE = 0.1  # in log-odds
_TELLING = 0.06


def explain(table: pd.DataFrame, model: ModelChoice = None) -> pd.Series:
    """For each row, what raised and what lowered its score against the rest of its conversation.

    >>> said = ["Okay.", "So we agree to move the launch to the first week of March.", "> We agree."]
    >>> [reason.split()[0] for reason in explain(pd.DataFrame({"text": said}))]
    ['Lowered', 'Raised', 'A']
    """
    completed, reasons = unlabelled(table), np.empty(len(table), dtype=object)
    for rows, batch, scorer in batches(completed, load(model)):
        tokens = tokenize(batch["text"])
        context = context_features(batch, tokens)
        reasons[rows] = np.where(is_quote(batch), "A quotation.", "Repeats an earlier sentence.")
        described = zip(effects(scorer, context).to_numpy().tolist(), _telling(scorer, context), strict=True)
        reasons[rows[context.rows]] = [_sentence(*row) for row in described]
        reasons[rows[tokens.lengths == 0]] = "Has no words."
    return pd.Series(reasons, index=table.index, dtype="str", name="reason")


def effects(scorer: Scorer, context: Context) -> pd.DataFrame:
    """How far each sentence's log-odds fall when a reason's features are set to the conversation's mean."""
    inputs, own = scorer.inputs(context)
    odds, conversation = scorer.odds(inputs, own), context.conversation
    found = {}
    for reason, members in REASONS.items():
        typical = inputs.copy()
        for column in np.flatnonzero(np.isin(families(scorer.names), members)):
            typical[:, column] = conversation.total(inputs[:, column]) / conversation.size
        own_typical = conversation.total(own) / conversation.size if "wording" in members else own
        unchanged = np.array_equal(typical, inputs) and "wording" not in members
        found[reason] = np.zeros(len(odds)) if unchanged else odds - scorer.odds(typical, own_typical)
    return pd.DataFrame(found)


def _telling(scorer: Scorer, context: Context) -> list[str]:
    """Each sentence's content word of the highest weight, if that is high at all."""
    tokens, found = context.tokens, buckets(context.tokens)[0]
    weight = (scorer.wording[found] + scorer.own_wording[found]) * tokens.is_content[tokens.ids]
    order = np.lexsort((-weight, tokens.rows))
    best = order[np.diff(tokens.rows, prepend=-1) != 0]
    best = best[weight[best] > _TELLING]
    words = np.full(len(tokens.lengths), "", dtype=object)
    words[tokens.rows[best]] = tokens.vocabulary[tokens.ids[best]]
    return words.tolist()


def _sentence(changes: list[float], word: str) -> str:
    ranked = sorted(zip(changes, REASONS, strict=True))
    up = [reason for change, reason in ranked[:-3:-1] if change > _NOTABLE]
    down = [reason for change, reason in ranked[:2] if change < -_NOTABLE]
    up = [f'{reason} ("{word}")' if reason == "its wording" and word else reason for reason in up]
    sides = [("raised", up), ("lowered", down)][:: 1 if sum(changes) >= 0 else -1]
    parts = [
        f"{verb} by {' and '.join(reasons[:most])}"
        for (verb, reasons), most in zip(sides, (2, 1), strict=True)
        if reasons
    ]
    text = "; ".join(parts) or "typical of its conversation"
    return f"{text[0].upper()}{text[1:]}."
