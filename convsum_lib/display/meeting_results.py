"""The tables, figures and verdicts of the SVM and HMM study, beside Waxmonsky and Levow's."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from convsum_lib.display.style import BLUE, GREEN, GREY, ORANGE, PAPER_MARK, PURPLE, SKY
from convsum_lib.evaluation.significance import interval
from convsum_lib.evaluation.waxmonsky import TABLE_3
from convsum_lib.features.acoustic import durations, segment_ids, share_before

COLOURS = {
    "reference": GREEN,
    "svm": BLUE,
    "svm+hmm": ORANGE,
    "svm+hmm-equal": PURPLE,
    "svm+hmm-unconstrained": SKY,
}
"""The colour of each system; the baselines are grey."""

_NAMES = {
    "strict_recall": "strict recall",
    "rouge1_recall": "ROUGE-1 recall",
    "rouge1_f": "ROUGE-1 F",
    "rouge1_precision": "ROUGE-1 precision",
    "rouge2": "ROUGE-2 F",
    "auroc": "auROC",
    "spearman": "rank correlation with LibSVM",
    "shared": "LibSVM's picks shared",
    "above_half": "posteriors above one half",
    "in_opening": "picks in the first tenth",
    "only_opening": "segments with only an opening run",
    "empty": "segments with no pick",
}
_KEYS = ["system", "features"]


def percent_table(results: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """Each system's mean over meetings in percent, its 95% margin, and the paper's figure in brackets."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for system, scores in results.groupby(_KEYS, sort=False):
        row = rows[system] = {}
        for measure in measures:
            mean, _, high = interval(100 * scores[measure])
            margin = "" if np.isnan(high) else f"\u00a0±\u00a0{high - mean:.1f}"
            paper = _paper(system, measure)
            row[_NAMES.get(measure, measure)] = f"{mean:.1f}{margin}" + (f" [{paper:.1f}]" if paper else "")
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(_KEYS)


def plot_systems(results: pd.DataFrame, measures: Sequence[str]) -> Figure:
    """A panel for each measure: means over meetings with 95% intervals, and the paper's figures."""
    systems = dict(list(results.groupby(_KEYS, sort=False)))
    size = (10, 1.2 + 0.27 * len(systems))
    figure, panels = plt.subplots(1, len(measures), figsize=size, sharey=True, squeeze=False)
    for axes, measure in zip(panels[0], measures, strict=True):
        for place, (system, scores) in enumerate(systems.items()):
            mean, _, high = interval(100 * scores[measure])
            axes.errorbar(mean, place, xerr=high - mean, fmt="o", color=COLOURS.get(system[0], GREY))
            if paper := _paper(system, measure):
                mark = axes.plot(paper, place, **PAPER_MARK)
                if not figure.legends:
                    figure.legend(mark, ["the paper"], loc="outside upper right", frameon=False)
        axes.set_xlabel(textwrap.fill(f"{_NAMES.get(measure, measure)} (%)", 20))
        axes.set_xlim(np.clip(axes.get_xlim(), -4, 104))
    names = [system if features == "none" else f"{system}, {features}" for system, features in systems]
    panels[0, 0].set_yticks(range(len(systems)), names)
    panels[0, 0].invert_yaxis()
    return figure


def plot_reference_picks(meetings: pd.DataFrame) -> Figure:
    """How often the reference takes an utterance, by its place in the segment and by its duration."""
    seconds, known = durations(meetings), meetings["label"].where(meetings["label"] >= 0)
    tenths = np.floor(10 * share_before(seconds, segment_ids(meetings))) * 10 + 5
    octaves = 2 ** np.round(np.log2(seconds)).clip(-2, 4)
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.2), sharey=True)
    for axes, bins in zip(panels, [tenths, octaves], strict=True):
        shares = 100 * known.groupby([meetings["conversation"], bins]).mean().unstack()
        mean, _, high = np.transpose([interval(shares[column]) for column in shares])
        axes.errorbar(shares.columns, mean, yerr=high - mean, fmt="o-", color=GREEN, label="95% interval")
        axes.axhline(100 * known.mean(), color=GREY, linestyle="--", label="all utterances")
    panels[0].set(xlabel="position in the segment (%)", ylabel="in the reference summary (%)", xlim=(0, 100))
    panels[0].set_ylim(0, min(panels[0].get_ylim()[1], 100))
    panels[0].legend(frameon=False)
    panels[1].set_xscale("log", base=2)
    panels[1].set(xlabel="duration (seconds)")
    panels[1].xaxis.set_major_formatter("{x:g}")
    return figure


def versus(results: pd.DataFrame, measure: str, first: tuple[str, str], second: tuple[str, str]) -> str:
    """Words such as "higher (14.0 against 10.8)". A gap counts if its paired 95% interval leaves out zero."""
    scores = 100 * results.pivot(index="meeting", columns=_KEYS, values=measure)
    _, low, high = interval(scores[first] - scores[second])
    verdict = "higher" if low > 0 else "lower" if high < 0 else "not clearly different"
    return f"**{verdict}** ({scores[first].mean():.1f} against {scores[second].mean():.1f})"


def _paper(system: tuple[str, str], measure: str) -> float | None:
    return 100 * TABLE_3.loc[system, measure] if system in TABLE_3.index and measure in TABLE_3 else None
