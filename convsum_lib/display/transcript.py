"""A conversation as HTML for a notebook, with each sentence shaded by a value."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from convsum_lib.conversations import run_ids
from convsum_lib.display.style import ORANGE, RED

_DARKEST = 150  # of 255: text stays readable on it, in a light theme and in a dark one
_BOX = "max-height:420px;overflow-y:auto;line-height:1.35;border:1px solid #8884;padding:0 6px"
_CELL = "padding:2px 6px;vertical-align:top;text-align:left"


def transcript_html(
    rows: pd.DataFrame, values: ArrayLike, notes: Sequence[str] | None = None, top: float | None = None
) -> str:
    """A scrolling table of speaker, sentence and note, in which all text is escaped.

    The shade grows from none at the lowest value (or at 0, if ``top`` is given) to the darkest at the highest
    (or at ``top``). A note is by default the value itself, so that nothing rests on colour alone.
    """
    numbers = np.asarray(values, dtype=float)
    known = numbers[np.isfinite(numbers)]
    low, high = (0, top) if top else (known.min(), known.max()) if len(known) else (0, 0)
    shades = np.nan_to_num((numbers - low) / (high - low or 1)).clip(0, 1) * _DARKEST
    notes = [f"{number:.3g}" for number in numbers] if notes is None else notes
    opens_turn = np.diff(run_ids(rows["turn"], rows["speaker"]), prepend=-1) > 0
    lines = [
        f'<tr style="{"border-top:1px solid #8884" if opens else ""}">'
        f'<th style="{_CELL};width:15%">{plain(speaker) if opens else ""}</th>'
        f'<td style="{_CELL};background:{ORANGE}{round(shade):02x};overflow-wrap:anywhere">{plain(text)}</td>'
        f'<td style="{_CELL};white-space:nowrap;width:1%">{plain(note)}</td></tr>'
        for speaker, text, shade, note, opens in zip(
            rows["speaker"], rows["text"], shades, notes, opens_turn, strict=True
        )
    ]
    table = f'<table style="border-collapse:collapse;width:100%">{"".join(lines)}</table>'
    return f'<div style="{_BOX}">{table}</div>'


def notice(text: str) -> str:
    """A line of plain text that says something went wrong, and cannot be missed."""
    look = f"border-left:4px solid {RED};background:{RED}22;padding:4px 8px;line-height:1.4"
    return f'<div role="alert" style="{look}">{plain(text)}</div>'


def plain(text: str) -> str:
    """Text that a notebook shows as it is: neither as markup nor, between dollar signs, as mathematics.

    >>> plain("<b>$5 or $6")
    '&lt;b&gt;<span>$</span>5 or <span>$</span>6'
    """
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
