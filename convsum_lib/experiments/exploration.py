"""What the corpora hold, and what their labels follow, before anything is learned."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial.distance import jensenshannon
from sklearn.metrics import cohen_kappa_score

from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.evaluation.significance import interval
from convsum_lib.text import tokenize, word_counts

Corpora = Mapping[str, pd.DataFrame]
_INTERVAL = ["mean", "low", "high"]


def describe(corpora: Corpora) -> pd.DataFrame:
    """A row for each corpus: its size, its typical conversation, and its shares of picks and quotations."""
    rows = []
    for name, table in corpora.items():
        conversations = table.groupby("conversation")
        labelled = table[table["label"] >= 0] if "label" in table else table.head(0).assign(label=0)
        rows.append(
            {
                "corpus": name,
                "conversations": conversations.ngroups,
                "labelled": labelled["conversation"].nunique(),
                "sentences": len(table),
                "median_sentences": conversations.size().median(),
                "median_speakers": conversations["speaker"].nunique().median(),
                "median_words": np.median(word_counts(table["text"])),
                "positive": labelled["label"].mean(),
                "quoted": 1 - unquoted(table).mean(),
            }
        )
    return pd.DataFrame(rows)


def agreement(table: pd.DataFrame) -> pd.DataFrame:
    """For each thread, the share of sentences that two annotators judge alike, and Cohen's kappa.

    Both are means over the pairs of ``annotator_*`` columns.
    """
    rows = []
    for name, thread in table.groupby("conversation", sort=False):
        pairs = list(combinations(thread.filter(like="annotator_").to_numpy().T, 2))
        alike = np.mean([first == second for first, second in pairs])
        rows.append((name, alike, np.mean([cohen_kappa_score(*pair) for pair in pairs])))
    return pd.DataFrame(rows, columns=["conversation", "alike", "kappa"])


def length_band(table: pd.DataFrame) -> pd.Categorical:
    """Each sentence's length in words, in bands that double."""
    names = ["1-2", "3-4", "5-8", "9-16", "17-32", "33+"]
    return pd.cut(word_counts(table["text"]), [-1, 2, 4, 8, 16, 32, np.inf], labels=names)


def position_band(table: pd.DataFrame) -> pd.Categorical:
    """The fifth of its conversation in which each sentence stands."""
    conversations = table.groupby("conversation")["text"]
    fifth = 5 * conversations.cumcount() // conversations.transform("size")
    return pd.Categorical.from_codes(fifth, ["first", "second", "third", "fourth", "last"], ordered=True)


def pick_rates(table: pd.DataFrame, bands: pd.Categorical) -> pd.DataFrame:
    """The share of each band's sentences that is positive: its mean over conversations, with an interval."""
    rates = table["label"].groupby([bands, table["conversation"]], observed=True).mean()
    rows = [(band, *interval(shares)) for band, shares in rates.groupby(level=0, observed=True)]
    return pd.DataFrame(rows, columns=["band", *_INTERVAL])


def rule_scores(corpora: Corpora, seed: int) -> pd.DataFrame:
    """The auROC, over five folds, of rules that learn nothing."""
    rows = []
    for name, table in corpora.items():
        words, labels = tokenize(table["text"]).lengths, table["label"].to_numpy()
        rules = {"earlier is better": -table.groupby("conversation").cumcount().to_numpy(), "length": words}
        if not unquoted(table).all():
            rules["length, quotations last"] = words * unquoted(table)
        tests = [test for _, test in folds(table, seed=seed)]
        for rule, scores in rules.items():
            rows.append((name, rule, *interval([auroc(labels[test], scores[test]) for test in tests])))
    return pd.DataFrame(rows, columns=["corpus", "rule", *_INTERVAL])


def word_shares(corpora: Corpora) -> pd.DataFrame:
    """Each word's share of each corpus's words, outside quotations: a row a word, a column a corpus."""
    shares = {}
    for name, table in corpora.items():
        tokens = tokenize(table.loc[unquoted(table), "text"])
        shares[name] = pd.Series(np.bincount(tokens.ids) / len(tokens.ids), tokens.vocabulary)
    return pd.DataFrame(shares).fillna(0)


def divergences(shares: pd.DataFrame) -> pd.DataFrame:
    """The Jensen-Shannon divergence, in bits, between every two columns.

    >>> divergences(pd.DataFrame({"p": [0.5, 0.5, 0], "q": [0, 0.5, 0.5]})).round(6).to_numpy().tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    values = [[jensenshannon(shares[p], shares[q], base=2) ** 2 for q in shares] for p in shares]
    return pd.DataFrame(values, shares.columns, shares.columns)
