"""What a few labelled threads add to a model that has only seen meetings."""

import numpy as np
import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.context import context_features
from convsum_lib.summarizer.correction import adapt_scorer
from convsum_lib.summarizer.model import load


def adaptation_gain(
    threads: pd.DataFrame, n_labelled: int = 5, draws: int = 10, seed: int = 0
) -> pd.DataFrame:
    """Adapt the shipped meeting model to ``n_labelled`` threads drawn at random, as ``adapt`` would.

    A row per draw has the auROC on the other threads ``before`` and ``after``, without their quotations and
    repeats, and whether ``adapt`` judged, from the labelled threads alone, that they ``helped``.
    """
    names, random, start = threads["conversation"].unique(), np.random.default_rng(seed), load()["meeting"]
    if not 0 < n_labelled < len(names):
        raise InputError(
            f"label between 1 and {len(names) - 1} of the {len(names)} threads, not {n_labelled}"
        )
    context = context_features(threads)
    label, before = threads["label"].to_numpy()[context.rows], start.odds(*start.inputs(context))
    rows = []
    for draw in range(draws):
        chosen = threads["conversation"].isin(random.permutation(np.asarray(names))[:n_labelled]).to_numpy()
        adapted, outcome = adapt_scorer(start, threads[chosen], "email")
        after, rest = adapted.odds(*adapted.inputs(context)), ~chosen[context.rows]
        rows.append((draw, auroc(label[rest], before[rest]), auroc(label[rest], after[rest]), outcome.helped))
    return pd.DataFrame(rows, columns=["draw", "before", "after", "helped"])
