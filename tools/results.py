"""The manual's tables of results, from the published CSV tables."""

from collections.abc import Mapping

import pandas as pd

from convsum_lib import read, summarize
from convsum_lib.display import adaptation, summarizer
from convsum_lib.display.learning_curves import curve_table
from convsum_lib.display.meeting_results import percent_table
from convsum_lib.display.summary import render
from convsum_lib.display.verdicts import tally
from convsum_lib.evaluation.sandu2010 import TABLE_1
from convsum_lib.evaluation.verdicts import Judge
from convsum_lib.evaluation.waxmonsky import TABLE_3
from convsum_lib.experiments.claims import adaptation_claims, meeting_claims
from convsum_lib.experiments.peers import PEERS
from convsum_lib.files import bundled
from tools.manual import markdown_table

Tables = Mapping[str, pd.DataFrame]
_CORPORA = {"bc3": "BC3 email", "ami": "AMI meetings", "icsi": "ICSI meetings"}


def result_blocks(tables: Tables) -> dict[str, str]:
    """The text of each generated block, by name."""
    table1 = adaptation.results_table(tables["adaptation"], tables["adaptation_baselines"])
    measures = ["coverage", "strict_recall", "rouge1_f", "rouge2", "auroc"]
    ours = ["convsum", "convsum-transfer", "convsum-no-times", "convsum-no-speakers", "convsum-text-only"]
    systems = [*ours, "indomain", "sclsmall", "svm", "svm+hmm", *PEERS, "longest", "first"]
    curves = tables["learning_curves"].query("direction == 'ami to bc3' and features == 'summarizer'")
    spread = Judge(0.05).spread
    frames = {
        "table1-conversational": table1["conversational"].rename_axis("method"),
        "table1-lexical": table1["lexical"].rename_axis("method"),
        "table3": percent_table(tables["meeting_summaries"], measures),
        "curves": curve_table(curves).round(3),
        "topics": tables["topics"]
        .groupby(["corpus", "system"], sort=False)[["pk", "windowdiff"]]
        .agg(spread),
        "ranking": summarizer.results_table(
            tables["summarizer"], systems, ["auroc", "auroc_unquoted", "auroc_test"]
        ),
        "selection": summarizer.results_table(
            tables["summarizer"], systems, ["weighted_recall", "f1", "rouge1_f", "rouge2_f"]
        ),
    }
    blocks = {name: markdown_table(frame.reset_index()) for name, frame in frames.items()}
    judged = adaptation_claims(tables), meeting_claims(tables)
    verdicts = [f"- {claims['paper'][0]}: {tally(claims)}." for claims in judged]
    example = render(summarize(read(bundled("data") / "sample/files/thread.eml")))
    return blocks | {
        "verdicts": "\n".join(verdicts),
        "headline": _headline(tables["summarizer"]),
        "reproduction": _reproduction(tables),
        "example": f"```text\n{example.strip()}\n```",
    }


def _headline(results: pd.DataFrame) -> str:
    value = results.pivot(index=["metric", "system"], columns="corpus", values="value")[list(_CORPORA)]
    rows = {
        "**auROC: convsum**": value.loc["auroc", "convsum"],
        "the first paper's INDOMAIN, with our quote filter": value.loc["auroc", "indomain"],
        "sentence length, with our quote filter": value.loc["auroc", "longest"],
        "**Weighted recall: convsum**": value.loc["weighted_recall", "convsum"],
        "the best of sumy's LexRank, TextRank, Luhn and LSA": value.loc["weighted_recall"]
        .loc[list(PEERS)]
        .max(),
        "the first sentences": value.loc["weighted_recall", "first"],
    }
    table = pd.DataFrame(rows).T.map("{:.3f}".format).rename(columns=_CORPORA)
    return markdown_table(table.rename_axis("On held-out conversations").reset_index())


def _reproduction(tables: Tables) -> str:
    rows = [
        (
            f"{features.capitalize()} {method.upper()} on BC3, auROC",
            adaptation.select(TABLE_1, features=features, method=method).auroc.mean(),
            adaptation.select(tables["adaptation"], features=features, method=method).auroc.mean(),
        )
        for features, method in [
            ("conversational", "indomain"),
            ("lexical", "indomain"),
            ("lexical", "sclsmall"),
        ]
    ]
    rule = adaptation.select(tables["adaptation_baselines"], method="length_new").auroc.mean()
    rows.append(("Length without quotations and repeats on BC3, auROC", float("nan"), rule))
    recall = tables["meeting_summaries"].groupby(["system", "features"])["strict_recall"].mean()
    for system in [("svm", "length+acoustic+pos"), ("svm+hmm", "length+acoustic+pos")]:
        name = f"{system[0].upper()} on ICSI, strict recall (against other references)"
        rows.append((name, TABLE_3["strict_recall"][system], recall[system]))
    table = pd.DataFrame(rows, columns=["Reproduced", "Paper", "Here"]).set_index("Reproduced")
    return markdown_table(table.map("{:.3f}".format, na_action="ignore").reset_index())
