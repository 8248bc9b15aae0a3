"""Running a prepared model: texts in, unit vectors out."""

import json
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.errors import IndexerError
from indexer.meaning.cache import prepared_folder
from indexer.meaning.extra import require_extra
from indexer.meaning.layout import Reading
from indexer.meaning.model_id import ModelId
from indexer.meaning.runtime import open_session
from indexer.meaning.tokens import Tokens

Vectors = NDArray[np.float32]

# The files of a prepared folder.
GRAPH, WORDS, HEAD, SETTINGS = "graph.onnx", "words.npy", "head.npz", "settings.json"

_POOLINGS: dict[str, Callable[[Vectors], Vectors]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=0) / len(tokens) ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, axis=0, weights=np.arange(len(tokens)) + 1),
    "lasttoken": lambda tokens: tokens[-1],
}


class Encoder:
    """Threads may share it. Each text runs alone, since int8 scales by all that runs together."""

    def __init__(self, model: ModelId, folder: Path, threads: int | None = None) -> None:
        settings = json.loads((folder / SETTINGS).read_bytes())
        self.model = model
        self._reading = Reading(**settings["reading"])
        self.max_tokens = self._reading.max_tokens
        self._head: list[str] = settings["head"]
        with np.load(folder / HEAD) as arrays:
            self._dense = dict(arrays)
        self._words = np.load(folder / WORDS, mmap_mode="r") if (folder / WORDS).exists() else None
        self._tokens = Tokens(folder)
        self._before, self._after = settings["marks"]
        self._session = open_session(folder / GRAPH, threads)
        self._inputs = [value.name for value in self._session.get_inputs()]

    @cached_property
    def dimensions(self) -> int:
        return len(self._vector([0], 0))

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode(self._reading.query_prefix, texts, self.max_tokens)

    def passages(self, texts: Sequence[str], max_tokens: int | None = None) -> Vectors:
        """A text is cut at `max_tokens`, which counts the prefix and the model's marks too."""
        return self._encode(self._reading.passage_prefix, texts, min(max_tokens or self.max_tokens, self.max_tokens))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Of each whole text, without the prefix and the model's marks."""
        return [len(self._ids(text)) for text in texts]

    def _ids(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode().strip()  # a lone surrogate is no text to the tokenizer
        return self._tokens.ids(text.lower() if self._reading.lower_case else text)

    def _encode(self, prefix: str, texts: Sequence[str], limit: int) -> Vectors:
        unpooled = len(self._before + self._ids(prefix)) if prefix and not self._reading.pools_prefix else 0
        room = max(1, limit - len(self._before + self._after))
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            vectors[row] = self._vector(self._before + self._ids(prefix + text)[:room] + self._after or [0], unpooled)
        return vectors

    def _vector(self, ids: list[int], unpooled: int) -> Vectors:
        row = np.array([ids], np.int64)
        feed = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
            "position_ids": np.arange(len(ids))[None],
        }
        if self._words is not None:
            feed["words"] = self._words[row].astype(np.float32)
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        pooled = tokens[min(unpooled, len(tokens) - 1) :]
        vector = np.concatenate(
            [_POOLINGS[mode](tokens if mode == "cls" else pooled) for mode in self._reading.pooling]
        )
        for number, step in enumerate(self._head):
            if step == "Dense":
                vector = self._dense[f"matrix{number}"] @ vector + self._dense[f"bias{number}"]
            elif step == "Tanh":
                vector = np.tanh(vector)
            elif step == "Normalize":
                vector = _unit(vector)
        return _unit(vector)


def _unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


_opened: dict[tuple[ModelId, int | None], Encoder] = {}
_opening = threading.Lock()


def load_encoder(model: ModelId, threads: int | None = None, download: bool = True) -> Encoder:
    """A process opens each model once. Without `threads`, it uses every core."""
    with _opening:
        if (model, threads) not in _opened:
            require_extra()
            folder = prepared_folder(model, download)
            try:
                _opened[model, threads] = Encoder(model, folder, threads)
            except Exception as error:  # onnxruntime's errors share no narrower class
                raise IndexerError(
                    f"The prepared copy of {model.name} does not open. Delete {folder}, and it will be made again."
                ) from error
        return _opened[model, threads]
