"""Where our summaries part from the annotators'."""

import numpy as np
import pandas as pd

from convsum_lib.evaluation.ranking import auroc
from convsum_lib.evaluation.significance import interval
from convsum_lib.summarizer.fitness import SENTENCE, grades
from convsum_lib.summarizer.selection import choose
from convsum_lib.text import tokenize, word_counts

LENGTHS = {"1-4": 0, "5-9": 4, "10-19": 9, "20-34": 19, "35+": 34}


def outcomes(table: pd.DataFrame, score: np.ndarray, ratio: float) -> pd.DataFrame:
    """The table with ``score``, ``selected``, a band of ``length`` and the ``outcome`` of each row."""
    tokens, scored = tokenize(table["text"]), table.assign(score=score)
    selected, grade = choose(scored, tokens, ratio=ratio), grades(table, tokens)
    wanted = table["label"].to_numpy() == 1
    typical = scored["score"].where(selected).groupby(table["conversation"]).transform("median").to_numpy()
    cases = {
        "found": selected & wanted,
        "extra: one annotator chose it": selected & (table["votes"].to_numpy() > 0),
        "extra: nobody chose it": selected,
        "missed: quotation or scrap": wanted & (grade != SENTENCE),
        "missed: too long for its score": wanted & (score >= typical),
        "missed: low score": wanted,
    }
    length = pd.cut(word_counts(table["text"]), [*LENGTHS.values(), np.inf], labels=list(LENGTHS))
    outcome = np.select(list(cases.values()), list(cases), "rightly left out")
    return scored.assign(selected=selected, length=length, outcome=outcome)


def by_length(judged: pd.DataFrame) -> pd.DataFrame:
    """For each band of length: its summary sentences, the share found, and the auROC within it."""
    rows = [
        (length, int(wanted.sum()), part["selected"][wanted].mean(), auroc(part["label"], part["score"]))
        for length, part in judged.groupby("length", observed=True)
        for wanted in [part["label"] == 1]
    ]
    return pd.DataFrame(rows, columns=["length", "summary_sentences", "found", "auroc"])


def losses(ablation: pd.DataFrame) -> pd.DataFrame:
    """The auROC that is lost without each family of features, with its interval where there are folds."""
    wide, rows = ablation.pivot(index=["corpus", "split"], columns="without", values="auroc"), []
    for corpus, part in wide.groupby("corpus"):
        share = 1 / len(part) if len(part) > 1 else 0
        for family in part.dropna(axis="columns", how="all").columns.drop("nothing"):
            rows.append((corpus, family, *interval(part["nothing"] - part[family], share)))
    return pd.DataFrame(rows, columns=["corpus", "without", "loss", "low", "high"])
