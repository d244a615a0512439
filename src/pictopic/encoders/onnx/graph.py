"""Writes an ONNX graph node by node, streaming its weights to a file beside it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

Operand = str | NDArray[Any] | np.generic
"""The name of a value in the graph, or a constant."""

RUNTIME_DOMAIN = "com.microsoft"
RUNTIME_OPERATORS = {"FastGelu", "Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
INLINE_BYTES = 1 << 14
PAGE_BYTES = 1 << 12


def integers(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


class Graph:
    def __init__(self, path: Path, floats: type[np.floating[Any]] = np.float32) -> None:
        """All floating-point constants get the type `floats`."""
        self._path, self._floats = path, floats
        self._weights = path.with_suffix(".weights")
        self._weights.write_bytes(b"")
        self._inputs: list[ValueInfoProto] = []
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def input(self, dtype: type[np.generic], *shape: int) -> str:
        """The graph's one input: a batch of arrays of this shape."""
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs = [helper.make_tensor_value_info("input", kind, ["batch", *shape])]
        return "input"

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Adds a node, and returns the name of its result."""
        return self.node(operator, 1, *operands, **attributes)[0]

    def node(self, operator: str, results: int, *operands: Operand, **attributes: Any) -> list[str]:
        inputs = [x if isinstance(x, str) else self._constant(np.asarray(x)) for x in operands]
        name = f"{operator}{len(self._nodes)}"
        outputs = [f"{name}.{i}" for i in range(results)]
        domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else None
        self._nodes.append(
            helper.make_node(operator, inputs, outputs, name, domain=domain, **attributes)
        )
        return outputs

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, integers(*shape))

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        if array.dtype.kind == "f":
            array = array.astype(self._floats, copy=False)
        if array.nbytes <= INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        with self._weights.open("ab") as file:
            file.write(bytes(-file.tell() % PAGE_BYTES))  # so that the runtime can map it
            place = {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def save(self, outputs: Sequence[str]) -> None:
        results = [helper.make_tensor_value_info(x, TensorProto.FLOAT, None) for x in outputs]
        graph = helper.make_graph(
            self._nodes, self._path.stem, self._inputs, results, self._constants
        )
        operator_sets = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=operator_sets, ir_version=9)
        self._path.write_bytes(model.SerializeToString())
