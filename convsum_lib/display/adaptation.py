"""Table 1 and Figure 1 of Sandu et al. (2010), from the rows of ``adaptation.csv``."""

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from convsum_lib.display.style import BLUE, GREY, ORANGE, PAPER_MARK
from convsum_lib.evaluation.comparison import paired_tests, summary
from convsum_lib.evaluation.sandu2010 import ALPHA, METHODS, TABLE_1

FEATURE_COLOURS = {"conversational": BLUE, "lexical": ORANGE}
METRIC_NAMES = {"auroc": "auROC", "auroc_unquoted": "unquoted auROC"}
BASELINE_NAMES = {
    "chance": "chance",
    "length": "length",
    "length_unquoted": "length with quotes at 0",
    "length_new": "length with quotes and repeats at 0",
}

_CHANCE = 0.5
_PAPER = TABLE_1.set_index(["features", "method"])


def select(table: pd.DataFrame, **where: object) -> pd.DataFrame:
    """The rows that match, such as ``features="lexical", method="scl"``."""
    return table[np.logical_and.reduce([table[column] == value for column, value in where.items()])]


def significant_gains(table: pd.DataFrame, against: str) -> str:
    """In words, the methods that beat ``against`` by the corrected test; empty if none does."""
    tests = paired_tests(table, against)
    gains = tests[(tests["difference"] > 0) & (tests["p_corrected"] < ALPHA)]
    return ", ".join(f"{row.features} {_name(row.method)}" for row in gains.itertuples())


def difference(first: pd.DataFrame, second: pd.DataFrame, name: str, metric: str = "auroc") -> str:
    """How one method's folds compare with those of another, called ``name``, as words that follow "is"."""
    pair = pd.concat([first.assign(method="first"), second.assign(method="second")]).assign(features="")
    test = paired_tests(pair, "second", metric).iloc[0]
    if not abs(test["difference"]) >= 0.0005:
        return f"level with {name}"
    sure = "significant" if test["p_corrected"] < ALPHA else "not significant"
    return f"{abs(test['difference']):.3f} {'above' if test['difference'] > 0 else 'below'} {name} ({sure})"


def results_table(
    table: pd.DataFrame, baselines: pd.DataFrame | None = None, paper: bool = True
) -> pd.DataFrame:
    """A row per method and, for each feature set, the mean and standard deviation over folds, as text."""
    halves = {}
    for features, part in table.groupby("features"):
        part = pd.concat([part, baselines]).groupby("method", sort=False)
        half = pd.DataFrame(
            {"auROC": part["auroc"].agg(_spread), "unquoted": part["auroc_unquoted"].agg(_spread)}
        )
        half["seconds"] = (
            part["seconds"].mean().map("{:.2f}".format).drop(list(BASELINE_NAMES), errors="ignore")
        )
        if paper:
            half.insert(1, "paper", _PAPER.loc[features, "auroc"].map("{:.3f}".format))
            half["paper's seconds"] = _PAPER.loc[features, "seconds"].map("{:g}".format)
        halves[features] = half
    order = [*_ordered(table), *([] if baselines is None else baselines["method"].unique())]
    return pd.concat(halves, axis=1).loc[order].fillna("").rename(index=_name).rename_axis(None)


def significance_table(table: pd.DataFrame, against: str, metric: str = "auroc") -> pd.DataFrame:
    """Each method's difference from ``against``, with the paper's t-test and the corrected one, as text."""
    tests = paired_tests(table, against, metric)
    passed = (tests["p"] < ALPHA).astype(int) + (tests["p_corrected"] < ALPHA)
    text = tests[["features"]].assign(method=tests["method"].map(_name))
    text[f"minus {_name(against)}"] = tests["difference"].map("{:+.3f}".format)
    text["95% interval"] = [f"{row.low:+.3f} to {row.high:+.3f}" for row in tests.itertuples()]
    text["p, paired"], text["p, corrected"] = tests["p"].map(_p), tests["p_corrected"].map(_p)
    text[f"significant at {ALPHA}"] = passed.map({0: "no", 1: "by the paired test only", 2: "by both tests"})
    return text.set_index(["features", "method"])


def auroc_bars(
    table: pd.DataFrame, baselines: pd.DataFrame | None = None, metric: str = "auroc", paper: bool = True
) -> Figure:
    """Figure 1: bars from chance with their 95% intervals, the paper's figures, and length as lines."""
    methods = _ordered(table)
    figure, axes = plt.subplots(figsize=(max(8, 1.05 * len(methods)), 4.2))
    for offset, (features, colour) in zip((-0.2, 0.2), FEATURE_COLOURS.items(), strict=True):
        means = summary(table[table["features"] == features], ["method"], metric)
        places = np.array([methods.index(method) for method in means["method"]]) + offset
        axes.bar(places, means["mean"] - _CHANCE, 0.38, _CHANCE, color=colour, label=features)
        axes.vlines(places, means["low"], means["high"], color="0.25", linewidth=1.2)
        if paper and metric == "auroc":
            printed = _PAPER.loc[features, "auroc"].reindex(means["method"])
            axes.plot(places, printed, **PAPER_MARK, label="paper" if offset > 0 else None)
    if baselines is not None:
        baseline_lines(axes, baselines, metric)
    axes.set_xticks(range(len(methods)), [_name(method) for method in methods])
    axes.set(xlabel="method", ylabel=f"{METRIC_NAMES[metric]}, with 95% interval")
    axes.set_ylim(min(_CHANCE, axes.get_ylim()[0]), min(1.0, axes.get_ylim()[1]))
    axes.grid(axis="x", visible=False)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    return figure


def variant_intervals(
    table: pd.DataFrame, baselines: pd.DataFrame, names: dict[str, str], printed: float | None = None
) -> Figure:
    """The variants of one method, labelled by ``names``, on all sentences and on the unquoted ones."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 1.5 + 0.4 * len(names)), sharex=True, sharey=True)
    colour = FEATURE_COLOURS[table["features"].iloc[0]]
    for axes, metric in zip(panels, METRIC_NAMES, strict=True):
        means = summary(table, ["variant"], metric).set_index("variant").loc[list(names)]
        axes.hlines(list(names.values()), means["low"], means["high"], color=colour)
        axes.plot(means["mean"], list(names.values()), "o", color=colour)
        axes.axvline(
            select(baselines, method="length")[metric].mean(), color=GREY, linestyle="--", label="length"
        )
        axes.set(xlabel=f"{METRIC_NAMES[metric]}, with 95% interval", ylim=(len(names) - 0.5, -0.5))
    if printed is not None:
        panels[0].plot([printed] * len(names), list(names.values()), **PAPER_MARK, label="paper")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    return figure


def baseline_lines(axes: Axes, baselines: pd.DataFrame, metric: str = "auroc") -> None:
    """Draw length, and length with quotes and repeats at 0, across a plot of auROCs."""
    for method, style in (("length", "--"), ("length_new", ":")):
        level = select(baselines, method=method)[metric].mean()
        axes.axhline(level, color="0.35", linestyle=style, linewidth=1.2, label=BASELINE_NAMES[method])


def _ordered(table: pd.DataFrame) -> list[str]:
    present = list(table["method"].unique())
    return [method for method in METHODS if method in present] + [m for m in present if m not in METHODS]


def _name(method: str) -> str:
    return BASELINE_NAMES.get(method, method.upper())


def _spread(scores: pd.Series) -> str:
    return f"{scores.mean():.3f} ± {scores.std():.3f}"


def _p(p: float) -> str:
    return "< 0.0001" if p < 1e-4 else f"{p:.4f}"
