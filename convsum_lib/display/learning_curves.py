"""Learning curves, and the methods ranked at one point of them."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from convsum_lib.display.style import BLUE, BROWN, GREEN, GREY, ORANGE, PAPER_MARK, PURPLE, RED
from convsum_lib.display.widgets import live
from convsum_lib.experiments.learning_curves import best_by_size, full_names, in_order

_LINES = list(zip((GREY, BLUE, ORANGE, GREEN, PURPLE, RED, BROWN), "os^vPX*", strict=True))
_RULE: dict[str, Any] = {"color": "black", "linestyle": ":", "linewidth": 1.3}
_RULE_NAME = "length, with quotes and repeats at 0"


def in_words(gain: pd.Series) -> str:
    """A paired difference with its interval, and what that allows one to say.

    >>> in_words(pd.Series({"difference": 0.02, "low": -0.01, "high": 0.05}))
    'no clear change (+0.020, 95% interval -0.010 to +0.050)'
    """
    verdict = "**a gain**" if gain["low"] > 0 else "**a loss**" if gain["high"] < 0 else "no clear change"
    return f"{verdict} ({gain['difference']:+.3f}, 95% interval {gain['low']:+.3f} to {gain['high']:+.3f})"


def curve_table(points: pd.DataFrame, metric: str = "auroc") -> pd.DataFrame:
    """A row per method and a column per size, as text."""
    table = points.assign(method=full_names(points)).pivot(index="method", columns="labelled", values=metric)
    table = table.loc[full_names(points).unique(), in_order(points["labelled"])]
    return table.map("{:.3f}".format, na_action="ignore").fillna("")


def plot_curves(
    panels: Mapping[str, pd.DataFrame], rules: Mapping[str, float], paper: float | None = None
) -> Figure:
    """A panel of curves for each summary, and a dotted line at the auROC that ``rules`` gives for it."""
    figure, grid = plt.subplots(1, len(panels), figsize=(10.5, 4.8), sharey=True, squeeze=False)
    legends = []
    for axes, (title, points) in zip(grid[0], panels.items(), strict=True):
        sizes = in_order(points["labelled"])
        names = points["method"] if points["features"].nunique() == 1 else full_names(points)
        lines = list(points.groupby(names, sort=False))
        for shift, (name, rows), (color, marker) in zip(
            np.linspace(-0.15, 0.15, len(lines)), lines, _LINES[: len(lines)], strict=True
        ):
            place = rows["labelled"].map(sizes.index) + shift
            axes.vlines(place, rows["low"], rows["high"], color=color, linewidth=1, alpha=0.6)
            axes.plot(place, rows["auroc"], color=color, marker=marker, markersize=5, label=name)
        axes.axhline(rules[title], label=_RULE_NAME, **_RULE)
        if paper is not None:
            axes.plot(len(sizes) - 0.7, paper, label="the paper's best", **PAPER_MARK)
        axes.set_xticks(range(len(sizes)), sizes)
        axes.set(title=title, xlabel="labelled target conversations")
        legends.append(axes.get_legend_handles_labels())
    if all(names == legends[0][1] for _, names in legends):
        figure.legend(*legends[0], loc="outside lower center", ncols=4, frameon=False)
    else:
        for axes in grid[0]:
            axes.legend(loc="lower right", fontsize=8.5)
    grid[0, 0].set(ylabel="auROC (95% interval)")
    return figure


def draw_ranking(axes: Axes, points: pd.DataFrame, rule: float, paper: float | None = None) -> None:
    """The methods of a summary at one size, best first, on all sentences and on the unquoted ones."""
    points, place = points.sort_values("auroc"), np.arange(len(points))
    kinds = [("", "all sentences", BLUE, "o", 0.14), ("_unquoted", "unquoted sentences", ORANGE, "s", -0.14)]
    for suffix, label, color, marker, shift in kinds:
        axes.hlines(place + shift, points[f"low{suffix}"], points[f"high{suffix}"], color=color)
        axes.plot(points[f"auroc{suffix}"], place + shift, marker, color=color, markersize=5, label=label)
    axes.axvline(rule, label=_RULE_NAME, **_RULE)
    if paper is not None:
        axes.plot(paper, place[-1] + 0.6, label="the paper's best", **PAPER_MARK)
    axes.set_yticks(place, full_names(points))
    axes.set(xlabel="auROC (95% interval)")
    axes.figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=8.5)


def plot_ranking(points: pd.DataFrame, rule: float, title: str, paper: float | None = None) -> Figure:
    """``draw_ranking`` as a figure of its own."""
    figure, axes = plt.subplots(figsize=(8.5, 1.7 + 0.36 * len(points)))
    draw_ranking(axes, points, rule, paper)
    axes.set(title=title)
    return figure


def labelled_threads(points: pd.DataFrame, rule: float) -> widgets.VBox:
    """A slider over the number of labelled conversations, which ranks the methods at that size."""
    best = best_by_size(points)

    def draw(figure: Figure, labelled: str) -> str:
        axes, top = figure.subplots(), best.loc[labelled]
        draw_ranking(axes, points[points["labelled"] == labelled], rule)
        axes.set_xlim(min(0.5, points["auroc"].min()), 1)
        return (
            f"With {labelled} labelled, the best is {top['name']}: auROC {top['auroc']:.3f} "
            f"({top['low']:.3f} to {top['high']:.3f})."
        )

    slider = widgets.SelectionSlider(
        options=list(best.index), value=best.index[1], description="Labelled threads"
    )
    return live(draw, size=(8.5, 6), labelled=slider)
