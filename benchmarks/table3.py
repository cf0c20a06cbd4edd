"""Table 3 with the kernel approximation, against scikit-learn's ``SVC`` with probabilities."""

import joblib
import pandas as pd

from benchmarks.measure import Comparison, measure, uncached
from convsum_lib import corpora
from convsum_lib.evaluation.folds import folds
from convsum_lib.experiments.meeting_data import study_meetings
from convsum_lib.experiments.meeting_posteriors import Split
from convsum_lib.experiments.meetings import run_systems, score_systems
from convsum_lib.parameters.meetings import MeetingSettings

_MEASURES = {"auroc": "auROC", "strict_recall": "strict recall", "rouge1_f": "ROUGE-1 F"}


def run(runs: int) -> list[Comparison]:
    meetings = study_meetings(corpora.load("icsi"))
    splits = folds(meetings, len(meetings))
    few = splits[: joblib.cpu_count()]  # a fold for each core, so that both sides use them all
    _table3(meetings, "approximate", few)  # starts the workers and imports ROUGE, for both sides
    ours = measure(lambda: _table3(meetings, "approximate", splits), runs)
    theirs = measure(lambda: _table3(meetings, "exact", few), runs=1)

    learned = theirs.result[theirs.result["system"] == "svm"]
    same_rows = ours.result.merge(learned[["system", "features", "meeting"]])
    accuracy = [
        f"{name} {same_rows[key].mean():.3f} / {learned[key].mean():.3f}" for key, name in _MEASURES.items()
    ]
    return [
        Comparison(
            f"Table 3: {len(splits)} folds, every system and feature set",
            "`SVC` with probabilities",
            ours.seconds,
            theirs.seconds * len(splits) / len(few),
            ours.peak_mb,
            ", ".join(accuracy),
            f"`SVC` ran once on {len(few)} of the folds and is scaled; accuracy is the SVM's on those",
        )
    ]


def _table3(meetings: pd.DataFrame, svm: str, splits: list[Split]) -> pd.DataFrame:
    outputs = uncached(lambda: run_systems(meetings, MeetingSettings(svm=svm), splits=splits))()
    return score_systems(meetings, outputs)
