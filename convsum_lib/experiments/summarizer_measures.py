"""From systems' scores to the figures of ``summarizer.csv``."""

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.evaluation.significance import interval
from convsum_lib.evaluation.summaries import f1, rouge, weighted_recall
from convsum_lib.summarizer.selection import choose
from convsum_lib.text import tokenize, word_counts

_LONG = ["system", "metric", "part", "value"]


def ranking(
    table: pd.DataFrame, scores: pd.DataFrame, parts: np.ndarray, metric: str = "auroc"
) -> pd.DataFrame:
    """Each system's auROC in each part, such as a fold; for mail, on the unquoted sentences too."""
    label, masks = table["label"].to_numpy(), {metric: np.ones(len(table), dtype=bool)}
    if (table["modality"] == "email").all():
        masks[f"{metric}_unquoted"] = unquoted(table)
    rows = [
        (system, name, str(part), auroc(label[here], scores[system].to_numpy()[here]))
        for name, mask in masks.items()
        for part in np.unique(parts)
        for here in [mask & (parts == part)]
        for system in scores
    ]
    return pd.DataFrame(rows, columns=_LONG)


@cached
def summaries(
    table: pd.DataFrame, scores: pd.DataFrame, ratio: float, abstracts: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Each system's weighted recall and F1 at a ratio, and its ROUGE at the abstracts' median length.

    Every system passes over the same scraps and repeats. Those named ``convsum`` weigh score against length
    as ``summarize`` does; the others are taken in the order of their scores.
    """
    tokens, rows = tokenize(table["text"]), []
    conversations = table.groupby("conversation", sort=False).indices
    votes, label, text = (table[name].to_numpy() for name in ("votes", "label", "text"))
    for system in scores:
        scored, power = table.assign(score=scores[system].to_numpy()), None if "convsum" in system else 0
        selected = choose(scored, tokens, ratio=ratio, power=power)
        for name, at in conversations.items():
            rows.append((system, "weighted_recall", name, weighted_recall(votes[at], selected[at])))
            rows.append((system, "f1", name, f1(label[at], selected[at])))
        if abstracts is not None:
            selected = choose(
                scored, tokens, words=int(np.median(word_counts(abstracts["text"]))), power=power
            )
            for name, written in abstracts[abstracts["conversation"].isin(conversations)].groupby(
                "conversation"
            ):
                at = conversations[name]
                found = rouge(" ".join(text[at[selected[at]]]), written["text"].tolist())
                rows += [(system, metric, name, found[metric]) for metric in ("rouge1_f", "rouge2_f")]
    return pd.DataFrame(rows, columns=_LONG)


def trade_off(table: pd.DataFrame, score: np.ndarray, ratio: float, powers: list[float]) -> pd.DataFrame:
    """Mean weighted recall, F1 and sentence length, when scores are divided by length to each power."""
    tokens, scored, rows = tokenize(table["text"]), table.assign(score=score), []
    conversations = table.groupby("conversation", sort=False).indices.values()
    votes, label = table["votes"].to_numpy(), table["label"].to_numpy()
    for power in powers:
        selected = choose(scored, tokens, ratio=ratio, power=power)
        each = [
            (weighted_recall(votes[at], selected[at]), f1(label[at], selected[at])) for at in conversations
        ]
        rows.append((power, *np.nanmean(each, axis=0), word_counts(table["text"][selected]).mean()))
    return pd.DataFrame(rows, columns=["power", "weighted_recall", "f1", "words"])


@cached
def against_annotators(threads: pd.DataFrame, score: np.ndarray) -> pd.DataFrame:
    """Each annotator against the other two, and our summary of as many words against the same two."""
    rows = []
    for name, thread in threads.assign(score=score).groupby("conversation", sort=False):
        picks, tokens = thread.filter(like="annotator_").to_numpy() == 1, tokenize(thread["text"])
        for own, others in ((picks[:, i], np.delete(picks, i, axis=1)) for i in range(picks.shape[1])):
            ours = choose(thread, tokens, words=max(int(word_counts(thread["text"][own]).sum()), 1))
            for system, selected in (("annotator", own), ("convsum", ours)):
                agreement = float(np.mean([f1(other * 1, selected) for other in others.T]))
                rows.append((system, "f1_others", name, agreement))
                rows.append(
                    (system, "weighted_recall_others", name, weighted_recall(others.mean(1), selected))
                )
    return pd.DataFrame(rows, columns=_LONG).groupby(_LONG[:3], as_index=False, sort=False).mean()


def with_intervals(parts: pd.DataFrame) -> pd.DataFrame:
    """The mean of each corpus, system and metric, and its 95% interval: a corrected one over folds."""
    rows = []
    for (corpus, system, metric), values in parts.groupby(["corpus", "system", "metric"], sort=False)[
        "value"
    ]:
        share = 1 / len(values) if metric in ("auroc", "auroc_unquoted") else 0
        rows.append((corpus, system, metric, *np.clip(interval(values, share), 0, 1)))
    return pd.DataFrame(rows, columns=["corpus", "system", "metric", "value", "low", "high"])
