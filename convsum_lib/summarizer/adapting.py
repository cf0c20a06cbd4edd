"""Adapting the shipped summarizer to a user's labels, without losing an earlier model."""

import dataclasses
import math
import os
import zlib
from pathlib import Path
from typing import TypedDict

import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.files import expand_home
from convsum_lib.model_file import SHIPPED, load_model
from convsum_lib.summarizer.model import load, save, with_encoder
from convsum_lib.summarizer.scorer import Scorer, Summarizer
from convsum_lib.summarizer.verdict import Outcome, Report

_ERRORS_OF_A_FALL = 2


class _Record(TypedDict):
    """What a model file says of the labels behind one of its scorers."""

    conversations: list[int]
    auroc: float


def adapt(
    labels: pd.DataFrame | str | os.PathLike[str],
    out: str | os.PathLike[str],
    modality: str | None = None,
    replace: bool = False,
    encoder: bool = False,
) -> Report:
    """Learn from labelled conversations, and write a model for ``summarize(model=out)``.

    The method is cautious PRED: a heavily penalised logistic regression over the shipped model's score, its
    features and the wording of the labels. Each conversation is scored by a correction that never saw it. If
    that shows no gain, or the labels are too few to tell, the shipped model stays as it is.

    Parameters
    ----------
    labels
        A labels file, or a table with ``text`` and ``label``. A ``done`` column says what counts.
    out
        The model file to write. An earlier model there gives way, for each kind of conversation, only to one
        that is as good. Any other file is refused.
    modality
        ``"email"`` or ``"meeting"``, in place of the table's own. It chooses the shipped model to start from,
        and the kind of conversation that the result applies to.
    replace
        Whether to replace an earlier model in any case.
    encoder
        Whether to start from the shipped model with its second stage.

    Returns
    -------
    Report
        The scores before and after; ``str(report)`` is the verdict in plain words.
    """
    # Imported here, since scikit-learn takes longer to import than a summary takes to make.
    from convsum_lib.labels import finished, read_labels
    from convsum_lib.summarizer.correction import adapt_scorer

    out = expand_home(out)
    earlier, records = _earlier_model(out)
    if replace:
        earlier, records = None, {}
    table = read_labels(expand_home(labels)) if isinstance(labels, str | os.PathLike) else finished(labels)
    table = complete(table, modality)

    shipped = with_encoder(load()) if encoder else load()
    summarizer, outcomes = dict(earlier or shipped), []
    for kind, rows in table.groupby(table.groupby("conversation")["modality"].transform("first")):
        scorer, outcome = adapt_scorer(shipped[kind], rows, kind)
        if earlier and outcome.helped and _is_better(earlier[kind], records.get(kind), rows, outcome):
            outcome = dataclasses.replace(outcome, outdone=True)
        if outcome.adopted:
            summarizer[kind] = scorer
            records[kind] = _Record(conversations=sorted(_checksums(rows).values()), auroc=outcome.after)
        outcomes.append(outcome)
    report = Report(outcomes, out, existed=earlier is not None)
    if report.written:
        save(summarizer, out, adapted_to=records)
    return report


def adapted_to(model: Path, table: pd.DataFrame) -> list[object]:
    """The table's conversations that a model file says it has learned from."""
    records = load_model(model, "summarizer").settings.get("adapted_to", {}).values()
    seen = {checksum for record in records for checksum in record["conversations"]}
    return [name for name, checksum in _checksums(table).items() if checksum in seen]


def _earlier_model(out: Path) -> tuple[Summarizer | None, dict[str, _Record]]:
    """The summarizer that ``out`` holds, if any. Anything else there is refused."""
    try:
        if out.resolve().parent == SHIPPED.resolve():
            raise InputError(f"{out}: this folder holds convsum's own models")
        if out.exists() and not out.is_file():
            raise InputError(f"{out}: {'a folder' if out.is_dir() else 'not a file'}")
        if not out.exists() or not out.stat().st_size:
            return None, {}
        return load(out), load_model(out, "summarizer").settings.get("adapted_to", {})
    except InputError as error:
        raise InputError(f"{error}; adapt will not overwrite it, so choose another name") from None
    except (OSError, RuntimeError) as error:  # the second for a loop of links
        raise InputError(f"{out}: cannot write the model: {getattr(error, 'strerror', error)}") from None


def _is_better(earlier: Scorer, record: _Record | None, rows: pd.DataFrame, new: Outcome) -> bool:
    """Whether an earlier scorer is to be preferred to the one that ``rows`` have just given.

    It would win unfairly on conversations that it learned from. So if all of those are here again, the two
    cross-validated scores are compared. If not, the new one must clearly win on the others.
    """
    from convsum_lib.summarizer.correction import aurocs

    checksums, seen = _checksums(rows), set(record["conversations"] if record else [])
    if record and seen <= set(checksums.values()):
        return new.after < record["auroc"] - _ERRORS_OF_A_FALL * new.chance_error
    unseen = new.held_out[[checksums[name] not in seen for name in new.held_out.index]]
    gain = unseen["after"] - aurocs(earlier, rows)[unseen.index]
    share = unseen["sentences"] / unseen["sentences"].sum()
    error = math.sqrt(share**2 @ unseen["chance_variance"]) if earlier.adapted else 0
    return not share @ gain > error


def _checksums(rows: pd.DataFrame) -> dict[object, int]:
    """A number for each conversation, from its name and opening, which stay the same as it grows."""
    openings = rows.groupby("conversation")["text"].agg(lambda texts: "".join(texts.iloc[:2]))
    return {name: zlib.crc32(ascii((str(name), text)).encode()) for name, text in openings.items()}
