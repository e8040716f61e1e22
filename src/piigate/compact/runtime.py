"""The tagger's network on ONNX Runtime, with 8-bit matrix products.

A model stores its graph without values, so that loading needs no `onnx` package (whose import
takes longer than all the rest). `graph_values` derives them from the weights.
"""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from piigate.compact.features import CHARACTER_TABLES, WORD_TABLES, Features, neighbours
from piigate.compact.model import Model

FLAG_TABLES = ("begins", "inside", "ends", "kinds")  # one row per WordKind, summed over those set
KIND_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float32)
VECTOR_UNIT = 1 / 32  # of the lexicon's 8-bit vectors
_WEIGHT_LIMIT = 63  # with 7 bits, AVX2's paired products cannot saturate


def graph_values(model: Model) -> dict[str, NDArray[Any]]:
    """Embedding tables, and each layer's quantised matrix, units and bias."""
    weights = model.weights
    meanings = model.lexicon.vectors @ (weights["vector_in.weight"].T * VECTOR_UNIT)
    meanings += weights["vector_in.bias"]
    meanings = meanings.clip(0, None, meanings) @ weights["vector_out.weight"].T
    values = {"tables.vector": meanings + weights["vector_out.bias"]}
    for name in (*CHARACTER_TABLES, *WORD_TABLES):
        table = weights[f"tables.{name}"]
        values[f"tables.{name}"] = KIND_BITS @ table if name in FLAG_TABLES else table
    for name in sorted(weights):
        layer, _, part = name.rpartition(".")
        if part == "weight" and not layer.startswith("vector"):
            units = np.abs(weights[name]).max(axis=1) / _WEIGHT_LIMIT
            values[f"{layer}.steps"] = np.rint(weights[name].T / units).astype(np.int8, order="C")
            values[f"{layer}.units"] = units
            values[f"{layer}.bias"] = weights[f"{layer}.bias"]
    return values


class OnnxNetwork:
    """Runs on the calling thread, without the GIL; threads may share it."""

    def __init__(self, model: Model) -> None:
        # Official builds report usage over the network unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # no two batches have the same shape
        values = graph_values(model)
        self._values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, values.values()))
        options.add_external_initializers(list(values), self._values)
        self._session = onnxruntime.InferenceSession(model.graph, options, ["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]

    def __call__(self, features: Features) -> NDArray[np.float32]:
        """Log-probabilities of the classes for each character."""
        feed = {"edges": np.stack([features["first"], features["last"]], 1)}
        for name in self._inputs:
            level, near, distance = name.partition("_near_")
            if near:
                feed[name] = neighbours(features[f"{level}_owner"], int(distance))
            elif name in features:
                feed[name] = features[name]
        scores: NDArray[np.float32] = self._session.run(None, feed)[0]
        return scores
