"""The scores of what our summarizer is compared with. Each sees the sentences behind our quote filter."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from convsum_lib.adaptation import InDomain
from convsum_lib.cache import cached
from convsum_lib.features.acoustic import nonlexical_features
from convsum_lib.features.context import echoes
from convsum_lib.features.conversational import conversational_features
from convsum_lib.meetings.hmm import SummaryHmm
from convsum_lib.meetings.ranker import SvmRanker
from convsum_lib.text import tokenize, word_counts


def filtered(table: pd.DataFrame, rate: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
    """Scores above 0 by ``rate``, which is given no quotation or repeat; those get 0."""
    kept = np.flatnonzero(~echoes(table, tokenize(table["text"]))[0])
    return rate(table.iloc[kept]).set_axis(kept).reindex(range(len(table)), fill_value=0.0)


def trivial(table: pd.DataFrame) -> pd.DataFrame:
    """The first sentences first, and the longest first."""
    place = table.groupby("conversation", sort=False).cumcount().to_numpy()
    return pd.DataFrame({"first": 1 / (1 + place), "longest": word_counts(table["text"]) * 1.0})


@cached
def in_domain(table: pd.DataFrame, fold: np.ndarray, tested: list[int]) -> pd.DataFrame:
    """The first paper's INDOMAIN on its 24 features: each ``tested`` fold by a model of all the others."""
    features, label = conversational_features(table).to_numpy(), table["label"].to_numpy()
    score = np.zeros(len(table))
    for number in tested:
        model = make_pipeline(StandardScaler(), InDomain()).fit(
            features[fold != number], label[fold != number]
        )
        score[fold == number] = model.predict_proba(features[fold == number])[:, 1]
    return pd.DataFrame({"indomain": score})


@cached
def svm_and_hmm(training: pd.DataFrame, test: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The second paper's posteriors from length and position in the topic, and the HMM's marginals."""

    def matrix(meetings: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([nonlexical_features(meetings)[name] for name in ("length", "pos")], axis="columns")

    ranker = SvmRanker(random_state=seed).fit(matrix(training), training["label"])
    posteriors = ranker.predict_proba(matrix(test))[:, 1]
    return pd.DataFrame({"svm": posteriors, "svm+hmm": SummaryHmm.fit(training).scores(test, posteriors)})
