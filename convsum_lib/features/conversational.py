"""The 24 conversational features of Murray and Carenini (EMNLP 2008), in time linear in the tokens."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids
from convsum_lib.features.context_rows import pair_ids
from convsum_lib.text import Tokens, has_quote_mark, tokenize

DESCRIPTIONS = {
    "MXS": "highest Sprob among its words",
    "MNS": "mean Sprob of its words",
    "SMS": "sum of Sprob over its words",
    "MXT": "highest Tprob among its words",
    "MNT": "mean Tprob of its words",
    "SMT": "sum of Tprob over its words",
    "TLOC": "position in the turn",
    "CLOC": "position in the conversation",
    "SLEN": "length, over the longest in the conversation",
    "SLEN2": "length, over the longest in the turn",
    "TPOS1": "time from the start to this turn",
    "TPOS2": "time from this turn to the end",
    "PPAU": "time since the previous turn",
    "SPAU": "time until the next turn",
    "DOM": "the participant's share of all words",
    "BEGAUTH": "whether this participant spoke first",
    "COS1": "likeness of the text before and after it, by Sprob",
    "COS2": "likeness of the text before and after it, by Tprob",
    "CENT1": "likeness to the rest of the conversation, by Sprob",
    "CENT2": "likeness to the rest of the conversation, by Tprob",
    "THISENT": "word entropy of the sentence",
    "PENT": "word entropy of the text before it",
    "SENT": "word entropy of the text after it",
    "CWS": "its non-stop words that occur in another turn",
}
NAMES = tuple(DESCRIPTIONS)


def conversational_features(table: pd.DataFrame, tokens: Tokens | None = None) -> pd.DataFrame:
    """The 24 features of each row, from its own conversation alone.

    Sprob(w) is the largest share of a word's occurrences that one participant holds, and Tprob(w) the same
    over turns. A ratio with nothing to divide by is 0, as are the time features of untimed conversations.

    Parameters
    ----------
    table : DataFrame
        As ``conversations.complete`` returns it. Conversations may interleave.
    tokens : Tokens, optional
        ``tokenize(table["text"])``, where the caller has it already.

    Examples
    --------
    >>> from convsum_lib.conversations import complete
    >>> table = complete(pd.DataFrame({"text": ["Ship it on Friday.", "Friday?"], "speaker": ["A", "B"]}))
    >>> conversational_features(table)[["SMS", "SLEN", "DOM", "CWS"]].to_numpy().tolist()
    [[3.5, 1.0, 0.8, 1.0], [0.5, 0.25, 0.2, 1.0]]
    """
    if table.empty:
        return pd.DataFrame(index=table.index, columns=list(NAMES), dtype=float)
    tokens = tokenize(table["text"]) if tokens is None else tokens
    conversation = pd.factorize(table["conversation"])[0]
    order = np.argsort(conversation, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))

    whole, turn = _Runs(conversation[order]), _Runs(turn_ids(table)[order])
    speaker = pair_ids(whole.ids, pd.factorize(table["speaker"])[0][order])
    length = tokens.lengths[order].astype(float)
    features = {
        "TLOC": turn.position(),
        "CLOC": whole.position(),
        "SLEN": _ratio(length, whole.reduce(np.maximum, length)),
        "SLEN2": _ratio(length, turn.reduce(np.maximum, length)),
        "DOM": _ratio(np.bincount(speaker, length)[speaker], whole.reduce(np.add, length)),
        "BEGAUTH": speaker == speaker[whole.first][whole.ids],
    }
    untimed = np.full(len(table), np.nan)
    start, end = (
        table[name].to_numpy(float)[order] if name in table else untimed for name in ("start", "end")
    )
    features |= _time_features(start, end, whole, turn)
    features |= _word_features(_count_words(tokens, place, whole), whole, turn, speaker, length)
    values = np.array([features[name] for name in NAMES], dtype=float)[:, place]
    return pd.DataFrame(values.T, index=table.index, columns=list(NAMES), copy=False)


def turn_ids(table: pd.DataFrame) -> np.ndarray:
    """A number for each row's turn: a run by one speaker, which a quotation splits and itself makes one of.

    >>> table = pd.DataFrame({"text": ["Hi.", "> When?", "Today.", "Bye."], "speaker": "A", "turn": 0})
    >>> turn_ids(table.assign(conversation="c")).tolist()
    [0, 1, 2, 2]
    """
    quoted = has_quote_mark(table["text"])
    if "quoted" in table:
        quoted = quoted | table["quoted"].to_numpy(dtype=bool)
    columns = [pd.factorize(table[name])[0] for name in ("conversation", "turn", "speaker")]
    order = np.argsort(columns[0], kind="stable")
    turns = np.empty_like(order)
    turns[order] = run_ids(*(column[order] for column in [*columns, quoted]))
    return turns


class _Runs:
    """Consecutive items grouped by ``ids``, which count up from 0. Results have a value for each item."""

    def __init__(self, ids: np.ndarray) -> None:
        self.ids = ids
        self.first = np.flatnonzero(np.diff(ids, prepend=-1))

    def reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        return operation.reduceat(values, self.first)[self.ids]

    def position(self) -> np.ndarray:
        rank = np.arange(len(self.ids)) - self.first[self.ids]
        return _ratio(rank, self.reduce(np.maximum, rank))

    def before(self, values: np.ndarray) -> np.ndarray:
        """The sum of the integers before each item in its run."""
        sums = np.cumsum(values) - values  # an overflow cancels in the difference
        return sums - sums[self.first][self.ids]

    def running(self, values: np.ndarray) -> np.ndarray:
        """Running sums of the columns of floats. Each run starts afresh, so no rounding crosses runs."""
        return pd.DataFrame(values, copy=False).groupby(self.ids, sort=False).cumsum().to_numpy()


@dataclass(frozen=True)
class _Words:
    """An entry for each distinct word of each sentence, ordered by conversation, word and sentence."""

    row: np.ndarray
    word: _Runs
    content: np.ndarray
    here: np.ndarray
    """The word's count in this sentence; ``before`` and ``after`` count it in the text to either side."""
    before: np.ndarray
    after: np.ndarray


