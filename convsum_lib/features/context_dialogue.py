"""Features of a sentence as a move in a dialogue: what it answers, how it is received, and who chairs."""

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import Runs, gather
from convsum_lib.text import Tokens, tokenize

MOVES = {
    "agrees": "sounds good|sounds great|makes sense|make sense|agree|agreed|approved|let's do|good idea"
    "|perfect|fine with|that's fine|works for|will do|lgtm|go ahead|no objections|sure|absolutely|second"
    "|carried",
    "objects": "disagree|don't think|not sure|rather not|object|instead|however|the problem|no no|won't work"
    "|unfortunately|concern|against|wait",
    "closes": "anything else|moving on|move on|next item|next topic|next one|next up|any other|other comments"
    "|any questions|any objections|last item|wrap|that's it|that's all|the agenda|then next",
    "commits": "i'll|i will|i can|we'll|we will|let me|i'm gonna|i'm going|follow up|action item",
    "proposes": "let's|we should|should we|shall we|i propose|i suggest|how about|what about|we could"
    "|the plan",
    "asks": "can you|could you|would you|please|can someone|can we|does anyone|if you",
    "reports": "last week|yesterday|we've been|i've been|we did|i did|was|were|had",
}
"""English words and pairs of words that mark a move."""

_FAR = 30


def dialogue_features(
    table: pd.DataFrame,
    tokens: Tokens,
    conversation: Runs,
    speaker: np.ndarray,
    turn: Runs,
    known: dict[str, np.ndarray],
) -> dict[str, np.ndarray]:
    """Those that need several speakers are in the family ``speakers``."""
    words, question, moves = tokens.lengths.astype(float), known["form.question"], _moves(tokens)
    opens = turn.place == 0
    rows = np.arange(len(words))
    previous, following = turn.first - 1, turn.first + turn.size
    has_previous, has_next = (
        turn.first > conversation.first,
        following < conversation.first + conversation.size,
    )
    following = np.minimum(following, len(words) - 1)

    def before(values: np.ndarray) -> np.ndarray:
        return np.where(has_previous, values[previous], 0)

    def after(values: np.ndarray) -> np.ndarray:
        return np.where(has_next, values[following], 0)

    turns = np.bincount(speaker, opens)[speaker]
    chair = turns / conversation.most(turns)
    order, own = gather(speaker)
    calls_on = _names_another(table, tokens, conversation, speaker)
    closing = np.where(moves["closes"] > 0, rows, -np.inf)
    since = rows - np.maximum.accumulate(closing)
    until = np.minimum.accumulate(np.where(closing >= 0, closing, np.inf)[::-1])[::-1] - rows
    features = {f"moves.{name}": found for name, found in moves.items()} | {
        "moves.written": (table["modality"] == "email").to_numpy(dtype=float),
        "moves.since_close": np.log1p(np.where(since > conversation.place, _FAR, np.minimum(since, _FAR))),
        "moves.until_close": np.log1p(
            np.minimum(np.minimum(until, conversation.size - conversation.place), _FAR)
        ),
        "speakers.chair": chair,
        "speakers.chair_next": after(chair),
        "speakers.steers": np.minimum(
            own.total((moves["closes"] + calls_on)[order])[np.argsort(order)]
            / np.maximum(conversation.total(moves["closes"] + calls_on), 1),
            1,
        ),
        "speakers.names_another": calls_on,
        "speakers.named_before": before(conversation.window(calls_on, -1, 0)),
        "speakers.answers": before(conversation.window(question, -1, 0)) / (1 + turn.place),
        "speakers.previous_turn": before(np.log1p(turn.total(words))),
        "speakers.next_turn": after(np.log1p(turn.total(words))),
        "speakers.last_turn": ~has_next * 1.0,
    }
    nearness = 1 / (turn.size - turn.place)
    for name in ("agrees", "objects", "commits"):
        features[f"speakers.next_{name}"] = after(conversation.window(moves[name], 0, 1)) * nearness
    for name in ("proposes", "asks"):
        features[f"speakers.after_{name}"] = before(turn.most(moves[name])) / (1 + turn.place)
    for name in ("agrees", "commits", "proposes", "closes"):
        features[f"around.{name}_before"] = conversation.window(moves[name], -5, -1)
        features[f"around.{name}_after"] = conversation.window(moves[name], 1, 5)
    return features


def _moves(tokens: Tokens) -> dict[str, np.ndarray]:
    vocabulary, size = pd.Index(tokens.vocabulary), len(tokens.vocabulary) + 1
    pairs = (
        np.where(np.diff(tokens.rows, prepend=-1) == 0, np.roll(tokens.ids, 1), size - 1) * size + tokens.ids
    )
    place, found = {word: number for number, word in enumerate(vocabulary.tolist())}, {}
    for name, phrases in MOVES.items():
        known = [
            [place[word] for word in words]
            for words in map(str.split, phrases.split("|"))
            if set(words) <= place.keys()
        ]
        singles, doubles = (
            [ids[0] for ids in known if len(ids) == 1],
            [ids[0] * size + ids[1] for ids in known if len(ids) == 2],
        )
        hits = np.isin(tokens.ids, singles) | np.isin(pairs, doubles)
        found[name] = np.minimum(np.bincount(tokens.rows, hits, len(tokens.lengths)), 1)
    return found


def _names_another(
    table: pd.DataFrame, tokens: Tokens, conversation: Runs, speaker: np.ndarray
) -> np.ndarray:
    """Whether a sentence holds the first name of another participant."""
    firsts = np.unique(speaker, return_index=True)[1]
    names = tokenize(table["speaker"].iloc[firsts])
    named = names.lengths > 0
    first_names = names.vocabulary[names.ids[(np.cumsum(names.lengths) - names.lengths)[named]]]
    word = pd.Index(tokens.vocabulary).get_indexer(first_names)
    usable = (word >= 0) & np.array([len(name) > 2 for name in first_names], dtype=bool)
    own = np.full(len(firsts), -1)
    own[np.flatnonzero(named)[usable]] = word[usable]
    wanted = (conversation.ids[firsts] * len(tokens.vocabulary) + own)[own >= 0]
    hits = pd.Index(conversation.ids[tokens.rows] * len(tokens.vocabulary) + tokens.ids).isin(wanted)
    hits &= (tokens.ids != own[speaker[tokens.rows]]) & tokens.is_content[tokens.ids]
    return np.minimum(np.bincount(tokens.rows, hits, len(table)), 1)
