"""Figures and a widget that show what the features measure."""

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from convsum_lib.display.style import BLUE, GREEN, ORANGE, RED
from convsum_lib.display.transcript import plain, transcript_html
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.conversational import DESCRIPTIONS, NAMES, conversational_features


def feature_browser(table: pd.DataFrame) -> widgets.VBox:
    """Choose a feature and a conversation of a labelled table, and see each sentence shaded by its value."""
    features = conversational_features(table)
    conversations = table.groupby("conversation", sort=False).indices
    choices = [(f"{name}: {description}", name) for name, description in DESCRIPTIONS.items()]
    feature = widgets.Dropdown(
        options=choices, value="SLEN", description="Feature", layout={"width": "480px"}
    )
    conversation = widgets.Dropdown(options=list(conversations), description="Conversation")
    conversation.style.description_width = "initial"
    readout, transcript = widgets.HTML(), widgets.HTML()

    def redraw(_change: object = None) -> None:
        rows = conversations[conversation.value]
        values, labels = features[feature.value].iloc[rows], table["label"].iloc[rows]
        notes = [f"{value:.2f}{' ★' * (label == 1)}" for value, label in zip(values, labels, strict=True)]
        score = auroc(labels, values)
        worth = "" if np.isnan(score) else f" Ranking by it finds the summary (★) with auROC {score:.2f}."
        readout.value = plain(
            f"{feature.value} runs from {values.min():.2f} to {values.max():.2f} here.{worth}"
        )
        transcript.value = transcript_html(table.iloc[rows], values, notes)

    for control in (feature, conversation):
        control.observe(redraw, "value")
    redraw()
    controls = widgets.HBox([feature, conversation], layout={"flex_flow": "row wrap"})
    return widgets.VBox([controls, readout, transcript])


def plot_conversation(rows: pd.DataFrame) -> Figure:
    """One conversation's sentences against the 24 features, each scaled to its own range."""
    features = conversational_features(rows)
    scaled = ((features - features.min()) / (features.max() - features.min())).fillna(0)
    starts = [text if len(text) <= 44 else f"{text[:43]}…" for text in rows["text"]]
    starts = [
        f"{text} {'★' if label == 1 else '   '}" for text, label in zip(starts, rows["label"], strict=True)
    ]
    figure, axes = plt.subplots(figsize=(10, 1.5 + 0.21 * len(rows)))
    key = {"label": "lowest to highest in this conversation", "ticks": []}
    sns.heatmap(scaled, cmap="Oranges", linewidths=0.5, xticklabels=True, cbar_kws=key, ax=axes)
    axes.set_yticks(np.arange(len(rows)) + 0.5, starts, rotation=0, fontsize=8, parse_math=False)
    axes.set(
        xlabel="feature", ylabel="sentence (★: in the summary)", title="A thread, as 24 numbers a sentence"
    )
    return figure


def plot_feature_aurocs(aurocs: pd.DataFrame) -> Figure:
    """The ``feature_aurocs`` of up to three sets of ``sentences``, in the first one's order."""
    sets = dict(list(aurocs.groupby("sentences", sort=False)))
    order = next(iter(sets.values())).sort_values("auroc")["feature"]
    figure, axes = plt.subplots(figsize=(9, 7))
    for (name, rows), shift, color, marker in zip(
        sets.items(), (0.24, 0, -0.24), (BLUE, ORANGE, GREEN), "os^", strict=False
    ):
        rows, place = rows.set_index("feature").loc[order], np.arange(len(NAMES)) + shift
        axes.hlines(place, rows["low"], rows["high"], color=color)
        axes.plot(rows["auroc"], place, marker, color=color, markersize=4.5, label=name)
    axes.axvline(0.5, color="black", linewidth=1)
    axes.set_yticks(range(len(NAMES)), [f"{DESCRIPTIONS[name]} ({name})" for name in order], fontsize=8.5)
    axes.set(xlabel="auROC within a conversation (mean and 95% interval)", title="Each feature alone")
    axes.margins(y=0.02)
    axes.legend(loc="lower right")
    return figure


def plot_leak(leak: pd.DataFrame) -> Figure:
    """The auROC against the number of features ``k``: a panel for each kind of ``labels``."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True)
    for axes, (labels, panel) in zip(panels, leak.groupby("labels", sort=False), strict=True):
        lines = panel.groupby("selection", sort=False)
        for (where, rows), color, style in zip(lines, (RED, BLUE), ("s--", "o-"), strict=True):
            axes.plot(rows["k"], rows["auroc"], style, color=color, label=f"selected {where}")
            axes.fill_between(rows["k"], rows["low"], rows["high"], color=color, alpha=0.15, linewidth=0)
        axes.axhline(0.5, color="black", linewidth=1, label="chance")
        axes.set(xscale="log", xlabel="lexical features kept", title=f"With {labels} labels")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    panels[0].set(ylabel="auROC on email (95% interval)")
    panels[1].legend(loc="lower right", framealpha=1)
    return figure
