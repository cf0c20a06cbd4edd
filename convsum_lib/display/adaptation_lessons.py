"""The figures and widgets that look inside the adaptation methods. Each widget redraws a static figure."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from convsum_lib.display.adaptation import FEATURE_COLOURS, baseline_lines, select
from convsum_lib.display.style import BLUE, GREEN, GREY, RED
from convsum_lib.display.widgets import live
from convsum_lib.evaluation.comparison import summary
from convsum_lib.text import tokenize

WIDE = (9, 3.8)
_MOST_DOTS = 4000


def draw_coefficients(axes: Axes, coefficients: pd.DataFrame) -> None:
    """Each feature's ``source`` and ``target`` weight, as the mean and spread over the folds."""
    order = coefficients.groupby("feature")["target"].mean().sort_values(ascending=False).index
    long = coefficients.melt("feature", var_name="trained on", value_name="weight")
    options: dict[str, Any] = {"palette": [GREY, BLUE], "errorbar": "sd", "err_kws": {"linewidth": 1}}
    sns.barplot(long, x="feature", y="weight", hue="trained on", order=order, ax=axes, **options)
    axes.tick_params(axis="x", labelrotation=90)
    axes.set(ylabel="weight, with its standard deviation")


def draw_weights(figure: Figure, curves: pd.DataFrame, baselines: pd.DataFrame, weight: float) -> str:
    """ENSEMBLE's auROC against the source's weight, marked at ``weight``."""
    axes = figure.subplots()
    means = _curves(axes, curves, "weight", baselines)
    axes.axvline(weight, color="black", linewidth=1)
    axes.set(xlabel="weight of the source classifier (0: target alone, 1: source alone)")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    nearest = means[np.isclose(means["weight"], round(weight * 20) / 20)]
    return f"At weight {weight:.2f}: " + ", ".join(
        f"{row.features} {row.mean:.3f}" for row in nearest.itertuples()
    )


def weight_widget(curves: pd.DataFrame, baselines: pd.DataFrame, weight: float) -> widgets.VBox:
    """A slider for the ensemble's weight."""
    slider = widgets.FloatSlider(
        round(weight * 20) / 20, min=0, max=1, step=0.05, description="source weight"
    )
    return live(lambda figure, weight: draw_weights(figure, curves, baselines, weight), weight=slider)


def draw_round(
    figure: Figure,
    curves: pd.DataFrame,
    taken: pd.DataFrame,
    baselines: pd.DataFrame,
    number: int,
    features: str,
) -> str:
    """Self-training's auROC by round, and the lengths of the sentences that it has taken up to one."""
    left, right = figure.subplots(1, 2)
    means = (
        _curves(left, curves, "round", baselines).query("features == @features").set_index("round")["mean"]
    )
    left.axvline(number, color="black", linewidth=1)
    left.set(xlabel="round")

    taken = taken[taken["features"] == features]
    so_far = taken[taken["round"] <= number]
    for label, name, colour, marker in ((0, "negative", GREY, "o"), (1, "positive", GREEN, "^")):
        part = so_far[so_far["label"] == label]
        right.scatter(
            part["round"], part["words"], 12, colour, marker=marker, alpha=0.7, label=f"taken as {name}"
        )
    right.set_yscale("symlog", linthresh=10)
    right.set_yticks([0, 5, 10, 30, 100], ["0", "5", "10", "30", "100"])
    right.set(xlim=left.get_xlim(), ylim=(-1, 1.5 * taken["words"].to_numpy().max(initial=30)))
    right.set(xlabel=f"round ({features} features, first fold)", ylabel="words in the sentence")
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return (
        f"After round {number}, with {features} features: auROC {means.get(number, means.iloc[-1]):.3f}, "
        f"from {means.iloc[0]:.3f}. Of {len(so_far)} sentences taken, {so_far['label'].sum()} are positive."
    )


def round_widget(curves: pd.DataFrame, taken: pd.DataFrame, baselines: pd.DataFrame) -> widgets.VBox:
    """Step through self-training."""
    last = max(int(curves["round"].max()), 1)
    return live(
        lambda figure, number, features: draw_round(figure, curves, taken, baselines, number, features),
        WIDE,
        number=widgets.IntSlider(1, min=0, max=last, description="round"),
        features=widgets.Dropdown(options=list(curves["features"].unique()), description="features"),
    )


