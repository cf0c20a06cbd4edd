"""Claims and their verdicts, as a table and as a sentence."""

import pandas as pd
from pandas.io.formats.style import Styler

from convsum_lib.evaluation.verdicts import FAILS, HOLDS, UNTESTED

_SIGNS = {HOLDS: "✓", FAILS: "✗", UNTESTED: "?"}


def verdict_table(claims: pd.DataFrame) -> Styler:
    """Every claim in full, with a sign that shows the verdict without colour."""
    shown = claims.drop(columns="paper", errors="ignore").rename(
        columns={"printed": "paper", "ours": "ours (95% interval)"}
    )
    shown["verdict"] = shown["verdict"].map(_SIGNS) + " " + shown["verdict"]
    style = shown.style.set_uuid("claims").hide().format(escape="html")
    return style.set_table_styles([{"selector": "th, td", "props": "text-align: left"}])


def tally(claims: pd.DataFrame) -> str:
    """How many claims got each verdict.

    >>> tally(pd.DataFrame({"verdict": [HOLDS, HOLDS, UNTESTED]}))
    '3 claims: 2 holding, 0 not holding and 1 that cannot be tested'
    """
    holds, fails, untested = (claims["verdict"].eq(verdict).sum() for verdict in _SIGNS)
    return f"{len(claims)} claims: {holds} holding, {fails} not holding and {untested} that cannot be tested"
