"""Figures as pictures with a caption."""

import html
import io
import struct
from typing import Any

from IPython.display import Image, display
from matplotlib.figure import Figure

from convsum_lib.display.style import RED

_DPI, _SCREEN_DPI = 120, 90
_GAP_INCHES = 0.08


def png(figure: Figure, stamp: str = "") -> bytes:
    """A figure, cut to what it shows. The stamp goes under all of that, legends included."""
    marks = []
    if stamp:
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
        corner = box.x1 / figure.get_figwidth(), (box.y0 - _GAP_INCHES) / figure.get_figheight()
        style: dict[str, Any] = {"color": RED, "ha": "right", "va": "top", "weight": "bold"}
        marks.append(figure.text(*corner, stamp, **style))
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=_DPI, bbox_inches="tight", metadata={"Software": None})
    for mark in marks:
        mark.remove()
    return data.getvalue()


def screen_width(picture: bytes) -> int:
    """How many CSS pixels wide a picture is shown."""
    return struct.unpack(">I", picture[16:20])[0] * _SCREEN_DPI // _DPI


def show(picture: bytes, caption: str) -> None:
    """Show a picture, and its caption under it."""
    display(Image(picture, width=screen_width(picture), alt=caption))
    display({"text/html": f"<p><em>{html.escape(caption)}</em></p>", "text/plain": caption}, raw=True)
