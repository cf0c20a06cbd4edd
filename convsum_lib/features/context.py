"""What the summarizer knows of a sentence: its length, form and place, and what is said around it.

A feature is named ``family.what``. Stored models ask for features by name, so a definition never changes:
a better one takes a new name. No feature depends on capitals, or on another conversation.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids
from convsum_lib.features.context_cues import cue_features, form_features
from convsum_lib.features.context_dialogue import dialogue_features
from convsum_lib.features.context_rows import Runs, first_holder, gather, ngram_hashes, pair_ids, take_rows
from convsum_lib.features.context_terms import term_features
from convsum_lib.text import Tokens, tokenize

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Context:
    """The sentences that say something of their own, conversation by conversation, and their features."""

    rows: np.ndarray
    """Their row numbers in the table. Quotations, and repeats in mail, are not among them."""
    features: Features
    conversation: Runs
    speaker: np.ndarray
    """A number for each speaker of each conversation."""
    tokens: Tokens
    seen: np.ndarray
    """For every row of the table, the share of its word triples that were said before."""


def families(names: Iterable[str]) -> np.ndarray:
    """The family of each feature."""
    return np.array([name.split(".")[0] for name in names])


def is_quote(table: pd.DataFrame) -> np.ndarray:
    """The rows that are marked ``quoted`` or start with ``>``."""
    marked = table["quoted"].to_numpy() if "quoted" in table else False
    return table["text"].str.lstrip().str.startswith((">", "&gt;")).to_numpy(dtype=bool) | marked


def echoes(table: pd.DataFrame, tokens: Tokens) -> tuple[np.ndarray, Features]:
    """Which rows only echo another: quotations, and in mail the repeats of earlier sentences.

    A conversation of nothing but echoes has none. The features say how much of a row was said before, and
    how often it is quoted later; the second is missing where a conversation quotes nothing.
    """
    conversation, quote, size = pd.factorize(table["conversation"])[0], is_quote(table), len(table)
    order = np.argsort(quote, kind="stable")  # the author's words come before any quotation of them
    source = order[first_holder(conversation, tokens.rows, ngram_hashes(tokens, 3)[2], np.argsort(order))]
    copied, lengths = source != tokens.rows, np.maximum(tokens.lengths, 1)
    seen = np.bincount(tokens.rows, copied, size) / lengths
    echo = quote | ((seen == 1) & (table["modality"] == "email").to_numpy())
    echo &= np.bincount(conversation, ~echo & (tokens.lengths > 0))[conversation] > 0
    later = np.bincount(source, copied & quote[tokens.rows], size) / lengths
    most = pd.Series(later).groupby(conversation).transform("max").to_numpy()
    return echo, {"topic.seen": seen, "quotes.later": np.where(most > 0, later, np.nan)}


def context_features(table: pd.DataFrame, tokens: Tokens | None = None) -> Context:
    """Describe the sentences of a completed table, in time linear in its words.

    Features of the families ``speakers`` and ``times`` are NaN where the table does not have them.
    """
    tokens = tokens or tokenize(table["text"])
    echo, echo_features = echoes(table, tokens)
    rows = np.flatnonzero(~echo)
    order, conversation = gather(pd.factorize(table["conversation"].iloc[rows])[0])
    rows, interleaved = rows[order], (np.diff(order) < 0).any()
    table = table.iloc[rows]
    tokens = tokenize(table["text"]) if interleaved else take_rows(tokens, ~echo)

    words = tokens.lengths.astype(float)
    speaker = pair_ids(conversation.ids, pd.factorize(table["speaker"])[0])
    turn = Runs(run_ids(conversation.ids, table["turn"]))
    features = {name: values[rows] for name, values in echo_features.items()}
    features |= _length(words, conversation) | _place(words, conversation)
    features |= form_features(table["text"], tokens) | cue_features(tokens)
    features |= term_features(table, tokens, conversation, speaker, turn)
    features |= _around(words, features, conversation)
    features |= _speakers(words, conversation, speaker, turn) | _rivals(words, features, turn)
    features |= _times(table, words, conversation)
    features |= dialogue_features(table, tokens, conversation, speaker, turn, features)

    several_voices = conversation.total(speaker != speaker[conversation.first]) > 0
    several_turns = (conversation.total(turn.place == 0) > 1) & (
        several_voices | (table["modality"] == "email").to_numpy()
    )
    for name, values in features.items():
        known = several_turns if name.startswith("speakers.") else True
        features[name] = np.where(known, values, np.nan).astype(np.float32)
    return Context(rows, features, conversation, speaker, tokens, echo_features["topic.seen"])


def _length(words: np.ndarray, conversation: Runs) -> Features:
    typical = conversation.total(words**2) / np.maximum(conversation.total(words), 1)
    return {"length.words": np.log1p(words), "length.relative": np.log1p(words) - np.log1p(typical)}


def _place(words: np.ndarray, conversation: Runs) -> Features:
    before, total = conversation.before(words), conversation.total(words)
    return {
        "place.share": before / np.maximum(total, 1),
        "place.words_before": np.log1p(before),
        "place.words_after": np.log1p(total - before - words),
        "place.size": np.round(2 * np.log1p(total)),  # coarse, or trees would learn each conversation by it
    }


def _around(words: np.ndarray, known: Features, conversation: Runs) -> Features:
    length, question = known["length.words"], known["form.question"]
    features = {f"around.length{by:+}": conversation.shifted(length, by) for by in (-2, -1, 1, 2)}
    return features | {
        "around.length_before": conversation.window(length, -8, -1),
        "around.length_after": conversation.window(length, 1, 8),
        "around.length_wide": conversation.window(length, -30, 30),
        "around.question_before": conversation.window(question, -2, -1),
        "around.open_before": conversation.shifted(1 - known["form.stop"] - question, -1),
        "around.assent_after": conversation.window(known["cues.assent"] * (words <= 4), 1, 4),
        "around.topic": conversation.window(known["topic.centrality"], -10, 10),
    }


def _speakers(words: np.ndarray, conversation: Runs, speaker: np.ndarray, turn: Runs) -> Features:
    order, own = gather(speaker)
    back, total = np.argsort(order), np.maximum(conversation.total(words), 1)
    in_turn, before = turn.total(words), turn.before(words)
    own_length = np.log1p(words)[order]
    near = {by: conversation.shifted(speaker, by, -1) == speaker for by in (*range(-6, 0), *range(1, 7))}
    held = {by: same * conversation.shifted(words, by) for by, same in near.items()}
    return {
        "speakers.share": np.round(np.bincount(speaker, words)[speaker] / total, 1),
        "speakers.opened": speaker == speaker[conversation.first],
        "speakers.turns_before": np.minimum(conversation.before(turn.place == 0) - (turn.place > 0), 8),
        "speakers.turn_words": np.log1p(in_turn),
        "speakers.turn_before": np.log1p(before),
        "speakers.turn_after": np.log1p(in_turn - before - words),
        "speakers.turn_place": before / np.maximum(in_turn, 1),
        "speakers.turn_part": words / np.maximum(in_turn, 1),
        "speakers.said_before": np.log1p(np.minimum(own.before(words[order])[back], 300)),
        "speakers.own_previous": own.shifted(own_length, -1)[back],
        "speakers.own_next": own.shifted(own_length, 1)[back],
        "speakers.floor_before": np.log1p(sum(held[by] for by in range(-6, 0))),
        "speakers.floor_after": np.log1p(sum(held[by] for by in range(1, 7))),
    }


def _rivals(words: np.ndarray, known: Features, turn: Runs) -> Features:
    """How a sentence compares with the others of its turn, of which a summary takes few."""
    full = words >= 6
    before = turn.before(full)
    features = {
        "speakers.first_full": full & (before == 0),
        "speakers.full_before": np.log1p(before),
        "speakers.full_after": np.log1p(turn.total(full) - before - full),
    }
    for name in ("length.words", "topic.weight", "topic.cosine", "topic.introduces"):
        features[f"speakers.behind_in_{name.split('.')[1]}"] = turn.most(known[name]) - known[name]
    return features


def _times(table: pd.DataFrame, words: np.ndarray, conversation: Runs) -> Features:
    """The pace of speech. The dates of mail say nothing of it."""
    spoken = np.where(table["modality"] == "meeting", 1.0, np.nan)
    start, end = (
        table[name].to_numpy() * spoken if name in table else spoken * np.nan for name in ("start", "end")
    )
    seconds = np.maximum(end - start, 0)
    return {
        "times.seconds": np.log1p(seconds),
        "times.per_word": np.minimum(seconds / np.maximum(words, 1), 3),
        "times.pause_before": np.clip(start - conversation.shifted(end, -1, np.nan), -10, 10),
        "times.pause_after": np.clip(conversation.shifted(start, 1, np.nan) - end, -10, 10),
    }
