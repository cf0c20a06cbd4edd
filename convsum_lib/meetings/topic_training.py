"""Train the topic segmenter on meetings whose topics are known."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches

from convsum_lib.cache import cached
from convsum_lib.conversations import run_ids
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.segmentation import pk
from convsum_lib.features.scaling import standard_scores
from convsum_lib.meetings.topic_cues import BUCKETS, CUES, cue_entries, cue_scores
from convsum_lib.meetings.topic_features import Columns, gap_features
from convsum_lib.meetings.topics import KIND, numbered, peaks, smooth
from convsum_lib.model_file import Model
from convsum_lib.onnx_graph import to_graph
from convsum_lib.parallel import progress
from convsum_lib.text import tokenize

_THRESHOLDS = np.arange(0.2, 0.81, 0.05).round(2)
_FOLDS = 4
_NEAR = range(-3, 4)  # a gap this close to a boundary counts as one
_ORDINARY_KEPT = 0.2  # the share of the other gaps that a network trains on


def _as_captions(meeting: pd.DataFrame) -> pd.DataFrame:
    """Without hesitations and most replies of a word or two, as meeting software writes a transcript."""
    text = meeting["text"].str.replace(r"(?i)\b(u[mh]|m+|hm+|huh)\b\W*", "", regex=True)
    words = tokenize(text).lengths
    return meeting.assign(text=text)[(words > 2) | ((words > 0) & (np.arange(len(text)) % 4 == 0))]


FORMS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "complete": lambda meeting: meeting,
    "no times": lambda meeting: meeting.assign(start=np.nan, end=np.nan),
    "no speakers": lambda meeting: meeting.assign(speaker=""),
    "captions": _as_captions,
    "text only": lambda meeting: meeting.assign(start=np.nan, end=np.nan, speaker=""),
}
"""The forms in which a transcript may arrive. Training sees every meeting in each."""


@dataclass(frozen=True)
class _Network:
    """A fitted network in the place of its ONNX graph, which only a model file needs."""

    classifier: MLPClassifier
    examples: np.ndarray

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self.classifier.predict_proba(inputs)[:, 1].astype(float)


def storable(trained: Model) -> Model:
    """What ``train_segmenter`` gave, ready for ``save_model``. This needs the ``train`` extra."""
    networks: dict[str, Any] = trained.graphs
    return replace(
        trained, graphs={name: to_graph(one.classifier, one.examples) for name, one in networks.items()}
    )


@cached
def train_segmenter(meetings: pd.DataFrame, seed: int = 0) -> Model:
    """Fit cue words, networks and a threshold to contiguous conversations with a ``topic`` on every row.

    One set of cue weights and one network are fitted without each of four folds. What they say of the fold
    that they did not see chooses the threshold; the model is their average.
    """
    meetings = meetings.reset_index(drop=True)
    splits = folds(meetings, _FOLDS, seed)
    cues = _fit_cues(meetings, [train for train, _ in splits], seed)
    names, features, gaps = _examples(meetings, [test for _, test in splits], cues)
    scaler = StandardScaler()
    for batch in gen_batches(len(features), 50_000):  # all at once, it would copy them in double precision
        scaler.partial_fit(features[batch])
    mean, scale = scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)
    inputs, near = standard_scores(features, mean, scale), _after_boundary(gaps, _NEAR)
    random, scores = np.random.default_rng(seed), np.zeros(len(gaps))
    graphs: dict[str, Any] = {}
    for fold in progress(range(len(splits)), "topic segmenter"):
        held_out = gaps["fold"].to_numpy() == fold
        train = ~held_out & (near | (random.random(len(gaps)) < _ORDINARY_KEPT))
        network = MLPClassifier((64,), alpha=0.1, batch_size=256, max_iter=6, random_state=seed + fold)
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # few epochs by design
            network.fit(inputs[train], near[train])
        graphs[f"network{fold}"] = _Network(network, inputs[:200].copy())
        scores[held_out] = graphs[f"network{fold}"].predict(inputs[held_out])
    errors = _pk_by_threshold(gaps.assign(score=scores)[gaps["form"] == 0])
    settings = {"threshold": float(_THRESHOLDS[errors.argmin()]), "thresholds": _THRESHOLDS.tolist()}
    settings["held_out_pk"] = {"complete": errors.tolist()}
    arrays = {"cues": cues.mean(axis=0).astype(np.float16), "mean": mean, "scale": scale}
    return Model(KIND, names, settings, arrays, graphs)


def phrase_matrix(texts: pd.Series) -> csr_array:
    """Utterances by hashed words and word pairs, as ``cue_scores`` weighs them."""
    rows, buckets, values = cue_entries(tokenize(texts))
    return csr_array((values, (rows.astype(np.int32), buckets.astype(np.int32))), shape=(len(texts), BUCKETS))


def _after_boundary(meetings: pd.DataFrame, steps: range | tuple[int, ...]) -> np.ndarray:
    """The rows that come one of ``steps`` after the first row of a topic, other than a meeting's first."""
    meeting = run_ids(meetings["conversation"])
    starts = np.flatnonzero((np.diff(run_ids(meetings["topic"])) > 0) & (np.diff(meeting) == 0)) + 1
    rows = np.add.outer(starts, steps).clip(0, len(meeting) - 1)
    return np.isin(np.arange(len(meeting)), rows[meeting[rows] == meeting[starts, None]])


