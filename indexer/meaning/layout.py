"""What a model's files say, in the layout of sentence-transformers."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

# Attention takes time and memory by the square of the length.
MOST_TOKENS = 2048

_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json", "sentence_bert_config.json")
_GRAPHS = ("model.onnx", "onnx/model.onnx")
# The older switches, in the order in which sentence-transformers joins their vectors.
_POOLINGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


class UnusableModelError(Exception):
    """Why a model cannot be used, as a clause."""


@dataclass(frozen=True)
class Reading:
    """How a model wants its texts, and how their tokens become one vector."""

    max_tokens: int
    lower_case: bool
    query_prefix: str
    passage_prefix: str
    pooling: list[str]
    pools_prefix: bool


@dataclass(frozen=True)
class Layout:
    transformer: Path  # the folder of the tokenizer and the weights
    config: dict[str, Any]
    graph: Path | None  # the model's own ONNX file, if that is to be used
    reading: Reading
    after_pooling: list[tuple[str, Path]]  # the kind and the folder of each module


def needed_files(names: Collection[str], fetch: Callable[[str], Path]) -> list[str]:
    """Those of a model's files that are read. None of them is code or a pickle."""
    inside = _inside(names)
    weights = _matching(names, [f"{inside}model.safetensors", f"{inside}model-*-of-*.safetensors"])
    graph = _own_graph(names)
    if not weights and not graph:
        if _matching(names, ["*.bin", "*.pt", "*.pth"]):
            raise UnusableModelError("its weights are only in a pickle, which could run code")
        raise UnusableModelError("it has neither model.safetensors nor model.onnx")
    for name in ("config.json", "tokenizer.json"):
        if inside + name not in names:
            raise UnusableModelError(f"it has no {name}")
    config = read_json(fetch(f"{inside}config.json"))
    if not isinstance(config, dict):
        raise UnusableModelError("its config.json holds no settings")
    # A graph that is built here is truer in int8 than an exported one.
    if not (weights and _can_build(config)):
        if not graph:
            raise UnusableModelError(
                f"its architecture, {config.get('model_type')}, needs an ONNX file, and it has none"
            )
        weights = [graph, f"{graph}?data"]
    modules = [
        "modules.json",
        "config_sentence_transformers.json",
        "[0-9]*_*/config.json",
        "[0-9]*_Dense/*.safetensors",
    ]
    return _matching(names, [*weights, *modules, *(inside + name for name in _SETTINGS)])


def files_in(folder: Path) -> list[str]:
    paths = (path for pattern in ("*", "*/*", "0_Transformer/onnx/*") for path in folder.glob(pattern))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def read_layout(folder: Path, names: Collection[str]) -> Layout:
    """`names` are the needed files."""
    inside = _inside(names)
    config = read_json(folder / inside / "config.json")
    pooling: dict[str, Any] = {}
    after_pooling = []
    for module in read_json(folder / "modules.json") if "modules.json" in names else []:
        kind, path = module["type"].rpartition(".")[2], folder / PurePosixPath(module["path"]).name
        if not module["type"].startswith("sentence_transformers."):
            raise UnusableModelError(f"it needs code of its own, {module['type']}")
        if kind == "Pooling":
            pooling = read_json(path / "config.json")
        elif kind in ("Dense", "Normalize"):
            after_pooling.append((kind, path))
        elif kind != "Transformer":
            raise UnusableModelError(f"it has a module of an unknown kind, {kind}")
    graph = _own_graph(names)
    reading = _reading(folder, folder / inside, config, pooling)
    return Layout(folder / inside, config, folder / graph if graph else None, reading, after_pooling)


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin count positions from after the padding token's id."""
    after_padding = config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet")
    return int(config.get("pad_token_id", 1)) + 1 if after_padding else 0


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UnusableModelError(f"its {path.name} is not valid JSON") from error


def _reading(folder: Path, transformer: Path, config: dict[str, Any], pooling: dict[str, Any]) -> Reading:
    sentences = _optional(transformer / "sentence_bert_config.json")
    prompts = _optional(folder / "config_sentence_transformers.json")
    prefixes = prompts.get("prompts") or {}
    default = prefixes.get(prompts.get("default_prompt_name"), "")
    stated = sentences.get("max_seq_length") or _optional(transformer / "tokenizer_config.json").get("model_max_length")
    positions = config.get("max_position_embeddings", MOST_TOKENS) - first_position(config)
    modes = pooling.get("pooling_mode") or [mode for key, mode in _POOLINGS.items() if pooling.get(key)] or "mean"
    modes = [modes] if isinstance(modes, str) else modes
    if unknown := set(modes) - set(_POOLINGS.values()):
        raise UnusableModelError(f"its pooling, {min(unknown)}, is unknown")
    return Reading(
        max_tokens=int(min(stated or MOST_TOKENS, positions, MOST_TOKENS)),
        lower_case=bool(sentences.get("do_lower_case")),
        query_prefix=prefixes.get("query") or default,
        passage_prefix=prefixes.get("document") or prefixes.get("passage") or prefixes.get("corpus") or default,
        pooling=modes,
        pools_prefix=pooling.get("include_prompt", True),
    )


def _optional(path: Path) -> Any:
    return read_json(path) if path.is_file() else {}


def _can_build(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta", "camembert", "modernbert")
        and "auto_map" not in config  # which names code that changes the architecture
        and config.get("position_embedding_type", "absolute") in ("absolute", "sans_pos")
        and all(rope.get("rope_type", "default") == "default" for rope in config.get("rope_parameters", {}).values())
    )


def _inside(names: Collection[str]) -> str:
    return "0_Transformer/" if "0_Transformer/config.json" in names else ""


def _own_graph(names: Collection[str]) -> str | None:
    return next((path for name in _GRAPHS if (path := _inside(names) + name) in names), None)


def _matching(names: Collection[str], patterns: list[str]) -> list[str]:
    return sorted(name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns))
