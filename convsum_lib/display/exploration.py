"""The corpus browser, and the figures of the first lesson."""

from collections.abc import Mapping

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from convsum_lib.display.style import BLUE, GREEN, ORANGE
from convsum_lib.display.transcript import plain, transcript_html

_LOOK = {"ami": (BLUE, "o"), "icsi": (GREEN, "s"), "bc3": (ORANGE, "^")}


def picks_html(rows: pd.DataFrame) -> str:
    """A labelled conversation, shaded by votes, with a filled dot for each set of picks that holds a row."""
    columns = rows.filter(like="annotator_").columns
    picks = rows[columns if len(columns) else ["label"]].to_numpy()
    dots = ["".join("●" if pick else "○" for pick in row) for row in picks]
    return transcript_html(rows, rows["votes"], dots, top=1)


def corpus_browser(corpora: Mapping[str, pd.DataFrame]) -> widgets.VBox:
    """Choose a corpus and one of its labelled conversations, and read it with the picks marked."""
    corpus = widgets.Dropdown(options=[(name.upper(), name) for name in corpora], description="Corpus")
    conversation = widgets.Dropdown(description="Conversation", style={"description_width": "initial"})
    only_picks = widgets.Checkbox(False, description="Only the picks", indent=False)
    readout, page = widgets.HTML(), widgets.HTML()

    def list_conversations(_change: object = None) -> None:
        table = corpora[corpus.value].drop_duplicates("conversation")
        names = table["conversation"].tolist()
        conversation.options = list(zip(table.get("title", names), names, strict=True))
        conversation.value = names[0]
        show()

    def show(_change: object = None) -> None:
        table = corpora[corpus.value]
        rows = table[table["conversation"] == conversation.value]
        if len(rows):
            readout.value = plain(
                f"{corpus.label}, {conversation.value}: {len(rows):,} sentences by "
                f"{rows['speaker'].nunique()} people; {rows['label'].sum():,} are positive."
            )
            page.value = picks_html(rows[rows["votes"] > 0] if only_picks.value else rows)

    corpus.observe(list_conversations, "value")
    conversation.observe(show, "value")
    only_picks.observe(show, "value")
    list_conversations()
    controls = widgets.HBox([corpus, conversation, only_picks], layout={"flex_flow": "row wrap"})
    return widgets.VBox([controls, readout, page])


def plot_pick_rates(rates: pd.DataFrame) -> Figure:
    """Rows of ``pick_rates`` with a ``corpus`` and a ``by`` column: a panel for each ``by``."""
    figure, panels = plt.subplots(1, rates["by"].nunique(), sharey=True, figsize=(9, 3.6), squeeze=False)
    for axes, (by, rows) in zip(panels[0], rates.groupby("by", sort=False), strict=True):
        _plot_intervals(axes, rows, "band", joined=True)
        axes.set(xlabel=by)
    first = panels[0, 0]
    first.set(ylabel="Sentences that are positive", ylim=(0, min(1, first.get_ylim()[1])))
    first.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    first.legend()
    return figure


def plot_rules(scores: pd.DataFrame) -> Figure:
    """The rows of ``rule_scores``, against chance."""
    figure, axes = plt.subplots(figsize=(7, 3.6))
    _plot_intervals(axes, scores, "rule", joined=False)
    axes.axhline(0.5, color="0.4", linestyle=":", label="chance")
    axes.set(xlabel="Rule", ylabel="auROC")
    axes.legend(loc="center right")
    return figure


def _plot_intervals(axes: Axes, table: pd.DataFrame, across: str, joined: bool) -> None:
    steps = pd.Index(max((rows[across] for _, rows in table.groupby("corpus")), key=len))
    steps = steps.append(pd.Index(table[across])).unique()
    for shift, (name, rows) in enumerate(table.groupby("corpus", sort=False), -1):
        colour, marker = _LOOK[str(name)]
        axes.errorbar(
            steps.get_indexer(rows[across]) + 0.08 * shift,
            rows["mean"],
            rows["high"] - rows["mean"],
            color=colour,
            marker=marker,
            linestyle="-" if joined else "none",
            label=str(name).upper(),
        )
    axes.set_xticks(np.arange(len(steps)), steps)
    axes.set_xlim(-0.5, len(steps) - 0.5)
