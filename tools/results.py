"""The manual's tables of results, from the published CSV tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from convsum_lib import read, summarize
from convsum_lib.display.adaptation import results_table
from convsum_lib.display.scores import with_interval
from convsum_lib.display.summary import render
from convsum_lib.evaluation import average
from convsum_lib.evaluation.claims import tally
from convsum_lib.evaluation.peers import PEERS
from convsum_lib.evaluation.sandu2010 import FEATURES, printed
from convsum_lib.evaluation.waxmonsky import TABLE_3
from convsum_lib.files import bundled
from tools.manual import markdown_table

Tables = Mapping[str, pd.DataFrame]

_CORPORA = {"bc3": "BC3 email", "ami": "AMI meetings", "icsi": "ICSI meetings"}
_MINUTED = {"calls": "Video calls", "ami": "AMI meetings"}
_GROUPS = {"sumy": list(PEERS), "papers": ["indomain", "sclsmall", "svm", "svm+hmm"]}
_FULL = "length+acoustic+pos"


def result_blocks(tables: Tables) -> dict[str, str]:
    """The text of each generated block, by name."""
    table1 = results_table(tables["adaptation"], tables["adaptation_baselines"])
    contest, curves = tables["summarizer"], tables["learning_curves"]
    curves = curves.query("direction == 'source to target' and features == 'conversational'")
    frames = {
        **{f"table1-{name}": table1.loc[name] for name in FEATURES},
        "table1-rules": table1.loc["none"][["auROC", "unquoted"]].rename_axis("rule"),
        "table3": _table3(tables["meeting_summaries"]),
        "curves": _wide(curves, "method", "labelled", "auroc"),
        "topics": _topics(tables["topics"]),
        "outcomes": _wide(tables["outcomes"].query("metric == 'outcome_recall'"), "system", "corpus"),
        "ranking": _by_corpus(contest, ["auroc", "auroc_unquoted"]),
        "selection": _by_corpus(contest, ["weighted_recall", "weighted_recall_plain", "f1", "f1_plain"]),
        "rouge": _by_corpus(contest, ["rouge1_f", "rouge2_f"]),
        "domains": _wide(tables["domains"], "trained_on", "tested_on"),
        "roles": _rounded(tables["roles"].set_index(["model", "kind", "role"])),
        "label-agreement": _rounded(tables["label_agreement"].set_index(["corpus", "against"])),
        "reproduction": _reproduction(tables),
    }
    verdicts = [f"- {paper}: {tally(own)}." for paper, own in tables["claims"].groupby("paper")["verdict"]]
    example = render(summarize(read(bundled("data") / "sample/files/thread.eml")))
    return {name: _markdown(frame) for name, frame in frames.items()} | {
        "verdicts": "\n".join(verdicts),
        "headline": "\n\n".join(map(_markdown, _headline(tables["outcomes"], contest))),
        "example": f"```text\n{example.strip()}\n```",
    }


def _markdown(table: pd.DataFrame) -> str:
    return markdown_table(table.reset_index())


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    counts = {name: table[name].map("{:,.0f}".format) for name in table.columns.intersection(["lines"])}
    return table.map("{:.3f}".format, na_action="ignore").assign(**counts)


def _wide(table: pd.DataFrame, rows: str | list[str], columns: str, value: str = "value") -> pd.DataFrame:
    """Each figure with its interval, with rows and columns in the order in which they first occur."""
    cells = table.assign(cell=with_interval(table[value], table["low"], table["high"]))
    wide = cells.pivot(index=rows, columns=columns, values="cell")
    return wide.loc[cells.set_index(rows).index.unique(), cells[columns].unique()]


def _by_corpus(contest: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    rows = pd.concat([contest[contest["metric"] == metric] for metric in metrics])
    rows = rows.dropna(subset="value").sort_values("corpus", kind="stable", key=lambda c: pd.factorize(c)[0])
    return _wide(rows, ["corpus", "system"], "metric")


def _topics(topics: pd.DataFrame) -> pd.DataFrame:
    keys = ["corpus", "system"]
    means = [average(topics, metric, keys).assign(metric=metric) for metric in ("pk", "windowdiff")]
    return _wide(pd.concat(means).sort_values("corpus", kind="stable"), keys, "metric", "mean")


def _table3(meetings: pd.DataFrame) -> pd.DataFrame:
    keys, columns = ["system", "features"], {}
    for metric in ("coverage", "strict_recall", "rouge1_f", "rouge2", "auroc"):
        ours = 100 * average(meetings, metric, keys).set_index(keys)
        paper = 100 * TABLE_3.reindex(index=ours.index, columns=[metric])[metric]
        columns[metric] = [
            "" if pd.isna(x) else f"{x:.1f} ± {high - x:.1f}" + ("" if pd.isna(p) else f" [{p:.1f}]")
            for x, high, p in zip(ours["mean"], ours["high"], paper, strict=True)
        ]
    return pd.DataFrame(columns, ours.index)


def _headline(outcomes: pd.DataFrame, contest: pd.DataFrame) -> list[pd.DataFrame]:
    """Outcome recall; then auROC, and weighted recall with every scorer under each of the two rules."""

    def values(
        table: pd.DataFrame, metric: str, rows: dict[str, str], corpora: dict[str, str]
    ) -> pd.DataFrame:
        value = table[table["metric"] == metric].pivot(index="system", columns="corpus", values="value")
        for group, systems in _GROUPS.items():
            value.loc[group] = value.reindex(systems).max()
        shown = value.reindex(list(rows))[list(corpora)].rename(index=rows, columns=corpora)
        return _rounded(shown).fillna("")

    rules = {"sumy": "the best of sumy's", "longest": "length alone", "first": "earliest first"}
    rules["random"] = "random"
    rows = {"convsum-summary": "**convsum**", **rules, "last": "latest first"}
    found = [values(outcomes, "outcome_recall", rows, _MINUTED).rename_axis("Outcome recall")]

    rules = {"length" if name == "longest" else name: words for name, words in rules.items()}
    rows = {"convsum": "**convsum**", "papers": "the best of the papers' methods", **rules}
    found.append(values(contest, "auroc", rows, _CORPORA).rename_axis("auROC"))
    rows["convsum-summary"] = "convsum with decisions first, as it ships"
    same, plain = (values(contest, f"weighted_recall{rule}", rows, _CORPORA) for rule in ("", "_plain"))
    return [
        *found,
        (same + " (" + plain + ")")
        .replace(r" \(\)", "", regex=True)
        .rename_axis("Weighted recall, by one rule (by score alone)"),
    ]


def _reproduction(tables: Tables) -> pd.DataFrame:
    table1 = pd.concat([tables["adaptation"], tables["adaptation_baselines"]])
    auroc = table1.groupby(["features", "method"])["auroc"].mean()
    rows = {
        f"{cell[0].capitalize()} {cell[1].upper()} on BC3, auROC": (printed(*cell), auroc[cell])
        for cell in [("conversational", "indomain"), ("lexical", "indomain"), ("lexical", "sclsmall")]
    }
    rows["Length without quotations and repeats on BC3, auROC"] = float("nan"), auroc["none", "length_new"]
    recall = tables["meeting_summaries"].groupby(["system", "features"])["strict_recall"].mean()
    for name, ours in {"svm": "svm", "svm+hmm": "svm+hmm-equal"}.items():
        row = f"{name.upper()} on ICSI, strict recall (here at equal length, on other references)"
        rows[row] = TABLE_3["strict_recall"][name, _FULL], recall[ours, _FULL]
    return _rounded(pd.DataFrame(rows, ["Paper", "Here"]).T.rename_axis("Reproduced"))
