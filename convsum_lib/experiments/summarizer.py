"""Our summarizer beside baselines, the papers' methods and peers, on the same held-out conversations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from convsum_lib import corpora
from convsum_lib.adaptation import SCLSmall
from convsum_lib.evaluation.folds import fold_groups, folds
from convsum_lib.experiments import peers, table1
from convsum_lib.features.sets import lexical
from convsum_lib.experiments.summarizer_measures import against_annotators, ranking, summaries
from convsum_lib.experiments.summarizer_rivals import filtered, in_domain, svm_and_hmm, trivial
from convsum_lib.experiments.summarizer_scores import Split, ablation, held_out_scores, transfer_scores
from convsum_lib.parameters.adaptation import Design
from convsum_lib.parameters.summarizer import SummarizerSettings
from convsum_lib.summarizer.model import Scorer

CORPORA = ("bc3", "ami", "icsi")
_COLUMNS = ["conversation", "group", "text", "speaker", "turn", "modality", "start", "end", "title", "quoted"]


@dataclass(frozen=True)
class Contest:
    """An email scorer per fold of BC3; a meeting scorer per fold of AMI and ICSI, and one for the test sets.

    auROC is measured over the folds. Summaries are measured on every BC3 thread, each from its own fold, and
    on the usual test meetings.
    """

    collection: str
    settings: SummarizerSettings
    seed: int = 0
    scheduler: str = ""

    @cached_property
    def threads(self) -> pd.DataFrame:
        """BC3, with each row's ``fold``."""
        return self._with_folds(corpora.load("bc3", self.collection)).assign(corpus="bc3", test=True)

    @cached_property
    def meetings(self) -> pd.DataFrame:
        """The labelled meetings, with each row's ``corpus``, its ``fold`` and whether it is a ``test``."""
        return pd.concat([self._meetings_of(name) for name in CORPORA[1:]], ignore_index=True)

    def ratio(self, corpus: str) -> float:
        """The share of a conversation's words in a summary."""
        return float(getattr(self.settings, f"{corpus}_ratio"))

    def folded(self, corpus: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A corpus, and the scores of its rows by systems trained on the other folds."""
        table, ours = (self.threads, self._email) if corpus == "bc3" else (self.meetings, self._meeting[0])
        ours = ours[ours["split"] <= table["fold"].max()].sort_values("row").filter(like="convsum")
        here = (table["corpus"] == corpus).to_numpy()
        table, numbers = table[here].reset_index(drop=True), sorted(set(table["fold"][here]))
        paper = filtered(table, lambda rows: in_domain(rows, rows["fold"].to_numpy(), numbers))
        return table, pd.concat([ours[here].reset_index(drop=True), filtered(table, trivial), paper], axis=1)

    def tested(self, corpus: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The conversations whose summaries are measured, and every system's scores of their rows."""
        table, scores = self._tested_threads() if corpus == "bc3" else self._tested_meetings(corpus)
        if peers.installed():
            rated = filtered(
                table, lambda rows: peers.peer_scores(rows[["conversation", "text"]], self.scheduler)
            )
            scores = pd.concat([scores, rated], axis=1)
        return table, scores

    def measures(self, corpus: str) -> pd.DataFrame:
        """A row for each system, metric and fold or conversation."""
        table, scores = self.tested(corpus)
        variants = [name for name in scores if name.startswith("convsum-") and name != "convsum-transfer"]
        abstracts, ratio = corpora.abstracts(corpus, self.collection), self.ratio(corpus)
        if corpus == "bc3":
            found = [ranking(table, scores, table["fold"].to_numpy())]
            found.append(against_annotators(table, scores["convsum"].to_numpy()))
        else:
            everything, folded = self.folded(corpus)
            found = [ranking(everything, folded, everything["fold"].to_numpy())]
            found.append(ranking(table, scores, table["conversation"].to_numpy(), "auroc_test"))
            abstracts = abstracts.assign(conversation=corpus + "/" + abstracts["conversation"])
        # Without its quotations a thread has other words, and so another budget.
        poorer = scores[["convsum-no-times", "convsum-no-speakers", "convsum-text-only"]]
        found += [
            summaries(table, scores.drop(columns=variants), ratio, abstracts),
            summaries(table, poorer, ratio),
        ]
        return pd.concat(found, ignore_index=True).assign(corpus=corpus)

    def ablation(self) -> pd.DataFrame:
        """auROC without each family of features: on BC3's folds, and on the test meetings."""
        threads = ablation(_slim(self.threads), _by_fold(self.threads), self.seed, self.scheduler)
        return pd.concat(
            [threads, ablation(_slim(self.meetings), [self._test_split], self.seed, self.scheduler)]
        )

    @cached_property
    def _test_split(self) -> Split:
        """Meetings of a tested series do not train, also where ``test_meetings`` leaves them untested."""
        tested = self.meetings["test"].to_numpy()
        group = fold_groups(self.meetings)
        return np.flatnonzero(~np.isin(group, group[tested])), np.flatnonzero(tested)

    @cached_property
    def _email(self) -> pd.DataFrame:
        return self._ours(self.threads, _by_fold(self.threads))[0]

    @cached_property
    def _meeting(self) -> tuple[pd.DataFrame, Scorer]:
        return self._ours(self.meetings, [*_by_fold(self.meetings), self._test_split])

    def _ours(self, table: pd.DataFrame, splits: list[Split]) -> tuple[pd.DataFrame, Scorer]:
        return held_out_scores(_slim(table), splits, self.seed, self.settings.length_prior, self.scheduler)

    def _tested_threads(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        table, scores = self.folded("bc3")
        experiment = table1.experiment(self.collection, Design(repeats=1), self.seed, self.scheduler)
        odds = experiment.run(SCLSmall(m=100, k=50), lexical()).scores[0]
        small = filtered(table, lambda rows: pd.DataFrame({"sclsmall": expit(odds[rows.index])}))
        return table, pd.concat([scores, small, transfer_scores(self._meeting[1], table)], axis=1)

    def _tested_meetings(self, corpus: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        training, table = (
            self.meetings.iloc[rows].query(f"corpus == {corpus!r}") for rows in self._test_split
        )
        ours = self._meeting[0].query("split == split.max()").set_index("row").loc[table.index]
        both = pd.concat([training, table])
        paper = in_domain(both, both["test"].to_numpy() * 1, [1]).iloc[len(training) :]
        parts = [ours.filter(like="convsum"), trivial(table), paper, svm_and_hmm(training, table, self.seed)]
        return table.reset_index(drop=True), pd.concat(
            [part.reset_index(drop=True) for part in parts], axis=1
        )

    def _meetings_of(self, corpus: str) -> pd.DataFrame:
        table = corpora.load(corpus, self.collection).query("label >= 0")
        names, usual = table["conversation"].unique().tolist(), corpora.test_set(corpus, self.collection)
        others = np.random.default_rng(self.seed).permutation([name for name in names if name not in usual])
        test = usual[: self.settings.test_meetings]
        table = table[table["conversation"].isin([*test, *others[: self.settings.summarizer_meetings]])]
        table = table.assign(topic=table.get("corpus_topic", table["topic"]).fillna(0))
        table = self._with_folds(table[table.columns.intersection([*_COLUMNS, "topic", "label", "votes"])])
        named = corpus + "/" + table["conversation"]  # the sample's two corpora are the same meetings
        return table.assign(corpus=corpus, test=table["conversation"].isin(test), conversation=named)

    def _with_folds(self, table: pd.DataFrame) -> pd.DataFrame:
        fold = np.zeros(len(table), dtype=int)
        for number, (_, test) in enumerate(folds(table, self.settings.summarizer_folds, self.seed)):
            fold[test] = number
        return table.assign(fold=fold)


def _by_fold(table: pd.DataFrame) -> list[Split]:
    fold = table["fold"].to_numpy()
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]


def _slim(table: pd.DataFrame) -> pd.DataFrame:
    return table[table.columns.intersection([*_COLUMNS, "corpus", "label", "votes"])]
