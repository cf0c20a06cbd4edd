"""The summarizer beside sumy, and at ten times the size: from a table to a selection."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.measure import Comparison, measure
from convsum_lib import corpora, summarize
from convsum_lib.evaluation import peers
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.summaries import f1
from convsum_lib.summarizer import select
from convsum_lib.summarizer.model import ENCODER, with_encoder
from convsum_lib.summarizer.scorer import Summarizer
from convsum_lib.summarizer.system import training_table
from convsum_lib.summarizer.training import train
from convsum_lib.text import word_counts

THREADS = 1_000
_RATIO = 0.2
_HOUR = 3_600


def run(runs: int) -> list[Comparison]:
    """Time the shipped model. Accuracy is that of the same design, trained without the conversations."""
    icsi, bc3 = corpora.load("icsi").query("label >= 0"), corpora.load("bc3")
    tested = icsi["conversation"].isin(corpora.test_set("icsi", "published"))
    hour = (icsi[tested].groupby("conversation")["end"].max() - _HOUR).abs().idxmin()
    meeting = icsi[icsi["conversation"] == hour]
    mailbox = _copies(bc3, THREADS // bc3["conversation"].nunique())
    summarize(pd.concat([meeting, bc3]), model=ENCODER)  # loads the models

    found: list[Comparison] = []
    if peers.installed():
        unknown, labelled = bc3.iloc[folds(bc3, 2)[0][1]], training_table(["bc3", "ami", "icsi"])
        held_out = pd.concat(["bc3/" + unknown["conversation"], "icsi/" + icsi["conversation"][tested]])
        fair = train(labelled[~labelled["conversation"].isin(held_out)])
        work = f"an hour's meeting ({len(meeting):,} utterances)"
        for name in ("lexrank", "luhn"):
            found += _beside(work, meeting, name, runs, meeting, fair)
        found += _beside(f"a mailbox of {THREADS:,} threads", mailbox, "luhn", 1, unknown, fair)
    long_meeting = icsi.iloc[: 10 * len(meeting)].assign(conversation="long")
    return [
        *found,
        _tenfold("a conversation", long_meeting.iloc[: len(meeting)], long_meeting, runs),
        _tenfold("a mailbox table", _copies(bc3, 5), _copies(bc3, 50), runs),
    ]


def _copies(table: pd.DataFrame, count: int) -> pd.DataFrame:
    named = (table.assign(conversation=table["conversation"] + f"/{copy}") for copy in range(count))
    return pd.concat(named, ignore_index=True)


def _by_peer(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """The peer's ``score``, as a rank from 0 to 1, and its best sentences until the ratio is reached."""
    summarizer, texts = peers.peer(name), table["text"].tolist()
    words, score, selected = word_counts(texts), np.zeros(len(table)), np.zeros(len(table), dtype=bool)
    for rows in table.groupby("conversation", sort=False).indices.values():
        ranked = rows[np.argsort(-peers.ratings(summarizer, [texts[row] for row in rows]), kind="stable")]
        score[ranked] = np.arange(len(rows), 0, -1) / len(rows)
        selected[ranked] = np.cumsum(words[ranked]) <= _RATIO * words[rows].sum()
    return table.assign(score=score, selected=selected)


def _beside(
    work: str, table: pd.DataFrame, name: str, runs: int, held_out: pd.DataFrame, fair: Summarizer
) -> Iterator[Comparison]:
    theirs = measure(partial(_by_peer, name, table), 1 if name == "lexrank" else runs)
    rated = theirs.result if held_out is table else _by_peer(name, held_out)
    rules = [rated, select(rated, _RATIO), select(rated, _RATIO, power=0)]
    their_f1 = max(f1(held_out["label"], chosen["selected"]) for chosen in rules)
    for stage, model, its_like in (("", None, fair), (", with the encoder", ENCODER, with_encoder(fair))):
        ours = measure(partial(summarize, table, _RATIO, model=model), runs)
        our_f1 = f1(held_out["label"], summarize(held_out, _RATIO, model=its_like)["selected"])
        peer = f"sumy's {peers.PEERS[name][1].removesuffix('Summarizer')}"
        accuracy = f"F1 {our_f1:.2f} / {their_f1:.2f}"
        yield Comparison(work + stage, peer, ours.seconds, theirs.seconds, ours.peak_mb, accuracy)


def _tenfold(work: str, usual: pd.DataFrame, large: pd.DataFrame, runs: int) -> Comparison:
    small, big = (measure(partial(summarize, table, _RATIO), runs) for table in (usual, large))
    small_mb, big_mb = _allocated_mb(usual), _allocated_mb(large)
    return Comparison(
        f"{work} ten times the size ({len(large):,} sentences)",
        "ten times the usual size's time",
        big.seconds,
        10 * small.seconds,
        big_mb,
        note=f"{big.seconds / small.seconds:.1f}x the time and {big_mb / small_mb:.1f}x the memory allocated",
    )


def _allocated_mb(table: pd.DataFrame) -> float:
    """The peak of what Python and NumPy allocate: resident memory is too coarse for a few megabytes."""
    tracemalloc.start()
    summarize(table, _RATIO)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
