"""The tagger's network on ONNX Runtime, with 8-bit matrix products.

Every product follows a layer norm, so one fixed scale quantises its input. A scale measured on
the batch would make a text's spans depend on its neighbours.
"""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from piigate.compact.features import CHARACTER_TABLES, WORD_TABLES, Features, neighbours
from piigate.compact.model import Model

FLAG_TABLES = ("begins", "inside", "ends", "kinds")  # one row per Kind, summed over those set
KIND_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float32)
VECTOR_UNIT = 1 / 32  # of the lexicon's 8-bit vectors
_INPUT_UNIT, _INPUT_ZERO = 12 / 255, 104  # covers -4.9 to 7.1 standard deviations
_WEIGHT_LIMIT = 63  # with 7 bits, AVX2's paired products cannot saturate


class _Graph:
    """Builds the network node by node. Values are known by name."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: dict[str, Any] = {}
        self._unit = self._constant(np.array(_INPUT_UNIT, np.float32))
        self._zero = self._constant(np.array(_INPUT_ZERO, np.uint8))

    def serialize(self) -> bytes:
        narrow, wide = self._model.shape.character_width, self._model.shape.word_width
        x = self._convolve(self._embed(CHARACTER_TABLES), narrow, "spelling", "character")
        words = self._op("Add", self._meanings(), self._embed(WORD_TABLES))
        edges = self._rows(self._quantize(x, narrow), "edges", rank=2)
        words = self._op("Add", words, self._linear(edges, "pool"))
        words = self._convolve(words, wide, "context", "word")
        spread = self._linear(self._quantize(words, wide), "spread")
        x = self._op("Add", x, self._rows(spread, "word"))
        x = self._convolve(x, narrow, "boundary", "character")
        scores = self._op("LogSoftmax", self._linear(self._quantize(x, narrow), "head"))
        output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, [None, None])
        inputs = list(self._inputs.values())
        graph = helper.make_graph(self._nodes, "tagger", inputs, [output], self._constants)
        sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString())

    def _op(self, kind: str, *inputs: str, domain: str | None = None) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], domain=domain))
        return name

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _rows(self, x: str, indices: str, rank: int = 1) -> str:
        self._inputs[indices] = helper.make_tensor_value_info(
            indices, TensorProto.INT64, [None] * rank
        )
        rows = self._op("Gather", x, indices)
        return rows if rank == 1 else self._op("Flatten", rows)

    def _embed(self, names: tuple[str, ...]) -> str:
        parts = []
        for name in names:
            table = self._model.weights[f"tables.{name}"]
            table = KIND_BITS @ table if name in FLAG_TABLES else table
            parts.append(self._rows(self._constant(table), name))
        return self._op("Sum", *parts)

    def _meanings(self) -> str:
        weights = self._model.weights
        table = self._model.lexicon.vectors @ (weights["vector_in.weight"].T * VECTOR_UNIT)
        table += weights["vector_in.bias"]
        table = table.clip(0, None, table) @ weights["vector_out.weight"].T
        return self._rows(self._constant(table + weights["vector_out.bias"]), "vector")

    def _quantize(self, x: str, width: int) -> str:
        normed = self._op("LayerNormalization", x, self._constant(np.ones(width, np.float32)))
        return self._op("QuantizeLinear", normed, self._unit, self._zero)

    def _linear(self, x: str, layer: str) -> str:
        weight = self._model.weights[f"{layer}.weight"].T
        units = np.abs(weight).max(axis=0) / _WEIGHT_LIMIT
        steps = self._constant(np.rint(weight / units).astype(np.int8))
        bias = self._constant(self._model.weights[f"{layer}.bias"])
        inputs = x, steps, self._unit, self._constant(units), self._zero, "", bias
        return self._op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _convolve(self, x: str, width: int, stage: str, level: str) -> str:
        for number, distance in enumerate(getattr(self._model.shape, stage)):
            window = self._rows(self._quantize(x, width), f"{level}_near_{distance}", rank=2)
            x = self._op("Add", x, self._op("Relu", self._linear(window, f"{stage}.{number}")))
        return x


class Runtime:
    """Runs on the calling thread, without the GIL; threads may share it."""

    def __init__(self, model: Model) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # no two batches have the same shape
        self._session = onnxruntime.InferenceSession(
            _Graph(model).serialize(), options, ["CPUExecutionProvider"]
        )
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
