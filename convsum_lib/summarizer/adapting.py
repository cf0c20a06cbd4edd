"""Adapting the shipped summarizer to a user's labels."""

import os
from pathlib import Path

import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.summarizer.model import load, save
from convsum_lib.summarizer.verdict import Report


def adapt(
    labels: pd.DataFrame | str | os.PathLike[str], out: str | os.PathLike[str], modality: str | None = None
) -> Report:
    """Learn from labelled conversations, and write a model for ``summarize(model=out)``.

    The method is cautious PRED: a heavily penalised logistic regression over the shipped model's score, its
    features and the wording of the labels. Each conversation is scored by a correction that never saw it. If
    that shows no gain, or the labels are too few to tell, ``out`` holds the shipped model unchanged.

    Parameters
    ----------
    labels
        A labels file, or a table with ``text`` and ``label``. A ``done`` column says what counts.
    out
        The model file to write.
    modality
        ``"email"`` or ``"meeting"``, in place of the table's own. It chooses the shipped model to start from,
        and the kind of conversation that the result applies to.

    Returns
    -------
    Report
        The scores before and after; ``str(report)`` is the verdict in plain words.
    """
    # Imported here, since scikit-learn takes longer to import than a summary takes to make.
    from convsum_lib.labels import finished, read_labels
    from convsum_lib.summarizer.correction import adapt_scorer

    out = Path(out)
    if isinstance(labels, str | os.PathLike):
        table = read_labels(Path(labels))
        if out.exists() and out.samefile(labels):
            raise InputError(f"{out}: the model would overwrite the labels; choose another name")
    else:
        table = finished(labels)
    table = complete(table, modality)

    summarizer, outcomes = dict(load()), []
    for kind, rows in table.groupby(table.groupby("conversation")["modality"].transform("first")):
        summarizer[kind], outcome = adapt_scorer(summarizer[kind], rows, kind)
        outcomes.append(outcome)
    save(summarizer, out)
    return Report(outcomes, out)
