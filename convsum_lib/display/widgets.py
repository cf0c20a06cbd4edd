"""Controls that redraw a figure."""

import html
import io
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure


def live(draw: Callable[..., str], size: tuple[float, float] = (8, 3.5), **controls: Any) -> widgets.VBox:
    """Controls above a figure and a line of plain text, both made again whenever a control moves.

    ``draw(figure, **values)`` draws on an empty figure and returns the line.
    """
    readout, image = widgets.HTML(), widgets.Image(format="png", layout={"max_width": f"{size[0] * 90}px"})

    def redraw(_change: object = None) -> None:
        figure, png = Figure(figsize=size), io.BytesIO()
        line = draw(figure, **{name: control.value for name, control in controls.items()})
        figure.savefig(png, format="png")
        readout.value, image.value = html.escape(line), png.getvalue()

    for control in controls.values():
        control.style.description_width = "initial"
        if hasattr(control, "continuous_update"):
            control.continuous_update = False
        control.observe(redraw, "value")
    redraw()
    row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    return widgets.VBox([row, readout, image])
