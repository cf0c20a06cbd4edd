"""Controls that redraw a figure."""

import html
import os
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

from convsum_lib.display import pictures
from convsum_lib.errors import InputError
from convsum_lib.study.folder import LOCK_HELD


def live(draw: Callable[..., str | None], size: tuple[float, float] = (8, 3.5), **controls: Any) -> None:
    """Show controls above a figure and a line of plain text, both made again whenever a control moves.

    ``draw(figure, **values)`` draws on an empty figure of ``size`` inches, and returns the line. A reader
    without a kernel gets a still picture of the first state.
    """
    readout, image = widgets.HTML(), widgets.Image(format="png")

    def drawn() -> tuple[bytes, str]:
        figure = Figure(figsize=size)
        line = draw(figure, **{name: control.value for name, control in controls.items()})
        return pictures.png(figure), line or ""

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
        pictures.show(picture, line)
        return
    put(picture, line)
    for name, control in controls.items():
        control.description = control.description or name.replace("_", " ")
        control.style.description_width = "initial"
        if hasattr(control, "continuous_update"):
            control.continuous_update = False
        control.observe(redraw, "value")
    row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    box = widgets.VBox([row, readout, image])
    display(box._repr_mimebundle_() | {"image/png": picture, "text/plain": line}, raw=True)
