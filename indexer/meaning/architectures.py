"""The encoders whose graph can be built from their weights alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx

from indexer.meaning.graph import RUNTIME, Array, Graph
from indexer.meaning.layout import MOST_TOKENS, first_position

Config = dict[str, Any]


def build(
    config: Config, weights: Mapping[str, Array], first_only: bool, quantised: bool
) -> tuple[onnx.ModelProto, Array]:
    """The graph, and the table of words that feeds it. With `first_only`, the last layer works out just one token."""
    modern = config["model_type"] == "modernbert"
    layers, table = (_modern_bert, "tok_embeddings") if modern else (_bert, "word_embeddings")
    table = f"embeddings.{table}.weight"
    # A model that was saved with a head has a prefix on every name.
    prefix = next((name.removesuffix(table) for name in weights if name.endswith(table)), "")
    graph = Graph({name.removeprefix(prefix): value for name, value in weights.items()}, quantised)
    words = graph.weight(table)
    return graph.finish(layers(graph, config, first_only), words.shape[1]), words


def _bert(graph: Graph, config: Config, first_only: bool) -> str:
    epsilon, count = config.get("layer_norm_eps", 1e-12), config["num_hidden_layers"]
    positions = graph.weight("embeddings.position_embeddings.weight")[first_position(config) :][:MOST_TOKENS]
    positions += graph.weight("embeddings.token_type_embeddings.weight")[0]
    state = graph.node("Add", "words", graph.node("Gather", positions, "position_ids"))
    state = graph.norm(state, "embeddings.LayerNorm", epsilon)
    for number in range(count):
        layer = f"encoder.layer.{number}"
        key, value = (graph.linear(state, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        if first_only and number == count - 1:
            state = graph.first_token(state)
        query = graph.linear(state, f"{layer}.attention.self.query")
        attended = graph.attention(query, key, value, config["num_attention_heads"])
        state = graph.node("Add", state, graph.linear(attended, f"{layer}.attention.output.dense"))
        state = graph.norm(state, f"{layer}.attention.output.LayerNorm", epsilon)
        inner = graph.linear(state, f"{layer}.intermediate.dense", by_token=True)
        inner = graph.activation(inner, config.get("hidden_act", "gelu"))
        state = graph.node("Add", state, graph.linear(inner, f"{layer}.output.dense", by_token=True))
        state = graph.norm(state, f"{layer}.output.LayerNorm", epsilon)
    return state


def _modern_bert(graph: Graph, config: Config, first_only: bool) -> str:
    epsilon, count = config.get("norm_eps", 1e-5), config["num_hidden_layers"]
    width, inner_width, heads = config["hidden_size"], config["intermediate_size"], config["num_attention_heads"]
    every = config.get("global_attn_every_n_layers", 3)
    kinds = config.get("layer_types") or ["sliding_attention" if n % every else "full_attention" for n in range(count)]
    angles = {kind: _angles(graph, _rope_base(config, kind), width // heads) for kind in sorted(set(kinds))}
    window = _window(graph, config.get("local_attention", 128) // 2)
    state = graph.norm("words", "embeddings.norm", epsilon)
    for number, kind in enumerate(kinds):
        layer = f"layers.{number}"
        normed = graph.norm(state, f"{layer}.attn_norm", epsilon) if number else state
        query, key, value = (graph.linear(normed, f"{layer}.attn.Wqkv", rows) for rows in _parts(3, width))
        query, key = (
            graph.node("RotaryEmbedding", part, "position_ids", *angles[kind], domain=RUNTIME) for part in (query, key)
        )
        bias = window if kind == "sliding_attention" else None
        if first_only and number == count - 1:
            state, query = graph.first_token(state), graph.first_token(query)
            bias = bias and graph.node("Gather", bias, np.array([0]), axis=2)
        attended = graph.attention(query, key, value, heads, bias)
        state = graph.node("Add", state, graph.linear(attended, f"{layer}.attn.Wo"))
        normed = graph.norm(state, f"{layer}.mlp_norm", epsilon)
        inner, gate = (graph.linear(normed, f"{layer}.mlp.Wi", rows) for rows in _parts(2, inner_width))
        inner = graph.node("Mul", graph.activation(inner, config.get("hidden_activation", "gelu")), gate)
        state = graph.node("Add", state, graph.linear(inner, f"{layer}.mlp.Wo", by_token=True))
    return graph.norm(state, "final_norm", epsilon)


def _parts(count: int, size: int) -> list[slice]:
    return [slice(number * size, (number + 1) * size) for number in range(count)]


def _rope_base(config: Config, kind: str) -> float:
    if stated := config.get("rope_parameters", {}).get(kind):
        return float(stated["rope_theta"])
    whole = float(config.get("global_rope_theta", 160_000))
    return whole if kind == "full_attention" else float(config.get("local_rope_theta", 10_000) or whole)


def _angles(graph: Graph, base: float, head_width: int) -> list[str]:
    """The cosines and sines that turn queries and keys by their position."""
    angles = np.outer(np.arange(MOST_TOKENS), base ** (-np.arange(0, head_width, 2) / head_width))
    return [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]


def _window(graph: Graph, reach: int) -> str:
    """What is added to attention's scores so that a token sees only its neighbours."""
    rows, columns = (graph.node("Unsqueeze", "position_ids", np.array(axes)) for axes in ([1, 3], [1, 2]))
    too_far = graph.node("Greater", graph.node("Abs", graph.node("Sub", rows, columns)), np.array(reach))
    return graph.node("Where", too_far, np.array(-1e9, np.float32), np.array(0, np.float32))
