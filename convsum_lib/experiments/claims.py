"""Each claim of the two papers, put to a run's tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.evaluation import sandu2010, waxmonsky
from convsum_lib.evaluation.sandu2010 import FEATURES, METHODS, SEMI_SUPERVISED, SUPERVISED
from convsum_lib.evaluation.verdicts import Judge, Verdict, untestable

Tables = Mapping[str, pd.DataFrame]

TOLERANCE = 0.03
"""How near a printed share ours must come to count as the same."""

_CONVERSATIONAL, _LEXICAL = FEATURES
_OWN_LABELS = "the authors made their own labels, which we lack; ours are the corpus's extracts"


def adaptation_claims(tables: Tables) -> pd.DataFrame:
    """The claims of Sandu et al. (2010), judged by their own test from the tables of notebooks 03 to 05."""
    return pd.DataFrame(_adaptation_claims(tables["adaptation"])).assign(paper="Sandu et al.")


def meeting_claims(tables: Tables) -> pd.DataFrame:
    """The claims of Waxmonsky and Levow, judged meeting by meeting from the tables of notebook 06."""
    verdicts = [*_reference_claims(tables), *_system_claims(tables)]
    return pd.DataFrame(verdicts).assign(paper="Waxmonsky and Levow")


def _adaptation_claims(results: pd.DataFrame) -> Iterator[Verdict]:
    judge = Judge(sandu2010.ALPHA, test_share=1 / results["fold"].nunique())
    ours = results.pivot(
        index=["repeat", "fold"], columns=["features", "method"], values=["auroc", "seconds"]
    )
    auroc, paper = ours["auroc"], sandu2010.TABLE_1.set_index(["features", "method"])["auroc"]

    def gap(claim: str, first: tuple[str, str], second: tuple[str, str], expected: Any) -> Verdict:
        return judge.gap(
            claim, f"{paper[first] - paper[second]:+.3f}", auroc[first] - auroc[second], expected
        )

    for cell in [(_CONVERSATIONAL, "indomain"), (_LEXICAL, "sclsmall")]:
        claim, level = f"{cell[0].capitalize()} {cell[1].upper()} reaches the printed auROC", paper[cell]
        yield judge.level(claim, f"{level:.3f}", auroc[cell], level - TOLERANCE, level + TOLERANCE)
    verbs = {"above": "beats", "below": "loses to", "none": "is level with"}
    for features, method, expected in [
        (_CONVERSATIONAL, "featcopy", "none"),
        (_CONVERSATIONAL, "pred", "none"),
        (_CONVERSATIONAL, "merge", "below"),
        (_CONVERSATIONAL, "ensemble", "below"),
        (_LEXICAL, "merge", "above"),
        (_LEXICAL, "ensemble", "above"),
        (_LEXICAL, "featcopy", "below"),
        (_CONVERSATIONAL, "selftrain", "none"),
        (_CONVERSATIONAL, "scl", "below"),
        (_CONVERSATIONAL, "sclsmall", "below"),
        (_LEXICAL, "selftrain", "above"),
        (_LEXICAL, "scl", "above"),
        (_LEXICAL, "sclsmall", "above"),
    ]:
        baseline = "indomain" if method in SUPERVISED else "transfer"
        claim = f"{features.capitalize()} {method.upper()} {verbs[expected]} {baseline.upper()}"
        yield gap(claim, (features, method), (features, baseline), expected)

    gain = auroc[_LEXICAL, "sclsmall"] - auroc[_LEXICAL, "transfer"]
    claim = "Lexical SCLSMALL gains about ten points on TRANSFER"
    printed = paper[_LEXICAL, "sclsmall"] - paper[_LEXICAL, "transfer"]
    yield judge.level(claim, f"{printed:+.3f}", gain, printed - TOLERANCE, np.inf)
    claim = "SCLSMALL does better with lexical than with conversational features"
    yield gap(claim, (_LEXICAL, "sclsmall"), (_CONVERSATIONAL, "sclsmall"), "above")
    claim = "With lexical features, SCLSMALL without email labels beats INDOMAIN with them"
    yield gap(claim, (_LEXICAL, "sclsmall"), (_LEXICAL, "indomain"), "above")

    leads = (auroc[_CONVERSATIONAL] - auroc[_LEXICAL])[list(SUPERVISED)]
    least = leads.mean().idxmin()
    claim = f"Conversational features lead by over five points in each supervised method (least: {least})"
    yield judge.level(claim, "over 0.05", leads[least], 0.05, np.inf)
    reference = (_CONVERSATIONAL, "indomain")
    rival = auroc[paper.index.drop(reference)].mean().idxmax()
    claim = f"No method beats conversational INDOMAIN (best rival: {' '.join(rival)})"
    yield gap(claim, rival, reference, "not above")

    seconds = ours["seconds"]
    extra = (seconds[_LEXICAL] - seconds[_CONVERSATIONAL])[list(METHODS)]
    least = extra.mean().idxmin()
    claim = f"Each method takes more seconds with lexical features (least: {least})"
    yield judge.gap(claim, "longer", extra[least], "above")
    semi, supervised = (
        seconds[_LEXICAL][list(group[1:])].mean(axis=1) for group in (SEMI_SUPERVISED, SUPERVISED)
    )
    claim = "Lexical semi-supervised methods take more seconds than supervised ones"
    yield judge.gap(claim, "longer", semi - supervised, "above")
    yield untestable(
        "SCL and SELFTRAIN take minutes", "53 to 828 s", "that depends on their code and machine"
    )
    why = "a run draws one size; sweep `source_sentences` to test it"
    yield untestable("More than 10,000 source sentences add nothing", "no figure", why)


def _reference_claims(tables: Tables) -> Iterator[Verdict]:
    judge, references = Judge(0.05), tables["meeting_references"]
    share = judge.spread(references["label_share"])
    yield untestable(
        "Few utterances are in the summary", f"under {waxmonsky.LABEL_SHARE}", _OWN_LABELS, share
    )
    printed = waxmonsky.TABLE_2["summary"]["summary"] - waxmonsky.TABLE_2["summary"]["other"]
    runs = references["after_summary"] - references["after_other"]
    yield judge.gap("Summary utterances come in runs (Table 2)", f"{printed:+.3f}", runs, "above")
    opening = _by_meeting(tables["meeting_openings"], "in_opening")
    early = opening["reference", "none"] - opening["random", "none"]
    yield judge.gap(
        "They follow topic shifts (share in the first tenth, less chance)", "no figure", early, "above"
    )


def _system_claims(tables: Tables) -> Iterator[Verdict]:
    judge, results, paper = Judge(0.05), tables["meeting_summaries"], waxmonsky.TABLE_3
    names = {"strict_recall": "strict recall", "rouge1_f": "ROUGE-1 F"}
    initial, placed, full = ("initial", "none"), "length+pos", "length+acoustic+pos"

    def gap(
        claim: str, measure: str, first: tuple[str, str], second: tuple[str, str], expected: Any
    ) -> Verdict:
        printed = paper[measure][first[0].removesuffix("-equal"), first[1]] - paper[measure][second]
        scores = _by_meeting(results, measure)
        return judge.gap(
            f"{claim}, by {names[measure]}", f"{printed:+.3f}", scores[first] - scores[second], expected
        )

    recall = judge.spread(_by_meeting(results, "strict_recall")["svm+hmm", full])
    printed = f"{paper['strict_recall']['svm+hmm', full]:.3f}"
    yield untestable("The best system reaches the printed strict recall", printed, _OWN_LABELS, recall)
    for measure in names:
        yield gap("Initial utterances beat the longest", measure, initial, ("longest", "none"), "above")
    yield gap(
        f"The SVM ({placed}) does not beat initial", "strict_recall", ("svm", placed), initial, "not above"
    )
    for features in (placed, full):
        yield gap(f"The SVM ({features}) beats initial", "rouge1_f", ("svm", features), initial, "above")
    yield gap(
        "Without position the SVM loses to initial", "rouge1_f", ("svm", "length+acoustic"), initial, "below"
    )
    for features in (placed, full):
        claim = f"The HMM improves on the SVM ({features})"
        yield gap(claim, "rouge1_f", ("svm+hmm", features), ("svm", features), "above")
        yield gap(claim, "strict_recall", ("svm+hmm", features), ("svm", features), "above")
        claim = f"It does so when held to the SVM's length ({features})"
        yield gap(claim, "strict_recall", ("svm+hmm-equal", features), ("svm", features), "above")

    coverage = _by_meeting(results, "coverage")
    claim, longer = (
        "The HMM's summaries are about as long as initial's",
        coverage["svm+hmm", full] - coverage[initial],
    )
    printed = f"{paper['coverage']['svm+hmm', full] - paper['coverage'][initial]:+.3f}"
    yield judge.level(claim, printed, longer, -TOLERANCE, TOLERANCE)
    inside = coverage["svm+hmm"].dropna(axis="columns").map(_is_printed_coverage).mean(axis="columns")
    claim = "They cover {:.0%} to {:.0%} of each meeting (share that do)".format(*waxmonsky.HMM_COVERAGE)
    yield judge.level(claim, "all", inside, 0.95, np.inf)
    positive = tables["svm_agreement"].query("system == 'exact-unweighted'")["above_half"]
    yield judge.level(
        "Left to classify, the SVM almost never says summary", "no figure", positive, -np.inf, 0.01
    )
    empty = _by_meeting(tables["meeting_openings"], "empty")["svm+hmm-unconstrained", full]
    yield judge.level(
        "Plain Viterbi often selects nothing (share of segments)", "no figure", empty, 0.25, np.inf
    )
    opening = _by_meeting(tables["meeting_openings"], "only_opening")["svm+hmm", full]
    yield judge.level("The HMM mostly takes just a segment's opening run", "no figure", opening, 0.5, np.inf)


def _is_printed_coverage(share: float) -> bool:
    return waxmonsky.HMM_COVERAGE[0] <= share <= waxmonsky.HMM_COVERAGE[1]


def _by_meeting(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A column per system and feature set; empty for the paper's that a run without prosody lacks."""
    scores = results.pivot(index="meeting", columns=["system", "features"], values=measure)
    every = pd.MultiIndex.from_product(
        [results["system"].unique(), waxmonsky.TABLE_3.index.unique("features")]
    )
    return scores.reindex(columns=every)
