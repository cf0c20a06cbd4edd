"""The summarizer beside sumy, and at ten times the size: from a table to a selection, on one core."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.measure import Comparison, measure
from convsum_lib import corpora, summarize
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.summaries import f1
from convsum_lib.experiments import peers
from convsum_lib.experiments.summarizer_rivals import filtered
from convsum_lib.summarizer.model import Summarizer
from convsum_lib.summarizer.selection import choose
from convsum_lib.summarizer.training import train
from convsum_lib.text import tokenize, word_counts

THREADS = 2_000
_RATIO = 0.2
_HOUR = 3_600


def run(runs: int) -> list[Comparison]:
    """Time the shipped model. Accuracy is that of the same design, trained without the conversations."""
    icsi, bc3 = corpora.load("icsi").query("label >= 0"), corpora.load("bc3")
    tested = icsi["conversation"].isin(corpora.test_set("icsi", "published"))
    hour = (icsi[tested].groupby("conversation")["end"].max() - _HOUR).abs().idxmin()
    meeting = icsi[icsi["conversation"] == hour]
    mailbox = _copies(bc3, THREADS // bc3["conversation"].nunique())
    summarize(pd.concat([meeting, bc3]))  # loads the model

    found = []
    if peers.installed():
        known, unknown = (bc3.iloc[rows] for rows in folds(bc3, 2)[0])
        fair = {"email": train(known), "meeting": train(pd.concat([corpora.load("ami"), icsi[~tested]]))}
        work = f"an hour's meeting ({len(meeting):,} utterances)"
        found += [_beside(work, meeting, name, runs, meeting, fair) for name in ("lexrank", "luhn")]
        found.append(_beside(f"a mailbox of {THREADS:,} threads", mailbox, "luhn", runs, unknown, fair))
    long_meeting = icsi.iloc[: 10 * len(meeting)].assign(conversation="long")
    return [
        *found,
        _tenfold("a conversation", long_meeting.iloc[: len(meeting)], long_meeting, runs),
        _tenfold("a mailbox table", _copies(bc3, 10), _copies(bc3, 100), runs),
    ]


def _copies(table: pd.DataFrame, count: int) -> pd.DataFrame:
    named = (table.assign(conversation=table["conversation"] + f"/{copy}") for copy in range(count))
    return pd.concat(named, ignore_index=True)


def _by_peer(name: str, table: pd.DataFrame) -> np.ndarray:
    """The peer's best sentences of each conversation, until the ratio is reached."""
    summarizer, texts, selected = peers.peer(name), table["text"].tolist(), np.zeros(len(table), dtype=bool)
    words = word_counts(texts)
    for rows in table.groupby("conversation", sort=False).indices.values():
        ranked = rows[np.argsort(-peers.ratings(summarizer, [texts[row] for row in rows]), kind="stable")]
        selected[ranked] = np.cumsum(words[ranked]) <= _RATIO * words[rows].sum()
    return selected


def _beside(
    work: str, table: pd.DataFrame, name: str, runs: int, held_out: pd.DataFrame, fair: Summarizer
) -> Comparison:
    ours = measure(partial(summarize, table, ratio=_RATIO), runs)
    theirs = measure(partial(_by_peer, name, table), min(runs, 3))
    our_f1 = f1(held_out["label"], summarize(held_out, ratio=_RATIO, model=fair)["selected"])
    their_f1 = f1(held_out["label"], theirs.result if held_out is table else _fairly(name, held_out))
    return Comparison(
        work,
        f"sumy's {peers.PEERS[name][1].removesuffix('Summarizer')}",
        ours.seconds,
        theirs.seconds,
        ours.peak_mb,
        f"F1 {our_f1:.2f} / {their_f1:.2f}",
        "sumy is given our tokenizer, which is faster than its own",
    )


def _fairly(name: str, threads: pd.DataFrame) -> np.ndarray:
    """The peer's selection behind our quote filter, and with the budget of the whole threads."""
    rated = filtered(threads, lambda rows: peers.peer_scores(rows[["conversation", "text"]]))
    scored = threads.assign(score=rated[name].to_numpy())
    return choose(scored, tokenize(scored["text"]), ratio=_RATIO, power=0)


def _tenfold(work: str, usual: pd.DataFrame, large: pd.DataFrame, runs: int) -> Comparison:
    small, big = (measure(partial(summarize, table, ratio=_RATIO), runs) for table in (usual, large))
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
    summarize(table, ratio=_RATIO)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
