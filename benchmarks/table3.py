"""Table 3 with the kernel approximation, against scikit-learn's ``SVC`` with probabilities."""

from typing import Any

import joblib
import pandas as pd

from benchmarks.measure import Comparison, measure, uncached
from convsum_lib import corpora, evaluate
from convsum_lib.evaluation.waxmonsky import TABLE_3
from convsum_lib.meetings.budget import DurationBudget
from convsum_lib.meetings.data import study_meetings
from convsum_lib.meetings.metrics import extract_rouge
from convsum_lib.meetings.ranker import SvmRanker
from convsum_lib.meetings.svm_hmm import SvmHmm

_MEASURES = {"auroc": "auROC", "strict_recall": "strict recall", "rouge1_f": "ROUGE-1 F"}


def run(runs: int) -> list[Comparison]:
    meetings = study_meetings(corpora.load("icsi"))
    names = meetings["conversation"].unique().tolist()
    _table3(meetings, exact=False, folds=2)  # starts the workers and imports ROUGE
    ours = measure(lambda: _table3(meetings, exact=False, folds=len(names)), runs)
    theirs = measure(lambda: _table3(meetings, exact=True, test=names[:1]), runs=1)

    learned = theirs.result[theirs.result["system"].str.endswith(" svm")]
    same_rows = ours.result.merge(learned[["system", "conversation"]])
    accuracy = [
        f"{name} {same_rows[key].mean():.3f} / {learned[key].mean():.3f}" for key, name in _MEASURES.items()
    ]
    cores = joblib.cpu_count()
    return [
        Comparison(
            f"Table 3: {len(names)} folds, the SVM and every HMM on each feature set",
            "`SVC` with probabilities",
            ours.seconds,
            theirs.seconds * len(names) / cores,
            ours.peak_mb,
            ", ".join(accuracy),
            f"`SVC` ran one fold on one core, scaled to all on {cores}; accuracy is the SVM's on that fold",
        )
    ]


def _table3(meetings: pd.DataFrame, exact: bool, **protocol: Any) -> pd.DataFrame:
    feature_sets = TABLE_3.loc["svm"].index
    systems = {f"{features} ": SvmHmm(features, SvmRanker(exact), coverage=0.1) for features in feature_sets}
    metrics = {"auroc": None, "strict_recall": None, "rouge": extract_rouge}
    budget = DurationBudget(0.1)
    return uncached(
        lambda: evaluate(systems, meetings, selection=budget, metrics=metrics, baselines=False, **protocol)
    )()
