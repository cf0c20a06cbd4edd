import subprocess
import sys
from collections import Counter
from math import log, sqrt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.conversations import complete
from convsum_lib.features.conversational import NAMES, conversational_features
from convsum_lib.text import STOP_WORDS

# Three turns over 20 seconds.  Word:  budget  cut  the  now
#                               Sprob:   2/3   1/2   1    1
#                               Tprob:   1/3   1/2   1    1
TINY = complete(
    pd.DataFrame(
        [
            ("A", 0, 2, "Cut the budget."),
            ("A", 2, 4, "Now."),
            ("B", 5, 8, "Budget cut?"),
            ("A", 12, 20, "Budget."),
        ],
        columns=["speaker", "start", "end", "text"],
    )
)
BY_HAND = {
    "MXS": [1, 1, 2 / 3, 2 / 3],
    "MNS": [13 / 18, 1, 7 / 12, 2 / 3],
    "SMS": [13 / 6, 1, 7 / 6, 2 / 3],
    "MXT": [1, 1, 1 / 2, 1 / 3],
    "MNT": [11 / 18, 1, 5 / 12, 1 / 3],
    "SMT": [11 / 6, 1, 5 / 6, 1 / 3],
    "TLOC": [0, 1, 0, 0],
    "CLOC": [0, 1 / 3, 2 / 3, 1],
    "SLEN": [1, 1 / 3, 2 / 3, 1 / 3],
    "SLEN2": [1, 1 / 3, 1, 1],
    "TPOS1": [0, 0, 5 / 20, 12 / 20],
    "TPOS2": [16 / 20, 16 / 20, 12 / 20, 0],
    "PPAU": [0, 0, 1 / 20, 4 / 20],
    "SPAU": [1 / 20, 1 / 20, 4 / 20, 0],
    "DOM": [5 / 7, 5 / 7, 2 / 7, 5 / 7],
    "BEGAUTH": [1, 1, 0, 1],
    # In sixths, the weights of (budget, cut, the, now) are (4, 3, 6, 6) and (2, 3, 6, 6).
    "COS1": [0, 41 / sqrt(61 * 73), 16 / sqrt(97 * 16), 0],
    "COS2": [0, 17 / sqrt(49 * 25), 4 / sqrt(85 * 4), 0],
    "CENT1": [41 / sqrt(61 * 109), 0, 41 / sqrt(25 * 145), 32 / sqrt(16 * 172)],
    "CENT2": [17 / sqrt(49 * 61), 0, 17 / sqrt(13 * 97), 8 / sqrt(4 * 124)],
    "THISENT": [1, 0, 1, 0],
    "PENT": [0, 1, 1, (log(6) - 4 * log(2) / 6) / (6 / 4 * log(4))],
    "SENT": [1.5 * log(2) / (4 / 3 * log(3)), (log(3) - 2 * log(2) / 3) / (3 / 2 * log(2)), 0, 0],
    "CWS": [2, 0, 2, 1],
}


@pytest.mark.parametrize("name", NAMES)
def test_by_hand(name):
    assert conversational_features(TINY)[name].tolist() == pytest.approx(BY_HAND[name])


@pytest.mark.parametrize(
    "quotation", [{"text": ["Hi.", "Well.", "> When?", "Today.", "Bye."]}, {"quoted": [0, 0, 1, 0, 0]}]
)
def test_a_quotation_splits_its_message(quotation):
    message = {"text": ["Hi.", "Well.", "When?", "Today.", "Bye."], "speaker": "A", "turn": 0}
    assert conversational_features(complete(pd.DataFrame(message | quotation))).TLOC.tolist() == [
        0,
        1,
        0,
        0,
        1,
    ]


def test_a_message_is_an_instant():
    thread = pd.DataFrame(
        {"text": list("abc"), "speaker": list("ABA"), "start": 1e9 + np.array([0, 25, 100])}
    )
    times = conversational_features(complete(thread))[["TPOS1", "TPOS2", "PPAU", "SPAU"]]
    assert times.to_numpy().tolist() == [[0, 1, 0, 0.25], [0.25, 0.75, 0.25, 0.75], [1, 0, 0.75, 0]]


@pytest.mark.parametrize("texts", [[], [""], ["...", "?"], ["One sentence."], ["", "Word", "-"]])
def test_finite_on_bare_text(texts):
    features = conversational_features(complete(pd.DataFrame({"text": texts})))
    assert features.shape == (len(texts), 24)
    assert np.isfinite(features.to_numpy()).all()


