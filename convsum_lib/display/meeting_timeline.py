"""One meeting's summaries: along its timeline, and as text beside the reference."""

from dataclasses import replace

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pandas.io.formats.style import Styler

from convsum_lib.display.meeting_results import COLOURS
from convsum_lib.display.style import BLUE, GREY
from convsum_lib.display.widgets import live
from convsum_lib.evaluation.summaries import coverage, strict_recall
from convsum_lib.features.acoustic import durations, segment_ids
from convsum_lib.meetings.hmm import SummaryHmm
from convsum_lib.parameters.meetings import MeetingSettings

_COMPARED = ["initial", "svm", "svm+hmm"]
_MOST_ROWS = 40


def with_picks(meetings: pd.DataFrame, outputs: pd.DataFrame, features: str) -> pd.DataFrame:
    """The utterances with the SVM's ``posterior``, and each system's picks and the reference's as columns."""
    outputs = outputs[outputs["features"].isin(["none", features])]
    picks = {system: output["selected"] for system, output in outputs.groupby("system")}
    posterior = outputs["score"][outputs["system"] == "svm"]
    return meetings.assign(**picks, posterior=posterior, reference=meetings["label"] == 1)


def beside_reference(segment: pd.DataFrame) -> Styler:
    """The first utterances that any summary of a segment holds, with a mark for each summary that does."""
    picks = segment[[*_COMPARED, "reference"]]
    marks = picks.map(lambda picked: "●" if picked else "")
    rows = segment[["speaker", "text"]].join(marks)[picks.any(axis="columns")].head(_MOST_ROWS)
    style = rows.style.format(escape="html").set_table_attributes('class="tex2jax_ignore mathjax_ignore"')
    return style.set_table_styles([{"selector": "th, td", "props": "text-align: left"}])


def draw_timeline(figure: Figure, meeting: pd.DataFrame) -> None:
    """The posteriors of one meeting above the stretches of time that each summary takes."""
    above, below = figure.subplots(2, sharex=True)
    start, minutes = meeting["start"].to_numpy() / 60, durations(meeting) / 60
    above.vlines(start + minutes / 2, 0, meeting["posterior"], color=BLUE, linewidth=1)
    above.set(ylabel="SVM posterior", ylim=(0, None))
    systems = ["reference", *_COMPARED]
    for place, system in enumerate(systems):
        spans = np.column_stack([start, minutes])[meeting[system].to_numpy()]
        below.broken_barh(spans, (place - 0.35, 0.7), color=COLOURS.get(system, GREY), linewidth=0.3)
    below.set_yticks(range(len(systems)), systems)
    below.set(xlabel="minutes (a dashed line starts a topic segment)", ylim=(len(systems) - 0.5, -0.5))
    for axes in (above, below):
        axes.grid(False)
        for boundary in pd.Series(start).groupby(segment_ids(meeting)).first():
            axes.axvline(boundary, color="black", linestyle="--", linewidth=0.7)


def hmm_widget(picks: pd.DataFrame, settings: MeetingSettings) -> widgets.VBox:
    """Sliders for the HMM's transitions and coverage, which decode a meeting of ``with_picks`` again."""
    counted = SummaryHmm.fit(picks, settings.hmm_min_seconds)
    meetings = {str(name): meeting for name, meeting in picks.groupby("conversation", sort=False)}

    def draw(figure: Figure, stay: float, enter: float, bounds: tuple[float, float], name: str) -> str:
        meeting, hmm = meetings[name], replace(counted, stay=stay, enter=enter)
        selected = hmm.select(meeting, meeting["posterior"].to_numpy(), *bounds, settings.hmm_steps)
        draw_timeline(figure, meeting.assign(**{"svm+hmm": selected}))
        return (
            f"{name}, stay {stay:.2f}, enter {enter:.2f}, {bounds[0]:.0%} to {bounds[1]:.0%}: the HMM takes "
            f"{selected.sum()} utterances, {coverage(durations(meeting), selected):.1%} of the time and "
            f"{strict_recall(meeting['label'], selected):.1%} of the reference."
        )

    chance = {"min": 0.01, "max": 0.99, "step": 0.01}
    bounds = (settings.hmm_min_coverage, settings.hmm_max_coverage)
    return live(
        draw,
        (10, 3.6),
        stay=widgets.FloatSlider(counted.stay, description="stay in the summary", **chance),
        enter=widgets.FloatSlider(counted.enter, description="enter the summary", **chance),
        bounds=widgets.FloatRangeSlider(
            value=bounds, max=1, step=0.01, description="coverage", readout_format=".0%"
        ),
        name=widgets.Dropdown(options=list(meetings), description="meeting"),
    )
