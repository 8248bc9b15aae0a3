"""The chance that each block is part of the article. The model is plain arrays, made by training/extraction.py."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from smartspider.pages.body.cues import name_words
from smartspider.pages.body.features import context_features, first_features
from smartspider.pages.body.page import Floats, Page

MODEL_FILE = Path(__file__).with_name("model.npz")


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    weights: Floats
    biases: Floats
    output_weights: Floats
    output_bias: Floats

    def chances(self, features: Floats) -> Floats:
        odds = np.maximum(features @ self.weights + self.biases, 0) @ self.output_weights + self.output_bias
        chances: Floats = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
        return chances


def describe(page: Page, names: Mapping[str, float], words: Mapping[bytes, float]) -> Floats:
    score_of = {each: sum(map(names.get, name_words(each), repeat(0.0))) for each in set(page.layout.names)}
    name_scores = np.tanh(np.array([score_of[each] for each in page.layout.names], dtype=np.float32) / 3)
    return first_features(page, name_scores, words)


@dataclass(frozen=True)
class Classifier:
    name_weights: Mapping[str, float]
    word_weights: Mapping[bytes, float]
    rounds: Sequence[Network]  # each after the first also sees what the one before made of the whole page

    def chances(self, page: Page) -> Floats:
        features = describe(page, self.name_weights, self.word_weights)
        # For matrices this small, further threads only spin.
        with _threaded_blas().limit(limits=1):
            chances = self.rounds[0].chances(features)
            for network in self.rounds[1:]:
                chances = network.chances(np.hstack([features, context_features(page, chances)]))
        return chances

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{part}{n}": array for n, network in enumerate(self.rounds) for part, array in network._asdict().items()
        }
        for kind, weights in (("name", self.name_weights), ("word", self.word_weights)):
            arrays |= {f"{kind}s": list(weights), f"{kind}_scores": np.array(list(weights.values()), dtype=np.float32)}
        np.savez_compressed(path, rounds=len(self.rounds), **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            names, words = (
                dict(zip(file[f"{kind}s"].tolist(), file[f"{kind}_scores"].tolist(), strict=True))
                for kind in ("name", "word")
            )
            rounds = [Network(*(file[f"{part}{n}"] for part in Network._fields)) for n in range(file["rounds"])]
        return cls(names, words, rounds)


@cache
def _threaded_blas() -> ThreadpoolController:
    """Often none, as the commands start NumPy with one thread."""
    blas = ThreadpoolController().select(user_api="blas")
    return blas.select(filepath=[pool["filepath"] for pool in blas.info() if pool["num_threads"] > 1])


@cache
def shipped_classifier() -> Classifier:
    return Classifier.load(MODEL_FILE)
