"""Table 1 and Figure 1 of Sandu et al. (2010), from rows in the columns of ``adaptation.csv``."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from convsum_lib.display.style import PAPER_MARK
from convsum_lib.evaluation.comparison import interval
from convsum_lib.evaluation.sandu2010 import TABLE_1

RULE_NAMES = {
    "chance": "chance",
    "length": "length",
    "length_unquoted": "length, quotes at 0",
    "length_new": "length, quotes and repeats at 0",
}

_PANELS = {"auroc": "All sentences", "auroc_unquoted": "Unquoted sentences"}
_PAPER = TABLE_1.set_index(["features", "method"])
_DODGE = 0.36


def fold_interval(results: pd.DataFrame) -> Callable[[pd.Series], tuple[float, float]]:
    """For seaborn's ``errorbar``: the 95% interval of a mean over these folds, as ``average`` gives it."""
    overlap = 1 / max(results["fold"].nunique() - 1, 1)
    return lambda scores: interval(scores, overlap)[1:3]


def results_table(results: pd.DataFrame, baselines: pd.DataFrame, paper: bool = True) -> pd.DataFrame:
    """As text, each cell's mean and standard deviation over folds, and its seconds; then the rules'."""
    cells = pd.concat([results, baselines]).groupby(["features", "method"], sort=False)
    spread = cells[list(_PANELS)].agg(lambda scores: f"{scores.mean():.3f} ± {scores.std():.3f}")
    table = spread.set_axis(["auROC", "unquoted"], axis=1)
    table["seconds"] = cells["seconds"].mean().map("{:.2f}".format)
    if paper:
        table.insert(1, "paper", _PAPER["auroc"].map("{:.3f}".format))
        table["paper's seconds"] = _PAPER["seconds"].map("{:g}".format)
    grouped = table.iloc[np.argsort(pd.factorize(table.index.get_level_values(0))[0], kind="stable")]
    return grouped.fillna("").rename(index=lambda name: RULE_NAMES.get(name, name.upper()), level="method")


def plot_aurocs(results: pd.DataFrame, baselines: pd.DataFrame, paper: bool = True) -> Figure:
    """Each cell's mean with its 95% interval, beside the paper's figure and two of the rules.

    There is a row for each method, or for each feature set if there is only one method.
    """
    results = results.assign(name=results["method"].str.upper())
    rows, hue = ("name", "features") if results["method"].nunique() > 1 else ("features", "name")
    names, hues = list(results[rows].unique()), list(results[hue].unique())
    dodge = _DODGE * (len(hues) > 1)
    figure, panels = plt.subplots(1, 2, figsize=(9, 1.7 + 0.42 * len(names)), sharex=True, sharey=True)
    for axes, (metric, title) in zip(panels, _PANELS.items(), strict=True):
        options = {"errorbar": fold_interval(results), "dodge": dodge, "err_kws": {"linewidth": 1.5}}
        sns.pointplot(results, x=metric, y=rows, hue=hue, linestyle="none", markersize=5, ax=axes, **options)
        rule_lines(axes.axvline, baselines, metric)
        axes.set(title=title, xlabel="auROC, with 95% interval", ylabel="")
        axes.get_legend().remove()
    printed = (
        results.drop_duplicates(["features", "method"])
        .drop(columns="auroc")
        .merge(_PAPER["auroc"].reset_index())
    )
    if paper and len(printed):
        offsets = dict(zip(hues, np.linspace(-dodge / 2, dodge / 2, len(hues)), strict=True))
        places = printed[rows].map(names.index) + printed[hue].map(offsets)
        panels[0].plot(printed["auroc"], places, **PAPER_MARK, markersize=5, label="paper")
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    legend_above(panels[0])
    return figure


def rule_lines(line: Callable[..., object], baselines: pd.DataFrame, metric: str = "auroc") -> None:
    """Draw length, and length with quotes and repeats at 0, by an Axes' ``axhline`` or ``axvline``."""
    levels = baselines.groupby("method")[metric].mean()
    for rule, style in (("length", "--"), ("length_new", ":")):
        line(levels[rule], color="0.35", linestyle=style, linewidth=1.2, label=RULE_NAMES[rule])


def legend_above(axes: Axes, columns: int = 5) -> None:
    """Put the legend of these axes above the whole figure, where it hides no data."""
    if legend := axes.get_legend():
        legend.remove()
    handles, labels = axes.get_legend_handles_labels()
    axes.figure.legend(handles, labels, loc="outside upper center", ncols=columns, frameon=False)
