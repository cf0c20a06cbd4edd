"""The measurements behind Waxmonsky and Levow's remarks on their data and their summaries."""

from dataclasses import replace

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.summaries import coverage
from convsum_lib.evaluation.waxmonsky import TABLE_2
from convsum_lib.experiments.meetings import paper_feature_sets, run_systems, score_systems
from convsum_lib.features.acoustic import durations, segment_ids, share_before
from convsum_lib.meetings.hmm import long_enough, transition_counts
from convsum_lib.parameters.meetings import MeetingSettings

OPENING = 0.1
"""A segment's opening is this share of its seconds."""


def reference_statistics(meetings: pd.DataFrame) -> pd.DataFrame:
    """A row for each meeting: its size, and how much of it the reference summary takes."""
    rows = []
    for name, meeting in meetings.groupby("conversation", sort=False):
        picked, counts = meeting["label"] == 1, pd.DataFrame(transition_counts(meeting))
        in_segment = picked.groupby(segment_ids(meeting)).any()
        after_other, after_summary = counts[1] / counts.sum(axis="columns")
        rows.append(
            {
                "meeting": name,
                "utterances": len(meeting),
                "segments": len(in_segment),
                "empty_segments": (~in_segment).sum(),
                "label_share": picked.mean(),
                "coverage": coverage(durations(meeting), picked),
                "after_other": after_other,
                "after_summary": after_summary,
            }
        )
    return pd.DataFrame(rows)


def transitions(meetings: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 2 beside ours: a row for each ``previous`` and ``next`` label."""
    counts = transition_counts(meetings)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return (
        TABLE_2.stack()
        .to_frame("paper")
        .assign(probability=shares.ravel(), count=counts.ravel())
        .reset_index()
    )


def segment_openings(
    meetings: pd.DataFrame, outputs: pd.DataFrame, min_seconds: float = 0.25
) -> pd.DataFrame:
    """Where each system's picks lie, and the reference's, meeting by meeting.

    ``in_opening`` is the share of the picks that start in their segment's opening. The rest are shares of
    the segments: ``empty`` have no pick, ``takes_first`` have their first utterance picked, and
    ``only_opening`` have one unbroken run from it. Utterances too short for the HMM's chain are ignored.
    """
    seconds, segments = durations(meetings), segment_ids(meetings)
    places = pd.DataFrame(
        {
            "meeting": meetings["conversation"],
            "segment": segments,
            "early": share_before(seconds, segments) < OPENING,
        }
    )[long_enough(seconds, min_seconds)]
    reference = pd.DataFrame({"system": "reference", "features": "none", "selected": meetings["label"] == 1})
    keys = ["system", "features", "meeting"]
    systems = outputs[reference.columns].sort_values(keys[:2], kind="stable")
    picks = pd.concat([reference, systems]).join(places, how="inner")
    picks["leading"] = picks.groupby([*keys, "segment"])["selected"].cummin()
    picks["early"] &= picks["selected"]
    counts = picks.groupby([*keys, "segment"], sort=False)[["selected", "leading", "early"]].sum()
    kinds = {
        "empty": counts["selected"] == 0,
        "takes_first": counts["leading"] > 0,
        "only_opening": (counts["leading"] > 0) & (counts["leading"] == counts["selected"]),
    }
    by_meeting, totals = pd.DataFrame(kinds).groupby(keys, sort=False), counts.groupby(keys, sort=False).sum()
    shares = by_meeting.mean().assign(
        in_opening=totals["early"] / totals["selected"], segments=by_meeting.size()
    )
    return shares.reset_index()


@cached
def svm_agreement(
    meetings: pd.DataFrame, settings: MeetingSettings, seed: int = 0, scheduler: str = ""
) -> pd.DataFrame:
    """LibSVM, its approximation, and LibSVM without class weights: a row for each and each unseen meeting.

    LibSVM is slow, so there is one split, which trains on ``agreement_meetings`` meetings and at most half.
    ``spearman`` is the rank correlation with LibSVM's posteriors, ``shared`` the share of LibSVM's picks that
    are picked too, and ``above_half`` the share of utterances that a classifier would call summary.
    """
    groups = [test for _, test in folds(meetings, len(meetings), seed)]
    size = min(settings.agreement_meetings, len(groups) // 2)
    splits = [(np.sort(np.concatenate(groups[:size])), np.sort(np.concatenate(groups[size:])))]
    kinds = {
        "exact": ("exact", True),
        "approximate": ("approximate", True),
        "exact-unweighted": ("exact", False),
    }
    outputs = {}
    for kind, (svm, balanced) in kinds.items():
        chosen = replace(settings, svm=svm, svm_balanced=balanced)
        output = run_systems(
            meetings, chosen, seed, scheduler, paper_feature_sets(meetings)[-1:], splits=splits
        )
        outputs[kind] = output[output["system"] == "svm"]
    tables = [
        score_systems(meetings, output)
        .assign(system=kind)
        .merge(_likeness(meetings, output, outputs["exact"]))
        for kind, output in outputs.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _likeness(meetings: pd.DataFrame, output: pd.DataFrame, exact: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "meeting": name,
            "spearman": ours["score"].corr(exact["score"], method="spearman"),
            "shared": coverage(exact["selected"][ours.index], ours["selected"]),
            "above_half": (ours["score"] > 0.5).mean(),
        }
        for name, ours in output.groupby(meetings["conversation"])
    ]
    return pd.DataFrame(rows)
