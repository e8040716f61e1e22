"""The tagger's network as an ONNX graph, whose values `piigate.compact.runtime` supplies.

Every product follows a layer norm, so one fixed scale quantises its input. A scale measured on
the batch would make a text's spans depend on its neighbours.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from piigate.compact.features import CHARACTER_TABLES, WORD_TABLES
from piigate.compact.model import Model
from piigate.compact.runtime import graph_values

_INPUT_UNIT, _INPUT_ZERO = 12 / 255, 104  # covers -4.9 to 7.1 standard deviations


def with_graph(model: Model) -> Model:
    return replace(model, graph=_Graph(model).serialize())


class _Graph:
    """Builds the network node by node. Values are known by name."""

    def __init__(self, model: Model) -> None:
        self._shape = model.shape
        self._nodes: list[Any] = []
        self._constants = [_supplied(name, value) for name, value in graph_values(model).items()]
        self._inputs: dict[str, Any] = {}
        self._unit = self._constant(np.array(_INPUT_UNIT, np.float32))
        self._zero = self._constant(np.array(_INPUT_ZERO, np.uint8))

    def serialize(self) -> bytes:
        narrow, wide = self._shape.character_width, self._shape.word_width
        x = self._convolve(self._embed(*CHARACTER_TABLES), narrow, "spelling", "character")
        edges = self._rows(self._quantize(x, narrow), "edges", rank=2)
        words = self._op("Add", self._embed("vector", *WORD_TABLES), self._linear(edges, "pool"))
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

    def _embed(self, *names: str) -> str:
        return self._op("Sum", *(self._rows(f"tables.{name}", name) for name in names))

    def _quantize(self, x: str, width: int) -> str:
        normed = self._op("LayerNormalization", x, self._constant(np.ones(width, np.float32)))
        return self._op("QuantizeLinear", normed, self._unit, self._zero)

    def _linear(self, x: str, layer: str) -> str:
        steps, units, bias = (f"{layer}.{part}" for part in ("steps", "units", "bias"))
        inputs = x, steps, self._unit, units, self._zero, "", bias
        return self._op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _convolve(self, x: str, width: int, stage: str, level: str) -> str:
        for number, distance in enumerate(getattr(self._shape, stage)):
            window = self._rows(self._quantize(x, width), f"{level}_near_{distance}", rank=2)
            x = self._op("Add", x, self._op("Relu", self._linear(window, f"{stage}.{number}")))
        return x


def _supplied(name: str, value: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(value.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=value.shape)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="supplied")
    return tensor
