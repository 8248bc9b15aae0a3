"""Writing an ONNX graph layer by layer, with onnxruntime's fused operators."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from indexer.meaning.layout import UnusableModelError

RUNTIME = "com.microsoft"
# Without VNNI, a CPU adds two products of bytes in 16 bits, and 2 * 255 * 64 is the most that fits.
_LARGEST_WEIGHT = 64
Array = np.ndarray[Any, Any]


def in_int8(matrix: Array) -> tuple[Array, Array]:
    """Its whole steps, and the size of a step in each column."""
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
    return np.rint(matrix / scales).astype(np.int8), scales


class Graph:
    """It reads one text, so it has no padding and no mask. Values have the shape [1, tokens, width]."""

    def __init__(self, weights: Mapping[str, Array], quantised: bool) -> None:
        self.weights = weights
        self._quantised = quantised
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | Array | None, **attributes: Any) -> str:
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, count: int, operator: str, *inputs: str | Array | None, **attributes: Any) -> list[str]:
        outputs = [f"{operator}_{len(self._nodes)}_{number}" for number in range(count)]
        names = [self.constant(value) if isinstance(value, np.ndarray) else value or "" for value in inputs]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def weight(self, name: str) -> Array:
        if name not in self.weights:
            raise UnusableModelError(f"its weights lack {name}")
        return self.weights[name].astype(np.float32)

    def bias(self, layer: str) -> Array | None:
        return self.weight(f"{layer}.bias") if f"{layer}.bias" in self.weights else None

    def linear(self, value: str, layer: str, rows: slice = slice(None), by_token: bool = False) -> str:
        """`by_token` is for inputs in which a few tokens are so large that one int8 scale would blur the rest."""
        matrix, bias = self.weight(f"{layer}.weight")[rows], self.bias(layer)
        bias = None if bias is None else bias[rows]
        if not self._quantised:
            product = self.node("MatMul", value, matrix.T)
        elif by_token:
            largest = self.node("ReduceMax", self.node("Abs", value), axes=[2])
            sizes = self.node("Max", largest, np.array(1e-12, np.float32))
            product = self.node("Mul", self._int8_product(self.node("Div", value, sizes), matrix, None), sizes)
        else:
            return self._int8_product(value, matrix, bias)
        return product if bias is None else self.node("Add", product, bias)

    def _int8_product(self, value: str, matrix: Array, bias: Array | None) -> str:
        steps, scales = in_int8(matrix.T)
        zeros = np.zeros(len(scales), np.int8)
        return self.node("DynamicQuantizeMatMul", value, steps, scales, zeros, bias, domain=RUNTIME)

    def norm(self, value: str, layer: str, epsilon: float) -> str:
        scale, bias = self.weight(f"{layer}.weight"), self.bias(layer)
        bias = np.zeros_like(scale) if bias is None else bias  # onnxruntime's optimiser crashes on an empty input here
        return self.node("LayerNormalization", value, scale, bias, epsilon=epsilon)

    def attention(self, query: str, key: str, value: str, heads: int, bias: str | None = None) -> str:
        return self.node("MultiHeadAttention", query, key, value, None, None, bias, num_heads=heads, domain=RUNTIME)

    def activation(self, value: str, name: str) -> str:
        match name:
            case "gelu":
                return self.node("Gelu", value, domain=RUNTIME)
            case "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh":
                return self.node("FastGelu", value, domain=RUNTIME)
            case "silu" | "swish":
                return self.node("QuickGelu", value, alpha=1.0, domain=RUNTIME)
            case "relu":
                return self.node("Relu", value)
        raise UnusableModelError(f"its activation, {name}, is unknown")

    def first_token(self, value: str) -> str:
        return self.node("Gather", value, np.array([0]), axis=1)

    def finish(self, output: str, width: int) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info("words", onnx.TensorProto.FLOAT, [1, "tokens", width]),
            helper.make_tensor_value_info("position_ids", onnx.TensorProto.INT64, [1, "tokens"]),
        ]
        outputs = [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, [1, None, width])]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)
