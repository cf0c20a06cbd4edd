"""What ``evaluate`` measured as one table of means and differences, for a terminal or for LaTeX."""

from collections.abc import Sequence

import pandas as pd

from convsum_lib.display.outline import printable
from convsum_lib.evaluation.baselines import BASELINES
from convsum_lib.evaluation.comparison import average, compare


def summary_table(scores: pd.DataFrame, metrics: Sequence[str], against: str | None = None) -> pd.DataFrame:
    """A row for each metric and system: what ``average`` gives, and then what ``compare`` does.

    By default a system meets the best baseline for each metric: length ranks well, but selects badly.
    """
    parts = {}
    for metric in metrics:
        means = average(scores, metric)
        rules = means[means["system"].isin(list(BASELINES))].sort_values("mean", ascending=False)
        rival = against or [*rules["system"], *means["system"]][0]
        gaps = compare(scores, rival, metric).drop(columns="p_paper")
        gaps = gaps.rename(columns={"low": "difference_low", "high": "difference_high"})
        if metric == "coverage":  # a longer summary is not a better one
            gaps["verdict"] = ""
        parts[metric] = means.merge(gaps, how="left", on="system").assign(against=rival)
    return pd.concat(parts, names=["metric"]).reset_index(0).reset_index(drop=True).fillna({"verdict": ""})


def to_text(summary: pd.DataFrame) -> str:
    """A block of lines for each metric of a ``summary_table``."""
    blocks = []
    for metric, rows in summary.groupby("metric", sort=False):
        columns = [
            [str(metric), *map(printable, rows["system"])],
            ["mean (95% interval)", *with_interval(rows["mean"], rows["low"], rows["high"])],
            [
                f"minus {printable(rows['against'].iloc[0])}",
                *with_interval(rows["difference"], rows["difference_low"], rows["difference_high"], "+.3f"),
            ],
            ["", *rows["verdict"]],
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        blocks.append("".join("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True)))
    return "\n".join(blocks)


def to_latex(summary: pd.DataFrame) -> str:
    """A booktabs ``tabular`` of each mean with its 95% margin. An arrow marks better or worse."""
    margin = (summary["high"] - summary["mean"]).map(r" \pm {:.3f}".format, na_action="ignore").fillna("")
    arrow = summary["verdict"].map({"better": r"\uparrow", "worse": r"\downarrow"}).fillna("")
    cells = [
        "--" if pd.isna(mean) else f"${mean:.3f}{spread}{mark}$"
        for mean, spread, mark in zip(summary["mean"], margin, arrow, strict=True)
    ]
    table = summary.assign(cell=cells).pivot(index="system", columns="metric", values="cell")
    table = table.loc[summary["system"].unique(), summary["metric"].unique()]
    style = table.rename_axis(index=None, columns=None).style
    return style.format_index(escape="latex").format_index(escape="latex", axis=1).to_latex(hrules=True)


def with_interval(middle: pd.Series, low: pd.Series, high: pd.Series, spec: str = ".3f") -> list[str]:
    """Each figure with its interval in brackets, as far as they are known.

    >>> with_interval(*map(pd.Series, [[0.5, 0.5, None], [0.4, None, None], [0.6, None, None]]))
    ['0.500 (0.400 to 0.600)', '0.500', '']
    """
    return [
        "" if pd.isna(x) else f"{x:{spec}}" if pd.isna(a) else f"{x:{spec}} ({a:{spec}} to {b:{spec}})"
        for x, a, b in zip(middle, low, high, strict=True)
    ]
