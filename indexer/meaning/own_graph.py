"""Adapting a model's own ONNX file: int8 products, and the table of words outside the graph."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from indexer.meaning.graph import RUNTIME, Array, in_int8
from indexer.meaning.layout import UnusableModelError


def adapt(path: Path, quantised: bool) -> tuple[onnx.ModelProto, Array | None]:
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    _read_large_weights(graph, path)
    constants = {tensor.name: tensor for tensor in graph.initializer}
    matrices = {
        name for name, tensor in constants.items() if tensor.data_type == tensor.FLOAT and len(tensor.dims) == 2
    }
    words = None
    for number, node in enumerate(graph.node):
        if node.op_type == "Gather" and node.input[0] in matrices and node.input[1] == "input_ids" and words is None:
            words = numpy_helper.to_array(constants[node.input[0]])
            graph.input.append(helper.make_tensor_value_info("words", onnx.TensorProto.FLOAT, [None] * 3))
            node.CopyFrom(helper.make_node("Identity", ["words"], node.output))
        elif quantised and node.op_type == "MatMul" and node.input[1] in matrices:
            names = [f"int8_steps_{number}", f"int8_scales_{number}"]
            arrays = in_int8(numpy_helper.to_array(constants[node.input[1]]))
            graph.initializer.extend(map(numpy_helper.from_array, arrays, names))
            node.CopyFrom(
                helper.make_node("DynamicQuantizeMatMul", [node.input[0], *names], node.output, domain=RUNTIME)
            )
    for name in matrices - {name for node in graph.node for name in node.input}:
        constants[name].CopyFrom(numpy_helper.from_array(np.zeros(0, np.float32), name))
    if all(version.domain != RUNTIME for version in model.opset_import):
        model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    by_token = [value for value in graph.output if value.name in ("last_hidden_state", "token_embeddings")]
    output = (by_token or graph.output)[0]
    if len(output.type.tensor_type.shape.dim) not in (0, 3):
        raise UnusableModelError("its ONNX file gives no vector for each token")
    del graph.output[:]
    graph.output.append(output)
    return model, words


def _read_large_weights(graph: onnx.GraphProto, path: Path) -> None:
    """From the file beside the graph. onnx's own reader refuses links, which the hub's cache is made of."""
    for tensor in graph.initializer:
        if tensor.data_location == tensor.EXTERNAL:
            place = {entry.key: entry.value for entry in tensor.external_data}
            if place["location"] not in (f"{path.name}_data", f"{path.name}.data"):
                raise UnusableModelError(f"its ONNX weights are not in {path.name}_data")
            with path.with_name(place["location"]).open("rb") as file:
                file.seek(int(place.get("offset", 0)))
                tensor.raw_data = file.read(int(place.get("length", -1)))
            tensor.data_location = tensor.DEFAULT
            del tensor.external_data[:]
