"""Figures, tables and the widget of the comparison of summarizers."""

from collections.abc import Mapping, Sequence

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from convsum_lib.display.style import BLUE, GREEN, GREY, ORANGE, PAPER_MARK
from convsum_lib.display.transcript import transcript_html
from convsum_lib.evaluation.summaries import f1, weighted_recall
from convsum_lib.experiments.peers import PEERS
from convsum_lib.summarizer import explain, select, summarize

METRICS = {
    "auroc": "auROC",
    "auroc_unquoted": "auROC, unquoted",
    "auroc_test": "auROC, test set",
    "weighted_recall": "weighted recall",
    "f1": "F1",
    "rouge1_f": "ROUGE-1 F",
    "rouge2_f": "ROUGE-2 F",
    "weighted_recall_others": "weighted recall of the other two",
    "f1_others": "F1 against each of the other two",
}
_COLOURS = {"bc3": BLUE, "ami": ORANGE, "icsi": GREEN}


def results_table(results: pd.DataFrame, systems: Sequence[str], metrics: Sequence[str]) -> pd.DataFrame:
    """Some systems and metrics of ``summarizer.csv`` as text: each value with its interval."""
    rows = results[results["system"].isin(systems) & results["metric"].isin(metrics)]
    cells = [
        f"{value:.3f}" + ("" if np.isnan(low) else f" ({low:.2f}–{high:.2f})")
        for value, low, high in rows[["value", "low", "high"]].to_numpy()
    ]
    table = rows.assign(cell=cells).pivot(index=["corpus", "system"], columns="metric", values="cell")
    order = [(corpus, system) for corpus in _COLOURS for system in systems if (corpus, system) in table.index]
    columns = [metric for metric in metrics if metric in table]
    return table.loc[order, columns].fillna("").rename(columns=METRICS).rename_axis(columns=None)


def comparison(
    results: pd.DataFrame,
    systems: Sequence[str],
    metrics: Mapping[str, str],
    published: Mapping[tuple[str, str], float] | None = None,
) -> Figure:
    """A panel for each corpus with its metric: every system's value and interval, and published figures."""
    figure, panels = plt.subplots(1, len(metrics), figsize=(10, 1.2 + 0.26 * len(systems)), sharey=True)
    for axes, (corpus, metric) in zip(panels, metrics.items(), strict=True):
        rows = results[(results["corpus"] == corpus) & (results["metric"] == metric)].set_index("system")
        for place, system in enumerate(systems):
            if system in rows.index:
                value, low, high = rows.loc[system, ["value", "low", "high"]]
                colour = BLUE if "convsum" in system else ORANGE if system in PEERS else GREY
                axes.plot([low, high], [place, place], color=colour)
                axes.plot(value, place, "o", color=colour)
            if published and (corpus, system) in published:
                axes.plot(published[corpus, system], place, label="published", **PAPER_MARK)
        axes.set(title=corpus.upper(), xlabel=f"{METRICS[metric]}, with 95% interval")
    panels[0].set_yticks(range(len(systems)), systems)
    panels[0].invert_yaxis()
    if marks := panels[0].get_legend_handles_labels()[0]:
        panels[0].legend(handles=marks[:1], loc="upper left")
    return figure


def trade_off_figure(curves: pd.DataFrame) -> Figure:
    """F1 against weighted recall as the power of length grows, for each corpus."""
    figure, axes = plt.subplots()
    for (corpus, curve), marker in zip(curves.groupby("corpus", sort=False), "os^", strict=False):
        style = {"color": _COLOURS[corpus], "marker": marker, "label": corpus.upper()}
        axes.plot(curve["weighted_recall"], curve["f1"], **style)
        for row in curve.iloc[[0, len(curve) // 2, -1]].itertuples():
            place = (row.weighted_recall, row.f1)
            axes.annotate(
                f"p = {row.power:g}",
                place,
                xytext=(5, -11) if row.power == 0 else (5, 5),
                textcoords="offset points",
                size=8,
            )
    axes.set(xlabel="weighted recall", ylabel="F1", title="Ranking by score / words^p")
    axes.margins(0.1)
    axes.legend()
    return figure


def ablation_figure(losses: pd.DataFrame) -> Figure:
    """The auROC lost without each family of features; on BC3 with its interval over the folds."""
    order = losses.groupby("without")["loss"].mean().sort_values().index
    figure, panels = plt.subplots(1, 3, figsize=(10, 3.6), sharex=True, sharey=True)
    for axes, (corpus, colour) in zip(panels, _COLOURS.items(), strict=True):
        rows = losses[losses["corpus"] == corpus].set_index("without").reindex(order)
        axes.barh(order, rows["loss"].fillna(0), xerr=(rows["high"] - rows["loss"]).fillna(0), color=colour)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.locator_params(axis="x", nbins=4)
        axes.set(title=corpus.upper(), xlabel="auROC lost")
    panels[0].set_ylabel("family left out")
    return figure


def length_figure(bands: pd.DataFrame) -> Figure:
    """By length of sentence: the share of the summary sentences found, and the auROC among equals."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.4))
    labels = {"found": "share of summary sentences selected", "auroc": "auROC within the band"}
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        for (corpus, rows), marker in zip(bands.groupby("corpus", sort=False), "os^", strict=False):
            axes.plot(
                rows["length"], rows[column], marker=marker, color=_COLOURS[corpus], label=corpus.upper()
            )
        axes.set(xlabel="words in the sentence", ylabel=label, ylim=(0 if column == "found" else 0.45, 1.03))
    panels[1].axhline(0.5, color=GREY, linestyle="--", label="chance")
    panels[1].legend(ncols=2)
    return figure


def budget_widget(table: pd.DataFrame) -> widgets.VBox:
    """A labelled conversation with the shipped model's selection at any ratio, and its reasons."""
    scored = summarize(table)
    scored["reason"] = explain(scored)
    ratio = widgets.IntSlider(25, min=5, max=80, step=5, description="% of words", continuous_update=False)
    name = widgets.Dropdown(options=scored["conversation"].unique().tolist(), description="Conversation")
    readout, page = widgets.HTML(), widgets.HTML()

    def redraw(_change: object = None) -> None:
        rows = select(scored[scored["conversation"] == name.value], ratio=ratio.value / 100)
        readout.value = (
            f"{ratio.value}% of the words: {rows['selected'].sum()} of {len(rows)} sentences, shaded. "
            f"Weighted recall {weighted_recall(rows['votes'], rows['selected']):.2f}, "
            f"F1 {f1(rows['label'], rows['selected']):.2f}. ★ marks the labelled summary."
        )
        notes = [f"{row.score:.2f}{' ★' * row.label}" for row in rows.itertuples()]
        told = rows["text"] + ("  [" + rows["reason"] + "]").where(rows["selected"], "")
        page.value = transcript_html(rows.assign(text=told), rows["selected"], notes, top=1.5)

    for control in (ratio, name):
        control.style.description_width = "initial"
        control.observe(redraw, "value")
    redraw()
    return widgets.VBox([widgets.HBox([ratio, name]), readout, page])
