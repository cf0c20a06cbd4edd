"""Controls that redraw a figure, and the still picture that stands for them without a kernel."""

import base64
import html
import os
import sys
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

from convsum_lib.display import pictures
from convsum_lib.errors import InputError
from convsum_lib.study.folder import LOCK_HELD
from convsum_lib.study.notebooks import WIDGET

stamp = ""
"""What the lesson stamps its figures with."""

# JupyterLab takes no other form of a widget that it cannot find, but says "model not found". So there the
# still is an output of its own, and these rules show one of the two.
_ONE_OF_THE_TWO = """<style>
.jp-OutputArea-child:has(.convsum-live) + .jp-OutputArea-child:has(.convsum-still),
.jp-OutputArea-child:has(+ .jp-OutputArea-child .convsum-still):not(:has(.convsum-live)) { display: none }
</style>"""


def live(draw: Callable[..., str | None], size: tuple[float, float] = (8, 3.5), **controls: Any) -> None:
    """Show controls above a figure and a line of plain text, both made again whenever a control moves.

    ``draw(figure, **values)`` draws on an empty figure of ``size`` inches, and returns the line. A reader
    without a kernel gets a still picture of the first state.
    """
    readout, image = widgets.HTML(), widgets.Image(format="png")

    def drawn() -> tuple[bytes, str]:
        figure = Figure(figsize=size)
        line = draw(figure, **{name: control.value for name, control in controls.items()})
        return pictures.png(figure, stamp), line or ""

    def put(picture: bytes, line: str) -> None:
        image.layout.max_width = f"min(100%, {pictures.screen_width(picture)}px)"
        image.value, readout.value = picture, html.escape(line)

    def redraw(_change: object) -> None:
        try:
            put(*drawn())
        except Exception as error:  # Jupyter would only log it, and leave the old figure under the new value
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            image.value, readout.value = b"", html.escape(f"Nothing to draw. {cause}")

    picture, line = drawn()
    if LOCK_HELD in os.environ:
        pictures.show(picture, f"{line} (A still: in JupyterLab, controls redraw this figure.)".strip())
        return
    put(picture, line)
    for name, control in controls.items():
        control.description = control.description or name.replace("_", " ")
        control.style.description_width = "initial"
        if hasattr(control, "continuous_update"):
            control.continuous_update = False
        control.observe(redraw, "value")
    row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    encoded = base64.b64encode(picture).decode()
    still = f'<p>{html.escape(line)}</p><img src="data:image/png;base64,{encoded}" alt="{html.escape(line)}"'
    still += f' width="{pictures.screen_width(picture)}"><p><em>Run this cell to use its controls.</em></p>'
    show(widgets.VBox([row, readout, image]), still, line)


def show(widget: widgets.DOMWidget, still: str, text: str) -> None:
    """Show a widget. A reader without its kernel sees the HTML ``still`` in its place, or else the text."""
    fallback = {"text/html": still, "text/plain": text}
    view = {WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}
    if LOCK_HELD in os.environ:
        display(fallback, raw=True)
    elif "JPY_SESSION_NAME" in os.environ and "google.colab" not in sys.modules:
        widget.add_class("convsum-live")
        display(view | {"text/plain": ""}, raw=True)
        display(
            fallback | {"text/html": f'<div class="convsum-still">{_ONE_OF_THE_TWO}{still}</div>'}, raw=True
        )
    else:
        display(view | fallback, raw=True)
