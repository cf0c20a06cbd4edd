"""Our model-labelled data: picks in the published corpora, and conversations written with theirs."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from convsum_lib import corpora
from convsum_lib.cache import cached
from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.files import bundled

_ROLES = {"d": "decision", "a": "action", "r": "request", "q": "question", "p": "point"}
_OWNERS = {"": "", "me": "speaker", "we": "group"}
_STAND_INS = {"calls": "calls", "committees": "meetings", "w3c": "issues", "enron": "workplace"}
_PICK = re.compile(r"(?P<role>[darqp])(?P<essential>!?)(?:<(?P<needs>\d+))?(?:@(?P<owner>\S+))?")


def sentence_hash(text: str) -> str:
    """What stands for a sentence in the labels: a digest of its letters and digits, in lower case.

    >>> sentence_hash("Let's ship it.") == sentence_hash("lets ship it")
    True
    """
    return hashlib.sha256(re.sub(r"[\W_]", "", text.lower()).encode()).hexdigest()[:8]


def model_labelled(
    name: str, reading: int = 1, collection: str = "published", whole: bool = False
) -> pd.DataFrame:
    """The conversations of a published corpus that a model has labelled, by ``data/labels/GUIDE.md``.

    The corpus's table gains ``picked`` (1 or 0), ``role``, ``essential``, ``needs`` (how many rows back the
    sentence is that a pick leans on) and ``owner``. People's ``label`` stays as it is. ``reading=2`` gives
    the tenth that was labelled again. A pick is found by its hash, so it survives a change in the readers
    unless its own words change. ``whole`` keeps the other conversations too, with those columns missing.

    In the sample, written conversations stand in for the corpora that the papers did not use.
    """
    if collection == "sample":
        return _stand_in(name)
    path = bundled("data") / "labels" / f"{name}.csv"
    if not path.is_file():
        raise InputError(f"no model has labelled a corpus {name!r}")
    labels = pd.read_csv(path, dtype={"conversation": str, "hash": str}).query(f"reading == {reading}")
    corpus = corpora.load(name)
    table = corpus[corpus["conversation"].isin(labels["conversation"].unique())]
    hashes = _hashes(table["text"])
    sentences = table[["conversation"]].assign(
        hash=hashes, now=table.groupby("conversation").cumcount(), row=table.index
    )
    found = labels.merge(sentences, on=["conversation", "hash"])
    found = found.iloc[np.argsort((found["now"] - found["position"]).abs(), kind="stable")]
    found = found.drop_duplicates(["conversation", "position"]).drop_duplicates("row")
    rows = found.set_index(["conversation", "position"])["row"]
    needed = rows.reindex(pd.MultiIndex.from_frame(found[["conversation", "needs"]])).to_numpy()
    picks = found.assign(needs=found["row"] - needed).set_index("row").reindex(table.index)
    table = _with_picks(table, picks)
    return (
        corpus.join(table.drop(columns=corpus.columns, errors="ignore"))
        if whole
        else table.reset_index(drop=True)
    )


def written() -> pd.DataFrame:
    """Model-written conversations of kinds that the corpora lack, with the same columns, for training."""
    paths = sorted((bundled("data") / "labels" / "written").glob("*.txt"))
    rows = pd.DataFrame([row for path in paths for row in _written(path.stem, path.read_text("utf-8"))])
    picks = rows["pick"].str.extract(_PICK)
    picks = picks.assign(
        role=picks["role"].map(_ROLES),
        essential=picks["essential"] == "!",
        needs=picks["needs"].astype(float),
        owner=picks["owner"].fillna("").map(owner_label),
    )
    return _with_picks(complete(rows.drop(columns="pick")), picks)


def owner_label(owner: str) -> str:
    """``speaker``, ``group``, or the hash of the first word of a name."""
    return _OWNERS.get(owner, sentence_hash(re.split(r"[\s_,]", owner)[0]))


@cached
def _hashes(texts: pd.Series) -> list[str]:
    return [sentence_hash(text) for text in texts.tolist()]


def _stand_in(name: str) -> pd.DataFrame:
    if name not in _STAND_INS:
        table = corpora.load(name, "sample")
        picks = pd.DataFrame({"role": table["label"].map({1: "point"})})
        return _with_picks(table, picks.reindex(columns=["role", "essential", "needs", "owner"]))
    table = written()
    table = table[table["conversation"].str.startswith(_STAND_INS[name])].reset_index(drop=True)
    outcomes = (table["role"] + table.index.astype(str)).where(table["role"].isin(["decision", "action"]), "")
    return table.assign(label=table["picked"], outcomes=outcomes)


def _with_picks(table: pd.DataFrame, picks: pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        picked=picks["role"].notna().astype(np.int8),
        role=picks["role"].fillna(""),
        essential=picks["essential"] == 1,
        needs=picks["needs"].fillna(0).astype(int),
        owner=picks["owner"].astype(object).where(picks["owner"].notna(), ""),
    )


def _written(file: str, text: str) -> Iterator[dict[str, object]]:
    """Under ``== modality | title`` and ``-- speaker``, a line is a pick or a dot, then its sentence."""
    for number, block in enumerate(("\n" + text).split("\n== ")[1:]):
        heading, *turns = block.strip().split("\n-- ")
        modality, _, title = heading.partition(" | ")
        name = f"{file}/{number}"
        shared = {"conversation": name, "group": name, "modality": modality.strip(), "title": title.strip()}
        for turn, (speaker, *lines) in enumerate(map(str.splitlines, turns)):
            for pick, _, sentence in (line.partition(" ") for line in lines if line.strip()):
                yield shared | {"speaker": speaker, "turn": turn, "text": sentence, "pick": pick}
