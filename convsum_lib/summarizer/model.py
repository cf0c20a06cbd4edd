"""A trained summarizer: how it scores sentences, and how it is stored."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib.conversations import MODALITIES
from convsum_lib.errors import InputError
from convsum_lib.features.context import Context, Features, context_features
from convsum_lib.features.context_wording import BUCKETS, buckets, wording_features, wording_score
from convsum_lib.model_file import SHIPPED, Model, load_model, save_model
from convsum_lib.onnx_graph import Graph

SHIPPED_FILE = SHIPPED / "summarizer.model"
_KIND = "summarizer"

MOST_DEVIATIONS = 4
"""How far from its mean a feature may count."""

OPTIONAL = ("speakers.share", "times.seconds", "quotes.later")
"""A feature from each family that a table may lack. The learners are told which are missing."""


def standardize(matrix: np.ndarray, names: list[str], center: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The learners' input: standard scores, missing ones at 0, then which families are missing."""
    missing = np.isnan(matrix[:, [names.index(name) for name in OPTIONAL]])
    standard = np.clip(
        (matrix - center) / np.where(scale > 0, scale, np.inf), -MOST_DEVIATIONS, MOST_DEVIATIONS
    )
    return np.hstack([np.where(np.isnan(standard), 0, standard), missing], dtype=np.float32)


def stack(features: Features, names: list[str]) -> np.ndarray:
    """The named features as the columns of a matrix."""
    return np.array([features[name] for name in names], dtype=np.float32).T


def log_odds(probability: np.ndarray) -> np.ndarray:
    """The inverse of ``probability_of``, kept finite."""
    probability = np.clip(probability, 1e-5, 1 - 1e-5)
    return np.log(probability / (1 - probability))


def probability_of(odds: np.ndarray) -> np.ndarray:
    """The logistic function."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


@dataclass(frozen=True, eq=False)
class Scorer:
    """The model for one kind of conversation.

    A sentence's log-odds are ``trust`` times those of the learners' mean probability, plus a linear part.
    As trained, that part is the prior that long sentences matter; ``adapt`` adds a user's own taste to it.
    """

    names: list[str]
    learners: list[Graph]
    center: np.ndarray
    scale: np.ndarray
    wording: np.ndarray
    """A weight for each bucket of words; their score is among the learners' features."""
    trust: np.ndarray
    linear: np.ndarray
    """A weight for each input column."""
    bounds: np.ndarray
    """The lowest and highest value of each column that the linear part believes."""
    bias: np.ndarray
    own_wording: np.ndarray
    """A weight for each bucket of words, straight into the log-odds."""

    def inputs(self, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """The input matrix, and each sentence's score by ``own_wording``."""
        found = buckets(context.tokens)
        wording = wording_score(context.tokens, found, self.wording)
        matrix = stack(context.features | wording_features(context, wording), self.names)
        own = wording_score(context.tokens, found, self.own_wording)
        return standardize(matrix, self.names, self.center, self.scale), own

    def odds(self, inputs: np.ndarray, own: np.ndarray) -> np.ndarray:
        """The log-odds that each sentence belongs in the summary."""
        learned = log_odds(np.mean([learner.predict(inputs) for learner in self.learners], axis=0))
        bounded = np.clip(inputs, *self.bounds)
        weighted = sum(bounded[:, i].astype(float) * self.linear[i] for i in np.flatnonzero(self.linear))
        return self.trust * learned + weighted + self.bias + own


Summarizer = Mapping[str, Scorer]
"""A scorer for each modality. It can be pickled, to travel to a worker."""

_ARRAYS = [field.name for field in fields(Scorer) if field.name not in ("names", "learners")]


def save(summarizer: Summarizer, path: Path, **notes: object) -> None:
    """Write a summarizer as one model file, with any ``notes`` among its settings."""
    arrays: dict[str, np.ndarray] = {}
    graphs: dict[str, Graph] = {}
    for modality, scorer in summarizer.items():
        arrays |= {f"{modality}.{name}": getattr(scorer, name).astype(np.float32) for name in _ARRAYS}
        graphs |= {f"{modality}.{number}": graph for number, graph in enumerate(scorer.learners)}
    names = {modality: scorer.names for modality, scorer in summarizer.items()}
    used = sorted({name for scorer in summarizer.values() for name in scorer.names})
    save_model(Model(_KIND, used, {"inputs": names, **notes}, arrays, graphs), path)


def load(model: Summarizer | str | os.PathLike[str] | None = None) -> Summarizer:
    """The summarizer in a file; the shipped one for ``None``. One that is loaded already is passed on."""
    if model is None:
        return _shipped()
    if isinstance(model, str | os.PathLike):
        return _read(Path(model))
    if isinstance(model, Mapping) and all(isinstance(model.get(kind), Scorer) for kind in MODALITIES):
        return model
    raise InputError(f"model is the path of a model file, not {type(model).__name__}")


@functools.cache
def _shipped() -> Summarizer:
    return _unpack(load_model(SHIPPED_FILE, _KIND))


def _read(path: Path) -> Summarizer:
    stored = load_model(path, _KIND)
    trial = context_features(pd.DataFrame(dict(text=["a"], conversation=0, speaker="", turn=0, modality="")))  # noqa: C408
    unknown = set(stored.features) - set(trial.features) - set(wording_features(trial, np.zeros(1)))
    if unknown:
        raise InputError(f"{path}: the model needs the feature {min(unknown)!r}; update convsum")
    try:
        summarizer = _unpack(stored)
        sound = all(_is_sound(scorer, trial) for scorer in summarizer.values())
    except Exception:  # NumPy and ONNX Runtime share no narrower class
        sound = False
    if not sound:
        raise InputError(f"{path}: the model file is damaged")
    return summarizer


def _unpack(stored: Model) -> Summarizer:
    return {
        modality: Scorer(
            stored.settings["inputs"][modality],
            [graph for name, graph in sorted(stored.graphs.items()) if name.startswith(modality)],
            **{name: stored.arrays[f"{modality}.{name}"] for name in _ARRAYS},
        )
        for modality in MODALITIES
    }


def _is_sound(scorer: Scorer, trial: Context) -> bool:
    finite = all(np.isfinite(getattr(scorer, name)).all() for name in _ARRAYS)
    whole = scorer.wording.shape == scorer.own_wording.shape == (BUCKETS,) and bool(scorer.learners)
    return finite and whole and scorer.odds(*scorer.inputs(trial)).shape == (1,)
