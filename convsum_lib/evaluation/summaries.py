"""How good one conversation's summary is: against the reference's picks, and against its words."""

import functools
import re
from collections.abc import Callable, Iterable
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from convsum_lib.text import tokenize

_JOINERS = re.compile("['\u2019_]")  # ROUGE splits words at these


def coverage(sizes: ArrayLike, selected: ArrayLike) -> float:
    """The selected rows' share of all the ``sizes`` (seconds or words); NaN if there is nothing to share.

    >>> coverage([1.0, 6.0, 3.0], [True, False, True])
    0.4
    """
    sizes = np.asarray(sizes, dtype=float)
    total = np.nansum(sizes)
    return float(np.nansum(sizes[np.asarray(selected, dtype=bool)]) / total) if total else np.nan


def strict_recall(labels: ArrayLike, selected: ArrayLike) -> float:
    """The share of the reference's sentences that are selected."""
    return coverage(np.asarray(labels) == 1, selected)


def weighted_recall(votes: ArrayLike, selected: ArrayLike) -> float:
    """The share of all annotators' picks that fall on the selected sentences."""
    return coverage(votes, selected)


def outcome_recall(outcomes: ArrayLike, selected: ArrayLike) -> float:
    """The share of the minuted decisions and actions that have a source among the selected sentences.

    >>> outcome_recall(["decision0", "decision0 action0", "", "action1"], [False, True, True, False])
    0.6666666666666666
    """
    named = np.asarray(outcomes, dtype=object)
    every, found = (set(" ".join(rows).split()) for rows in (named, named[np.asarray(selected, dtype=bool)]))
    return len(found) / len(every) if every else np.nan


def f1(labels: ArrayLike, selected: ArrayLike) -> float:
    """The harmonic mean of precision and recall over the rows whose label is known; NaN if both are empty.

    >>> f1([1, 1, 0, 0, -1], [True, False, True, False, True])
    0.5
    """
    positive = np.asarray(labels) == 1
    chosen = np.asarray(selected, dtype=bool) & (np.asarray(labels) >= 0)
    total = positive.sum() + chosen.sum()
    return float(2 * (positive & chosen).sum() / total) if total else np.nan


def rouge(summary: str, references: str | Iterable[str]) -> dict[str, float]:
    """ROUGE-1 and ROUGE-2 on Porter stems, averaged over the references; NaN if none has a word.

    On ASCII text these are the scores of rouge-score's own tokenizer, which would drop any other script.

    >>> scores = rouge("we shipped it", "We ship it on Friday.")
    >>> scores["rouge1_recall"], scores["rouge1_precision"], scores["rouge2_recall"]
    (0.6, 1.0, 0.5)
    """
    from rouge_score.rouge_scorer import RougeScorer  # takes seconds, and the other measures do not need it

    kinds = ["rouge1", "rouge2"]
    scorer = RougeScorer(kinds, tokenizer=SimpleNamespace(tokenize=_stems))
    references = [references] if isinstance(references, str) else references
    scores = [scorer.score(reference, summary) for reference in references if _stems(reference)]
    return {
        f"{kind}_{name}": float(np.mean([score[kind][place] for score in scores])) if scores else np.nan
        for kind in kinds
        for place, name in enumerate(["precision", "recall", "f"])
    }


@functools.lru_cache(maxsize=32)  # a reference is compared with the summary of every system
def _stems(text: str) -> list[str]:
    tokens, stem = tokenize([_JOINERS.sub(" ", text)]), _stemmer()
    stems = np.array([stem(word) if len(word) > 3 else word for word in tokens.vocabulary], dtype=object)
    return stems[tokens.ids].tolist()


@functools.cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return functools.cache(PorterStemmer().stem)
