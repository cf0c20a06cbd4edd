"""Figures of topic segmentation: scores along a meeting, the choice of threshold, and the systems' errors."""

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from convsum_lib.conversations import run_ids
from convsum_lib.display.style import BLUE, GREEN, GREY, ORANGE, PAPER_MARK
from convsum_lib.display.widgets import live
from convsum_lib.evaluation.segmentation import GALLEY_PK, pk
from convsum_lib.evaluation.significance import interval
from convsum_lib.meetings.topics import boundary_scores, numbered, peaks
from convsum_lib.model_file import Model
from convsum_lib.text import tokenize

_CORPORA = {"icsi": "ICSI, Galley's meetings", "ami": "AMI, test set"}


def draw_boundaries(figure: Figure, meeting: pd.DataFrame, model: Model, threshold: float) -> str:
    """Draw one meeting's scores, the peaks above a threshold and the reference; return them in words."""
    tokens = tokenize(meeting["text"])
    scores = boundary_scores(meeting, tokens, model)
    found, true = peaks(scores, tokens.lengths, threshold), _starts(meeting)
    axes = figure.subplots()
    axes.vlines(true, 0, 1, color=GREEN, linewidth=4, alpha=0.45, label="reference boundary")
    axes.plot(scores, color=BLUE, linewidth=1.2, label="score")
    axes.axhline(threshold, color=GREY, linestyle="--", label="threshold")
    axes.plot(found, scores[found] + 0.04, "v", color=ORANGE, markersize=9, clip_on=False, label="found")
    axes.set(xlabel=f"utterance of {meeting['conversation'].iloc[0]}", ylabel="boundary score", ylim=(0, 1))
    axes.grid(visible=False, axis="x")
    figure.legend(loc="outside upper left", ncols=4, frameon=False)
    error = pk(meeting["topic"], numbered(found, len(meeting)))
    return (
        f"Boundaries at threshold {threshold:.2f}: {len(found)} found, {len(true)} in the reference. "
        f"Pk is {error:.1%}."
    )


def boundary_widget(meetings: pd.DataFrame, model: Model) -> widgets.VBox:
    """``draw_boundaries`` for any meeting and threshold."""
    by_name = {
        name: meeting for (_, name), meeting in meetings.groupby(["corpus", "conversation"], sort=False)
    }
    return live(
        lambda figure, name, threshold: draw_boundaries(figure, by_name[name], model, threshold),
        threshold=widgets.FloatSlider(
            model.settings["threshold"], min=0, max=1, step=0.05, description="Threshold"
        ),
        name=widgets.Dropdown(options=list(by_name), description="Meeting"),
    )


def plot_cohesion(meeting: pd.DataFrame, cosines: dict[int, np.ndarray]) -> Figure:
    """A panel for each reach, with the cosine at every gap and the reference's boundaries."""
    figure, panels = plt.subplots(len(cosines), figsize=(8, 4.2), sharex=True)
    for axes, (reach, cosine) in zip(panels, cosines.items(), strict=True):
        lines = axes.vlines(_starts(meeting), 0, cosine.max(), color=GREEN, linewidth=4, alpha=0.45)
        axes.plot(cosine, color=BLUE, linewidth=1)
        axes.set_ylabel(f"cosine,\nreach {reach}")
        axes.grid(visible=False, axis="x")
    axes.set_xlabel(f"utterance of {meeting['conversation'].iloc[0]}")
    figure.legend([lines], ["reference boundary"], loc="outside upper left", frameon=False)
    return figure


def plot_thresholds(held_out: pd.DataFrame, threshold: float) -> Figure:
    """Pk on held-out training meetings, with a row per threshold and a column per form of transcript."""
    figure, axes = plt.subplots(figsize=(7, 3.4))
    others = iter([":", "--", "-.", (0, (6, 3))])
    for form, errors in held_out.items():
        main = form == "complete"
        axes.plot(
            100 * errors, label=form, linestyle="-" if main else next(others), linewidth=2.5 if main else 1.4
        )
    axes.axvline(threshold, color=GREY, label="threshold in use")
    axes.set(xlabel="threshold", ylabel="Pk on held-out training meetings (%)")
    figure.legend(loc="outside right center", frameon=False)
    return figure


def plot_errors(results: pd.DataFrame) -> Figure:
    """Each system's Pk and WindowDiff by corpus, with 95% intervals, and Galley et al.'s figures."""
    systems = list(results["system"].unique())
    figure, panels = plt.subplots(1, 2, figsize=(9, 4.4), sharex=True, sharey=True)
    for axes, (corpus, title) in zip(panels, _CORPORA.items(), strict=True):
        scores = results[results["corpus"] == corpus].groupby("system")
        for measure, name, shift, style in [
            ("pk", "Pk", -0.13, "o"),
            ("windowdiff", "WindowDiff", 0.13, "s"),
        ]:
            mean, _, high = np.transpose([interval(100 * scores.get_group(s)[measure]) for s in systems])
            axes.errorbar(
                mean, np.arange(len(systems)) + shift, xerr=high - mean, fmt=style, ms=5, label=name
            )
        axes.set(title=title, xlabel="error (%); lower is better", xlim=(0, 102))
    places = len(systems) + np.arange(len(GALLEY_PK))
    panels[0].plot(100 * np.array(list(GALLEY_PK.values())), places, label="published Pk", **PAPER_MARK)
    panels[0].set_yticks(range(places[-1] + 1), [*systems, *(f"Galley et al., {name}" for name in GALLEY_PK)])
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3, frameon=False)
    return figure


def _starts(meeting: pd.DataFrame) -> np.ndarray:
    return np.flatnonzero(np.diff(run_ids(meeting["topic"]))) + 1
