"""The one look of every figure: seaborn, in colours that colour-blind readers can tell apart."""

import warnings
from typing import Any

import seaborn as sns

BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, _, GREY, _, SKY = sns.color_palette("colorblind").as_hex()

PAPER_MARK: dict[str, Any] = {
    "marker": "D",
    "linestyle": "none",
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "zorder": 5,
}
"""How ``Axes.plot`` marks a figure that a paper printed."""


def use_style() -> None:
    """Make it the default of every later figure."""
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")  # seaborn's grids do that
    sns.set_theme(
        context="notebook",
        style="whitegrid",
        palette="colorblind",
        font_scale=0.9,
        rc={
            "figure.figsize": (8, 4),
            "figure.dpi": 90,
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "grid.color": "0.9",
        },
    )