def _count_words(tokens: Tokens, place: np.ndarray, whole: _Runs) -> _Words:
    rows = place[tokens.rows]
    # Words are numbered as they first occur in their own conversation, so no other one affects a sum's order.
    words = pair_ids(whole.ids[rows], tokens.ids)
    content = np.zeros(words.max(initial=-1) + 1, dtype=bool)
    content[words] = tokens.is_content[tokens.ids]
    entries, here = np.unique(words * len(place) + rows, return_counts=True)
    ids, row = np.divmod(entries, len(place))
    word = _Runs(ids)
    before = word.before(here)
    return _Words(row, word, content[ids], here, before, word.reduce(np.add, here) - before - here)


def _word_features(
    words: _Words, whole: _Runs, turn: _Runs, speaker: np.ndarray, length: np.ndarray
) -> dict[str, np.ndarray]:
    here, before, after = (count.astype(float) for count in (words.here, words.before, words.after))

    def per_sentence(values: np.ndarray) -> np.ndarray:
        return np.bincount(words.row, values, len(length)).astype(float, copy=False)

    def sides(quantity: list[np.ndarray], mirrored: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Add up what the sentences before each one bring, and what those after it bring."""
        left, right = (np.array([per_sentence(step) for step in steps]).T for steps in (quantity, mirrored))
        backwards = _Runs(whole.ids[-1] - whole.ids[::-1])
        return whole.running(left) - left, backwards.running(right[::-1])[::-1] - right

    features: dict[str, np.ndarray] = {}
    for letter, digit, holder in (("S", "1", speaker), ("T", "2", turn.ids)):
        pairs = pair_ids(words.word.ids, holder[words.row])
        share = words.word.reduce(np.maximum, np.bincount(pairs, here)[pairs]) / (before + here + after)
        highest = np.zeros(len(length))
        np.maximum.at(highest, words.row, share)
        total = per_sentence(share * here)
        features |= {f"MX{letter}": highest, f"MN{letter}": _ratio(total, length), f"SM{letter}": total}

        # Moving a sentence from one side to the other changes only its own words' terms in a dot product.
        weight = share * share * here
        left, right = sides(
            [weight * (2 * before + here), weight * (after - before)], [weight * (2 * after + here)]
        )
        dot = left[:, 1] - per_sentence(weight * before)
        features[f"COS{digit}"] = _cosine(dot, left[:, 0], right[:, 0])
        rest = left[:, 0] + right[:, 0] + 2 * dot
        features[f"CENT{digit}"] = _cosine(
            per_sentence(weight * (before + after)), per_sentence(weight * here), rest
        )
    features["CWS"] = per_sentence(here * (words.content & (share < 1)))

    counts = np.arange((words.before + words.here + words.after).max(initial=0) + 1)
    n_log_n = counts * np.log(np.maximum(counts, 1))
    left, right = sides(
        *(
            [here, side == 0, n_log_n[side + words.here] - n_log_n[side]]
            for side in (words.before, words.after)
        )
    )
    features["THISENT"] = _entropy(
        length, per_sentence(np.ones_like(here)), per_sentence(n_log_n[words.here])
    )
    return features | {"PENT": _entropy(*left.T), "SENT": _entropy(*right.T)}


def _time_features(start: np.ndarray, end: np.ndarray, whole: _Runs, turn: _Runs) -> dict[str, np.ndarray]:
    """A turn runs from its earliest time to its latest; overlapping turns have a negative pause."""
    begins, ends = np.fmin(start, end), np.fmax(start, end)
    first, last = whole.reduce(np.fmin, begins)[turn.first], whole.reduce(np.fmax, ends)[turn.first]
    begins, ends = np.fmin.reduceat(begins, turn.first), np.fmax.reduceat(ends, turn.first)
    pauses = np.where(np.diff(whole.ids[turn.first]) == 0, begins[1:] - ends[:-1], 0)
    seconds = {
        "TPOS1": begins - first,
        "TPOS2": last - ends,
        "PPAU": np.append(0, pauses),
        "SPAU": np.append(pauses, 0),
    }
    return {name: np.nan_to_num(_ratio(value, last - first))[turn.ids] for name, value in seconds.items()}


def _entropy(n_tokens: np.ndarray, n_types: np.ndarray, sum_n_log_n: np.ndarray) -> np.ndarray:
    """H / ((M / N) log N) for M tokens of N types, where H = log M - (sum of n log n) / M."""
    entropy = np.log(np.maximum(n_tokens, 1)) - _ratio(sum_n_log_n, n_tokens)
    return _ratio(entropy * n_types, n_tokens * np.log(np.maximum(n_types, 1)))


def _cosine(dot: np.ndarray, first_squared: np.ndarray, second_squared: np.ndarray) -> np.ndarray:
    return np.clip(_ratio(dot, np.sqrt(np.maximum(first_squared * second_squared, 0))), 0, 1)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)
