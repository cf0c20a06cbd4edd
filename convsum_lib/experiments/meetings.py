"""Waxmonsky and Levow's Table 3: every system summarizes each meeting after training on the others."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.evaluation.summaries import coverage, rouge, strict_recall
from convsum_lib.experiments.meeting_posteriors import Extra, Split, held_out_posteriors
from convsum_lib.features.acoustic import durations, nonlexical_features
from convsum_lib.meetings.budget import baseline_scores, take_best
from convsum_lib.meetings.hmm import SummaryHmm
from convsum_lib.meetings.ranker import SvmRanker
from convsum_lib.parameters.meetings import MeetingSettings

FEATURE_SETS = ("length+pos", "length+acoustic", "length+acoustic+pos")
SYSTEMS = ("random", "initial", "longest", "svm", "svm+hmm", "svm+hmm-equal", "svm+hmm-unconstrained")

_DEFAULTS = MeetingSettings()


@cached
def meeting_summaries(
    meetings: pd.DataFrame,
    settings: MeetingSettings = _DEFAULTS,
    seed: int = 0,
    scheduler: str = "",
    feature_sets: Sequence[str] | None = None,
    extra: Extra | None = None,
) -> pd.DataFrame:
    """Run every system and score it: ``score_systems`` of ``run_systems``."""
    return score_systems(meetings, run_systems(meetings, settings, seed, scheduler, feature_sets, extra))


def run_systems(
    meetings: pd.DataFrame,
    settings: MeetingSettings = _DEFAULTS,
    seed: int = 0,
    scheduler: str = "",
    feature_sets: Sequence[str] | None = None,
    extra: Extra | None = None,
    splits: Sequence[Split] | None = None,
) -> pd.DataFrame:
    """The ``score`` and ``selected`` of each held-out utterance, by ``system`` and ``features``.

    ``meetings`` comes from ``study_meetings``, and the result's index points into it. By default each
    meeting (or ``group``) is held out in turn, with those of the paper's feature sets that the table allows.
    ``svm+hmm-equal`` is the HMM held to at least the others' coverage and at most twice that;
    ``svm+hmm-unconstrained`` is plain Viterbi.
    """
    splits = splits or folds(meetings, n_folds=len(meetings))
    ranker = SvmRanker(settings.svm == "exact", settings.svm_components, settings.svm_balanced, seed)
    feature_sets = list(feature_sets or paper_feature_sets(meetings))
    posteriors = held_out_posteriors(meetings, splits, feature_sets, ranker, extra, scheduler)
    baselines = pd.DataFrame(baseline_scores(meetings, seed), index=meetings.index)
    timed = meetings[["conversation", "topic", "start", "end", "label"]]
    outputs = []
    for train, test in splits:
        hmm = SummaryHmm.fit(timed.iloc[train], settings.hmm_min_seconds)
        unseen = timed.iloc[test].drop(columns="label")
        for system, features, score, selected in _systems(unseen, baselines, posteriors, hmm, settings):
            output = {"system": system, "features": features, "score": score, "selected": selected}
            outputs.append(pd.DataFrame(output, index=unseen.index))
    order = {"system": SYSTEMS, "features": ["none", *feature_sets]}
    kinds = {column: pd.CategoricalDtype(values) for column, values in order.items()}
    return pd.concat(outputs).astype(kinds).sort_index(kind="stable")


def score_systems(meetings: pd.DataFrame, outputs: pd.DataFrame) -> pd.DataFrame:
    """A row for each system, feature set and meeting, measured against the meeting's reference extract."""
    rows = []
    for name, meeting in meetings.loc[outputs.index.unique()].groupby("conversation", sort=False):
        texts, labels, seconds = meeting["text"].to_numpy(), meeting["label"].to_numpy(), durations(meeting)
        reference = " ".join(texts[labels == 1])
        for (system, features), output in outputs.loc[meeting.index].groupby(["system", "features"]):
            selected = output["selected"].to_numpy()
            overlap = rouge(" ".join(texts[selected]), reference)
            rows.append(
                {
                    "system": system,
                    "features": features,
                    "meeting": name,
                    "strict_recall": strict_recall(labels, selected),
                    **{key: overlap[key] for key in ("rouge1_recall", "rouge1_f", "rouge1_precision")},
                    "coverage": coverage(seconds, selected),
                    "rouge2": overlap["rouge2_f"],
                    "auroc": auroc(labels, output["score"]),
                }
            )
    return pd.DataFrame(rows)


def paper_feature_sets(meetings: pd.DataFrame) -> list[str]:
    """The paper's three feature sets; without prosody, only the one that needs none."""
    available = nonlexical_features(meetings).keys()
    return [name for name in FEATURE_SETS if set(name.split("+")) <= available]


def _systems(
    unseen: pd.DataFrame,
    baselines: pd.DataFrame,
    posteriors: pd.DataFrame,
    hmm: SummaryHmm,
    settings: MeetingSettings,
) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    share = settings.meeting_coverage
    bounds = {
        "svm+hmm": (settings.hmm_min_coverage, settings.hmm_max_coverage),
        "svm+hmm-equal": (share, min(2 * share, 1)),
    }
    for system, column in baselines.loc[unseen.index].items():
        yield system, "none", column.to_numpy(), take_best(unseen, column.to_numpy(), share)
    for features, column in posteriors.loc[unseen.index].items():
        chances = column.to_numpy()
        yield "svm", features, chances, take_best(unseen, chances, share)
        in_context = hmm.scores(unseen, chances)
        for system, (low, high) in bounds.items():
            yield system, features, in_context, hmm.select(unseen, chances, low, high, settings.hmm_steps)
        yield "svm+hmm-unconstrained", features, in_context, hmm.most_likely(unseen, chances)