def _fit_cues(meetings: pd.DataFrame, training_rows: list[np.ndarray], seed: int) -> np.ndarray:
    """Weights by fold, cue and bucket. A phrase must occur in a twentieth of the meetings to get one."""
    phrases, meeting = phrase_matrix(meetings["text"]), run_ids(meetings["conversation"])
    rows, buckets = phrases.nonzero()
    spread = np.bincount(pd.unique(meeting[rows] * BUCKETS + buckets) % BUCKETS, minlength=BUCKETS)
    common = spread >= max(2, meeting[-1] // 20)
    phrases = phrases[:, common]
    weights = np.zeros((len(training_rows), len(CUES), BUCKETS))
    for cue, steps in enumerate(CUES.values()):
        target = _after_boundary(meetings, steps)
        for fold, train in enumerate(training_rows):
            model = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=seed)
            weights[fold, cue, common] = model.fit(phrases[train], target[train]).coef_[0]
    return weights


def _examples(
    meetings: pd.DataFrame, held_out_rows: list[np.ndarray], cues: np.ndarray
) -> tuple[list[str], np.ndarray, pd.DataFrame]:
    """Feature names, features, and what is known of each gap, for every meeting in every form."""
    blocks: list[np.ndarray] = []
    gaps: list[pd.DataFrame] = []
    for fold, rows in enumerate(held_out_rows):
        for _, original in meetings.iloc[rows].groupby("conversation", sort=False):
            forms = {name: degrade(original) for name, degrade in FORMS.items()}
            read: dict[str, tuple[Columns, np.ndarray]] = {}
            for names in ([name for name in forms if name != "captions"], ["captions"]):  # by their words
                tokens = tokenize(forms[names[0]]["text"])
                found = gap_features(map(forms.__getitem__, names), tokens, cue_scores(tokens, cues[fold]))
                read |= {name: (columns, tokens.lengths) for name, columns in zip(names, found, strict=True)}
            for form, (name, meeting) in enumerate(forms.items()):
                columns, words = read[name]
                blocks.append(np.array(list(columns.values()), dtype=np.float32).T)
                known = {"conversation": len(gaps), "form": form, "fold": fold, "words": words}
                gaps.append(pd.DataFrame({"topic": meeting["topic"].to_numpy(), **known}))
    return list(columns), np.concatenate(blocks), pd.concat(gaps, ignore_index=True)


def _pk_by_threshold(gaps: pd.DataFrame) -> np.ndarray:
    """The mean Pk at each threshold."""
    errors = []
    for _, meeting in gaps.groupby("conversation"):
        scores, words = smooth(meeting["score"].to_numpy()), meeting["words"].to_numpy()
        guesses = [numbered(peaks(scores, words, threshold), len(words)) for threshold in _THRESHOLDS]
        errors.append([pk(meeting["topic"], guess) for guess in guesses])
    return np.mean(errors, axis=0).round(4)
