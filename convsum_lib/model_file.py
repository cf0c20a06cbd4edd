"""The one format of stored models: a zip of a JSON header, NumPy arrays and ONNX graphs, with no pickle."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from convsum_lib.errors import InputError
from convsum_lib.files import PACKAGE, atomic
from convsum_lib.onnx_graph import Graph

SHIPPED = PACKAGE / "models"
"""The folder of the models that come with the package."""

FORMAT = "convsum-model"
VERSION = 2
MAX_BYTES = 200_000_000
"""The most that a model may hold once unpacked."""

_HEADER = "header.json"
_PACKED_BYTES = 10_000_000  # unpacking the encoder would slow every start, and save only a quarter


@dataclass(frozen=True, eq=False)
class Model:
    """What a model file holds. It can be pickled, to travel to a worker."""

    kind: str
    """What the model is for, such as ``segmenter``."""
    features: list[str]
    """The names of its input columns, in order."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Anything else that JSON can hold."""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    graphs: dict[str, Graph] = field(default_factory=dict)


def save_model(model: Model, path: Path) -> None:
    """Write a model whole or not at all. The same model always gives the same bytes."""
    header = {"format": FORMAT, "version": VERSION, "kind": model.kind, "features": list(model.features)}
    header |= {"settings": model.settings, "arrays": sorted(model.arrays), "graphs": sorted(model.graphs)}
    members = {_HEADER: json.dumps(header, indent=1, sort_keys=True).encode()}
    for name, array in sorted(model.arrays.items()):
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    members |= {f"{name}.onnx": model.graphs[name].onnx for name in sorted(model.graphs)}
    if sum(map(len, members.values())) > MAX_BYTES:
        raise InputError(f"{path}: the model would exceed the limit of {MAX_BYTES // 10**6} MB")
    try:
        with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for name, data in members.items():
                member = zipfile.ZipInfo(name)  # dated 1980, not now
                member.create_system = 3  # the same on Windows
                packing = zipfile.ZIP_DEFLATED if len(data) < _PACKED_BYTES else zipfile.ZIP_STORED
                archive.writestr(member, data, packing)
    except OSError as error:
        raise InputError(f"{path}: cannot write the model: {error.strerror}") from None


def load_model(path: Path, kind: str) -> Model:
    """Read a model of the given kind. Any other file raises an ``InputError`` that names it and the cause."""
    try:
        with path.open("rb") as file:
            return _read(file, kind)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}") from None


def _read(file: io.BufferedReader, kind: str) -> Model:
    if file.read(2) != b"PK":
        raise InputError("not a convsum model file")
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"it holds more than a model may: the limit is {MAX_BYTES // 10**6} MB")
            header = _header(archive, kind)
            parts = {name: archive.read(name) for name in archive.namelist()}
        arrays, graphs = {}, {}
        for name in header["arrays"]:
            arrays[name] = np.load(io.BytesIO(parts[f"{name}.npy"]), allow_pickle=False)
        for name in header["graphs"]:
            graphs[name] = Graph(parts[f"{name}.onnx"])
            graphs[name].session  # noqa: B018  so that a bad graph fails here, where its file is known
        return Model(kind, list(header["features"]), dict(header["settings"]), arrays, graphs)
    except InputError:
        raise
    except Exception:  # zipfile, zlib, NumPy and ONNX Runtime share no narrower class
        raise InputError("the model file is damaged or cut short") from None


def _header(archive: zipfile.ZipFile, kind: str) -> dict[str, Any]:
    header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError("not a convsum model file")
    if header["version"] > VERSION:
        raise InputError(f"model format {header['version']} is newer than format {VERSION}; update convsum")
    if header["kind"] != kind:
        raise InputError(f"a model of kind {header['kind']!r}, where {kind!r} is needed")
    return header