def plain_features(rows):
    """One conversation's features straight from their definitions, in quadratic time."""
    words = [row.text.replace(">", "").split() for row in rows]
    marks = [(row.speaker, row.text.startswith(">")) for row in rows]
    turns = np.cumsum([i > 0 and marks[i] != marks[i - 1] for i in range(len(rows))])
    everything = Counter(sum(words, []))

    def ratio(top, bottom):
        return top / bottom if bottom > 0 and not np.isnan(top) else 0

    def prob(holders):
        held = Counter((holder, w) for holder, some in zip(holders, words, strict=True) for w in some)
        return {w: max(held[holder, w] for holder in holders) / n for w, n in everything.items()}

    def cosine(first, second, weight):
        a, b = (np.array([side.count(w) * weight[w] for w in everything]) for side in (first, second))
        return ratio(a @ b, sqrt(a @ a * (b @ b)))

    def entropy(some):
        shares = np.array(list(Counter(some).values())) / max(len(some), 1)
        return ratio(-(shares * np.log(shares)).sum(), ratio(len(some), len(shares)) * log(len(shares) or 1))

    def span(*chosen):
        times = [
            t for row, turn in zip(rows, turns, strict=True) if turn in chosen for t in (row.start, row.end)
        ]
        times = [t for t in times if not np.isnan(t)]
        return min(times, default=np.nan), max(times, default=np.nan)

    first, last = span(*turns)
    for i, (row, own, turn) in enumerate(zip(rows, words, turns, strict=True)):
        before, after = sum(words[:i], []), sum(words[i + 1 :], [])
        mates = np.flatnonzero(turns == turn)
        elsewhere = {w for j, some in enumerate(words) if j not in mates for w in some}
        spoken = sum(len(words[j]) for j, other in enumerate(rows) if other.speaker == row.speaker)
        found = {
            "TLOC": ratio(i - mates[0], len(mates) - 1),
            "CLOC": ratio(i, len(rows) - 1),
            "SLEN": ratio(len(own), max(map(len, words))),
            "SLEN2": ratio(len(own), max(len(words[j]) for j in mates)),
            "TPOS1": ratio(span(turn)[0] - first, last - first),
            "TPOS2": ratio(last - span(turn)[1], last - first),
            "PPAU": ratio(span(turn)[0] - span(turn - 1)[1], last - first),
            "SPAU": ratio(span(turn + 1)[0] - span(turn)[1], last - first),
            "DOM": ratio(spoken, everything.total()),
            "BEGAUTH": row.speaker == rows[0].speaker,
            "THISENT": entropy(own),
            "PENT": entropy(before),
            "SENT": entropy(after),
            "CWS": sum(w in elsewhere and w not in STOP_WORDS for w in own),
        }
        for letter, digit, weight in (("S", 1, prob([r.speaker for r in rows])), ("T", 2, prob(turns))):
            values = [weight[w] for w in own]
            found[f"MX{letter}"], found[f"SM{letter}"] = max(values, default=0), sum(values)
            found[f"MN{letter}"] = ratio(sum(values), len(values))
            found[f"COS{digit}"] = cosine(before, after, weight)
            found[f"CENT{digit}"] = cosine(own, before + after, weight)
        yield [found[name] for name in NAMES]


TIME = st.sampled_from([np.nan, 0, 1.5, 4, 9, 30])
TEXT = st.lists(st.sampled_from([">", "the", "we", "plan", "cost", "red", "chip"]), max_size=6).map(" ".join)
TABLES = st.lists(
    st.tuples(st.sampled_from("xyz"), st.sampled_from(["", "A", "B"]), TIME, TIME, TEXT),
    min_size=1,
    max_size=25,
).map(lambda rows: pd.DataFrame(rows, columns=["conversation", "speaker", "start", "end", "text"]))


@given(TABLES)
def test_interleaved_conversations_each_match_the_definitions(table):
    table = complete(table.set_axis(table.index[::-1]))
    features = conversational_features(table)
    for _, rows in table.groupby("conversation"):
        np.testing.assert_allclose(
            features.loc[rows.index], list(plain_features(list(rows.itertuples()))), atol=1e-9
        )
        pd.testing.assert_frame_equal(
            features.loc[rows.index], conversational_features(rows), check_exact=True
        )


def test_imports_nothing_slow():
    code = "import sys, convsum_lib.features.conversational; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sklearn", "nltk"} & set(modules)
