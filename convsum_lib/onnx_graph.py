"""ONNX graphs, which run without the library that trained them and are safe to store."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from convsum_lib.errors import InputError

# ONNX Runtime reports to its makers unless this is set before anything, skl2onnx included, imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_OPSETS = {"": 17, "ai.onnx.ml": 3}
_CHECKED_ROWS = 2_000


@dataclass(frozen=True)
class Graph:
    """A model with one input. Pickling keeps the graph and drops its session."""

    onnx: bytes

    def predict(self, features: ArrayLike) -> np.ndarray:
        """A regressor's prediction for each row, or a binary classifier's probability of class 1."""
        matrix = np.ascontiguousarray(features, dtype=np.float32)
        if not len(matrix):
            return np.zeros(0)
        return self.run(matrix)[:, -1].astype(float)

    def run(self, inputs: np.ndarray) -> np.ndarray:
        """The graph's last output."""
        return self.session.run(None, {"X": inputs})[-1]

    @cached_property
    def session(self) -> Any:
        """The ONNX Runtime session, made on first use."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the same sums on every machine; joblib spreads the work
        options.log_severity_level = 4
        return onnxruntime.InferenceSession(
            self.onnx, options, providers=["CPUExecutionProvider"], enable_fallback=False
        )

    def __reduce__(self) -> tuple[type["Graph"], tuple[bytes]]:
        return Graph, (self.onnx,)


def to_graph(estimator: Any, features: ArrayLike) -> Graph:
    """Convert a fitted regressor or binary classifier, and check it on rows such as it was fitted on.

    Fit on ``float32``, which is what the graph compares. Histogram gradient boosting converts with its
    handling of NaN; random forests and extra trees do not, so fill their missing values first.

    >>> from sklearn.tree import DecisionTreeRegressor
    >>> tree = DecisionTreeRegressor().fit([[0], [1]], [5, 7])
    >>> to_graph(tree, [[0], [1]]).predict([[0.2], [0.9]]).tolist()
    [5.0, 7.0]
    """
    try:
        from skl2onnx import to_onnx
    except ImportError:
        raise InputError(
            'writing a trained model needs skl2onnx: install convsum with its "train" extra'
        ) from None

    rows = np.asarray(features, dtype=np.float32)
    rows = rows[:: len(rows) // _CHECKED_ROWS + 1]
    classifies = hasattr(estimator, "predict_proba")
    options = {"zipmap": False} if classifies else None
    converted = to_onnx(estimator, rows[:1], name="model", options=options, target_opset=_OPSETS)
    opsets = sorted({(opset.domain, opset.version) for opset in converted.opset_import})
    del converted.opset_import[:]  # their order changes from one process to the next
    for domain, version in opsets:
        converted.opset_import.add(domain=domain, version=version)
    graph = Graph(converted.SerializeToString())
    expected = estimator.predict_proba(rows)[:, -1] if classifies else estimator.predict(rows)
    # A value within rounding of a threshold may take the other branch; more than a few mean a wrong graph.
    if np.mean(~np.isclose(graph.predict(rows), expected, rtol=1e-3, atol=1e-4)) > 0.02:
        raise ValueError(f"the ONNX graph of {type(estimator).__name__} does not give its predictions")
    return graph
