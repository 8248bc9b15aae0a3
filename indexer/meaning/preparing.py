"""Turning a model's files into a folder that opens quickly and runs in int8."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
import onnx
from safetensors.numpy import load_file

from indexer.meaning import architectures, own_graph
from indexer.meaning.encoder import GRAPH, HEAD, SETTINGS, WORDS, Encoder
from indexer.meaning.graph import Array
from indexer.meaning.layout import Layout, UnusableModelError, read_json, read_layout
from indexer.meaning.model_id import ModelId
from indexer.meaning.tokens import Tokens, write_tokens


def prepare(source: Path, names: list[str], target: Path, quantised: bool = True) -> None:
    try:
        layout = read_layout(source, names)
        _write(layout, target, quantised)
        # The longest text shows whether the model has as many positions as it says.
        trial = Encoder(ModelId(str(source), ""), target, threads=1).passages(["a " * layout.reading.max_tokens])
    except (UnusableModelError, OSError):
        raise
    except Exception as error:  # onnxruntime, protobuf, safetensors and tokenizers share no narrower class
        cause = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
        raise UnusableModelError(f"its files are damaged or do not fit together ({cause})") from error
    if not np.isfinite(trial).all():
        raise UnusableModelError("its vectors are not numbers")


def _write(layout: Layout, target: Path, quantised: bool) -> None:
    if layout.graph:
        graph, words = own_graph.adapt(layout.graph, quantised)
    else:
        weights = _weights(layout.transformer.glob("model*.safetensors"))
        graph, words = architectures.build(layout.config, weights, layout.reading.pooling == ["cls"], quantised)
    onnx.save(graph, target / GRAPH)
    if words is not None:
        np.save(target / WORDS, words.astype(np.float16))
    write_tokens(layout.transformer / "tokenizer.json", target)
    settings = {
        "reading": asdict(layout.reading),
        "marks": Tokens(target).marks(),
        "head": _write_head(layout, target / HEAD),
    }
    (target / SETTINGS).write_text(json.dumps(settings))


def _write_head(layout: Layout, path: Path) -> list[str]:
    """The steps that follow pooling. The file holds the matrix and the bias of each Dense step, by its number."""
    steps: list[str] = []
    arrays = {}
    for kind, folder in layout.after_pooling:
        if kind == "Normalize":
            steps.append(kind)
            continue
        if not (folder / "model.safetensors").is_file():
            raise UnusableModelError(f"its {folder.name} has no model.safetensors, and a pickle could run code")
        weights = _weights([folder / "model.safetensors"])
        matrix = weights["linear.weight"].astype(np.float32)
        arrays[f"matrix{len(steps)}"] = matrix
        arrays[f"bias{len(steps)}"] = weights.get("linear.bias", np.zeros(len(matrix))).astype(np.float32)
        activation = read_json(folder / "config.json").get("activation_function", "Tanh").rpartition(".")[2]
        if activation not in ("Identity", "Tanh"):
            raise UnusableModelError(f"its activation, {activation}, is unknown")
        steps += ["Dense", activation]
    np.savez(path, **arrays)  # type: ignore[arg-type]
    return steps


def _weights(paths: Iterable[Path]) -> dict[str, Array]:
    return {name: value for path in paths for name, value in load_file(path).items()}