def draw_against_length(figure: Figure, target: pd.DataFrame, scores: dict[str, np.ndarray]) -> None:
    """A panel per method, with the percentile of each sentence's score against its words."""
    words, labels = tokenize(target["text"]).lengths, target["label"].to_numpy()
    shown = np.random.default_rng(0).permutation(len(target))[:_MOST_DOTS]
    panels = figure.subplots(1, len(scores), sharex=True, sharey=True)
    for axes, (method, values) in zip(panels, scores.items(), strict=True):
        percentile = 100 * pd.Series(values).rank(pct=True).to_numpy()
        for label, name, colour, marker in ((0, "other", GREY, "o"), (1, "summary", GREEN, "^")):
            at = shown[labels[shown] == label]
            axes.scatter(
                words[at], percentile[at], 9, colour, marker=marker, alpha=0.5, lw=0, label=f"{name} sentence"
            )
        axes.set(
            title=method.upper(), xlabel="words in the sentence", xlim=(-1, np.percentile(words, 99) + 1)
        )
    panels[0].set(ylabel="percentile of the score")
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside upper right",
        ncols=2,
        frameon=False,
        markerscale=2,
    )


def draw_sizes(figure: Figure, grid: pd.DataFrame, baselines: pd.DataFrame, m: int, k: int) -> str:
    """SCLSMALL's auROC by pivots and dimensions, and the row of ``m`` pivots with its intervals."""
    left, right = figure.subplots(1, 2, width_ratios=(1.25, 1))
    means = grid.pivot_table("auroc", "m", "k")
    m = min(m, means.index.max())
    row = summary(grid[grid["m"] == m], ["k"])
    k = int(row["k"][row["k"] <= k].max())  # there are never more dimensions than pivots
    sns.heatmap(
        means,
        annot=True,
        fmt=".3f",
        cmap="Blues",
        vmin=0.5,
        vmax=1,
        cbar=False,
        ax=left,
        annot_kws={"color": "black"},
    )
    corner = means.columns.get_loc(k), means.index.get_loc(m)
    left.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=RED, linewidth=3, clip_on=False))
    left.set(xlabel="dimensions k", ylabel="pivots m", title="mean auROC")
    left.tick_params(axis="y", labelrotation=0)
    left.grid(visible=False)

    places = np.arange(len(row))
    right.vlines(places, row["low"], row["high"], color=FEATURE_COLOURS["lexical"])
    right.plot(places, row["mean"], "o-", color=FEATURE_COLOURS["lexical"])
    length = select(baselines, repeat=0, method="length")["auroc"].mean()
    right.axhline(length, color="0.35", linestyle="--", label="length")
    right.set_xticks(places, row["k"].astype(str))
    right.set(xlabel="dimensions k", ylabel="auROC, with 95% interval", title=f"{m} pivots")
    figure.legend(loc="outside upper right", frameon=False)
    return f"{m} pivots and {k} dimensions: auROC {means.loc[m, k]:.3f}; length alone {length:.3f}."


def size_widget(grid: pd.DataFrame, baselines: pd.DataFrame, m: int, k: int) -> widgets.VBox:
    """Sliders for SCL's pivots and dimensions."""
    ms, ks = (sorted(grid[name].unique().tolist()) for name in "mk")
    return live(
        lambda figure, m, k: draw_sizes(figure, grid, baselines, m, k),
        WIDE,
        m=widgets.SelectionSlider(options=ms, value=min(m, ms[-1]), description="pivots"),
        k=widgets.SelectionSlider(
            options=ks, value=max(one for one in ks if one <= k), description="dimensions"
        ),
    )


def _curves(axes: Axes, curves: pd.DataFrame, x: str, baselines: pd.DataFrame) -> pd.DataFrame:
    """Draw each feature set's auROC against ``x`` with its interval, and return the means."""
    means = summary(curves, ["features", x])
    for features, part in means.groupby("features"):
        axes.plot(part[x], part["mean"], color=FEATURE_COLOURS[features], label=features)
        axes.fill_between(
            part[x], part["low"], part["high"], color=FEATURE_COLOURS[features], alpha=0.15, lw=0
        )
    baseline_lines(axes, baselines)
    axes.set(ylabel="auROC, with 95% interval")
    return means
