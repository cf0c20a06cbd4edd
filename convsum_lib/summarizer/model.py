"""A summarizer as a model file."""

import functools
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.conversations import MODALITIES, complete
from convsum_lib.errors import InputError
from convsum_lib.features.context import Context, context_features
from convsum_lib.features.context_wording import BUCKETS, Wording, sparse_wording, wording_features
from convsum_lib.model_file import SHIPPED, Model, load_model, save_model
from convsum_lib.onnx_graph import Graph
from convsum_lib.summarizer.encoder import Encoder
from convsum_lib.summarizer.network import HEADS, Network
from convsum_lib.summarizer.scorer import Scorer, Summarizer

SHIPPED_FILE = SHIPPED / "summarizer.model"
ENCODER_FILE = SHIPPED / "encoder.model"
ENCODER = "encoder"
"""The name of the shipped model followed by the encoder. A file of that name comes first."""

# By head, as chosen on held-out conversations outside the test sets. The encoder saw no mail that people
# labelled, so there it leaves the first head alone. Its picks are better, so they count for more.
_ENCODER_SHARES = {"email": np.array([0, *[0.6] * 6]), "meeting": np.array([0.6] * 7)}
_ENCODER_MIXES = {"email": np.array([0.4, 0.6, *[0] * 5]), "meeting": np.array([0.7, 0.3, *[0] * 5])}

_KIND = "summarizer"
_ARRAYS = ("center", "scale", "mix", "trust", "linear", "bounds", "bias", "own_wording")


def save(summarizer: Summarizer, path: Path, **notes: object) -> None:
    """Write a summarizer as one model file, with any ``notes`` among its settings."""
    arrays: dict[str, np.ndarray] = {}
    graphs: dict[str, Graph] = {}
    for modality, scorer in summarizer.items():
        parts = {name: getattr(scorer, name) for name in _ARRAYS} | {"weights": scorer.wording.weights}
        for number, learner in enumerate(scorer.learners):
            if isinstance(learner, Graph):
                graphs[f"{modality}.{number}"] = learner
            else:
                parts |= {f"{number}.{name}": part for name, part in learner._asdict().items()}
        arrays |= {f"{modality}.{name}": part.astype(np.float32) for name, part in parts.items()}
        arrays[f"{modality}.known"] = scorer.wording.known
        if scorer.encoder:  # a copy, so that the file keeps its scores when the package's encoder changes
            arrays[f"{modality}.encoder_share"] = scorer.encoder_share
            packed = _pack_encoder(scorer.encoder)
            arrays, graphs = arrays | packed.arrays, graphs | packed.graphs
    names = {modality: scorer.names for modality, scorer in summarizer.items()}
    used = sorted({name for scorer in summarizer.values() for name in scorer.names})
    save_model(Model(_KIND, used, {"inputs": names, **notes}, arrays, graphs), path)


def save_encoder(encoder: Encoder, path: Path) -> None:
    """Write an encoder alone."""
    save_model(_pack_encoder(encoder), path)


def with_encoder(summarizer: Summarizer) -> Summarizer:
    """A first stage followed by the shipped encoder."""
    return {
        kind: replace(
            scorer,
            encoder=_shipped_encoder(),
            encoder_share=_ENCODER_SHARES[kind],
            mix=_ENCODER_MIXES[kind].astype(np.float32),  # as a file stores it
        )
        for kind, scorer in summarizer.items()
    }


def load(model: Summarizer | str | os.PathLike[str] | None = None) -> Summarizer:
    """The summarizer in a file, the shipped one for ``None``, or that and its second stage for ``"encoder"``.

    One that is loaded already is passed on.
    """
    if model is None:
        return _shipped()
    if isinstance(model, str | os.PathLike) and os.fspath(model) == ENCODER and not Path(ENCODER).is_file():
        return with_encoder(_shipped())
    if isinstance(model, str | os.PathLike):
        return _read(Path(model))
    if isinstance(model, Mapping) and all(isinstance(model.get(kind), Scorer) for kind in MODALITIES):
        return model
    raise InputError(f"model is the path of a model file, not {type(model).__name__}")


@functools.cache
def _shipped() -> Summarizer:
    return _unpack(load_model(SHIPPED_FILE, _KIND))


@functools.cache
def _shipped_encoder() -> Encoder:
    return _unpack_encoder(load_model(ENCODER_FILE, "encoder"))


def _pack_encoder(encoder: Encoder) -> Model:
    vocabulary = np.frombuffer("\n".join(encoder.vocabulary).encode(), dtype=np.uint8)
    arrays = {"vocabulary": vocabulary, "by_distance": encoder.by_distance}
    return Model("encoder", [], {}, arrays, {"encoder": encoder.graph})


def _unpack_encoder(stored: Model) -> Encoder:
    vocabulary = stored.arrays["vocabulary"].tobytes().decode().split("\n")
    return Encoder(stored.graphs["encoder"], vocabulary, stored.arrays["by_distance"])


def _read(path: Path) -> Summarizer:
    stored = load_model(path, _KIND)
    table = complete(pd.DataFrame({"text": ["a"]}))
    trial = context_features(table)
    wording = wording_features(trial, np.zeros((1, len(HEADS))), HEADS)
    if unknown := set(stored.features) - set(trial.features) - set(wording):
        raise InputError(f"{path}: the model needs the feature {min(unknown)!r}; update convsum")
    try:
        summarizer = _unpack(stored)
        sound = all(np.isfinite(array).all() for array in stored.arrays.values())
        sound &= all(_is_sound(scorer, table, trial) for scorer in summarizer.values())
    except Exception:  # NumPy and ONNX Runtime share no narrower class
        sound = False
    if not sound:
        raise InputError(f"{path}: the model file is damaged")
    return summarizer


def _unpack(stored: Model) -> Summarizer:
    encoder = _unpack_encoder(stored) if "vocabulary" in stored.arrays else None
    return {modality: _scorer(stored, modality, encoder) for modality in MODALITIES}


def _scorer(stored: Model, modality: str, encoder: Encoder | None) -> Scorer:
    arrays = {
        name.partition(".")[2]: part for name, part in stored.arrays.items() if name.startswith(modality)
    }
    if "wording" in arrays:  # version 1: one head, and a weight for every bucket
        wording, arrays["mix"] = sparse_wording(arrays["wording"]), np.ones(1)
    else:
        wording = Wording(arrays["known"], arrays["weights"])
    graphs = [graph for name, graph in sorted(stored.graphs.items()) if name.startswith(modality)]
    numbers = range(sum(name.endswith(".hidden") for name in arrays))
    networks = [Network(*(arrays[f"{number}.{name}"] for name in Network._fields)) for number in numbers]
    names = stored.settings["inputs"][modality]
    parts: dict[str, Any] = {name: arrays[name] for name in _ARRAYS}
    if "encoder_share" in arrays:
        parts |= {"encoder": encoder, "encoder_share": arrays["encoder_share"]}
    return Scorer(names, graphs or networks, wording=wording, **parts)


def _is_sound(scorer: Scorer, table: pd.DataFrame, trial: Context) -> bool:
    whole = scorer.own_wording.shape == (BUCKETS,) and bool(scorer.learners)
    return whole and scorer.judge(table, trial).odds.shape == (1,)
