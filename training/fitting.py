"""Fits the block classifier. Whatever one stage hands to the next is predicted for sites that it did not see."""

import random
import warnings
import zlib
from collections import Counter, defaultdict
from typing import AnyStr

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from smartspider.pages.body.classifier import Classifier, Network, describe
from smartspider.pages.body.cues import name_words
from smartspider.pages.body.features import context_features, opening_words
from smartspider.pages.body.page import Page
from training.examples import Example, variation

FOLDS = 4
VARIATIONS = 2
LEAST_SITES = 8  # a word that fewer sites use would be a rule for those sites
BLOCKS_OF_A_PAGE = 160
UNITS = 32
EPOCHS = 6
PENALTY = 1.0
LAST_ROUND_NETWORKS = 4
ROUNDS = 2


def fit(examples: list[Example]) -> tuple[Classifier, list[np.ndarray]]:
    """Also returns the chances of each example's blocks under cross-validation by site."""
    rng = random.Random(0)
    lexicons = [_lexicons([e for e in examples if _fold(e) != fold]) for fold in range(FOLDS)]
    varied = examples + [variation(example, rng) for example in examples for _ in range(VARIATIONS)]
    pages = [Page(example.layout, example.title, example.description) for example in varied]
    first = []
    for example, page in zip(varied, pages, strict=True):
        names, words = lexicons[_fold(example)]
        first.append(describe(page, names, {} if example.foreign else words))
    folds = np.array([_fold(example) for example in varied])
    features, rounds = first, []
    for number in range(1, ROUNDS + 1):
        held_out = [_network(varied, pages, features, folds != fold, fold) for fold in range(FOLDS)]
        chances = [held_out[fold].chances(rows) for fold, rows in zip(folds, features, strict=True)]
        if number < ROUNDS:
            rounds.append(_averaged(held_out))
            features = [np.hstack([f, context_features(p, c)]) for f, p, c in zip(first, pages, chances, strict=True)]
    rounds.append(_averaged([_network(varied, pages, features, folds >= 0, n) for n in range(LAST_ROUND_NETWORKS)]))
    return Classifier(*_lexicons(examples), rounds), chances[: len(examples)]


def _fold(example: Example) -> int:
    return zlib.crc32(example.site.encode()) % FOLDS


def _lexicons(examples: list[Example]) -> tuple[dict[str, float], dict[bytes, float]]:
    """Weights for the words in boxes' names, and for those that open blocks."""
    names, words = [], []
    for example in examples:
        page = Page(example.layout)
        share = page.box_sums(page.weight * example.labels) / page.box_sums(page.weight)
        boxes = {(name_words(each), bool(inside > 0.5)) for each, inside in zip(page.layout.names, share, strict=True)}
        names += [(example.site, *box) for box in sorted(boxes) if box[0]]
        blocks = zip(page.layout.texts, example.labels, page.link_share, strict=True)
        unlinked = {(tuple(opening_words([text])[1:]), bool(label)) for text, label, linked in blocks if linked < 0.8}
        words += [(example.site, *block) for block in sorted(unlinked)]
    return _word_weights(names, 1.0), _word_weights(words, 0.5)


def _word_weights(rows: list[tuple[str, tuple[AnyStr, ...], bool]], strength: float) -> dict[AnyStr, float]:
    sites = defaultdict(set)
    for site, words, _ in rows:
        for word in words:
            sites[word].add(site)
    vocabulary = sorted(word for word, using in sites.items() if len(using) >= LEAST_SITES)
    counts = CountVectorizer(analyzer=set, vocabulary=vocabulary).transform([words for _, words, _ in rows])
    sizes = Counter(site for site, _, _ in rows)
    weights = [min(10 / sizes[site] ** 0.75, 1) for site, _, _ in rows]
    model = LogisticRegression(C=strength, solver="liblinear", random_state=0)
    model.fit(counts, [label for _, _, label in rows], sample_weight=weights)
    return {word: float(weight) for word, weight in zip(vocabulary, model.coef_[0], strict=True) if abs(weight) > 0.05}


def _network(examples: list[Example], pages: list[Page], features: list, chosen: np.ndarray, seed: int) -> Network:
    rng = np.random.default_rng(seed)
    rows, labels, weights = [], [], []
    for number in np.flatnonzero(chosen):
        example, page = examples[number], pages[number]
        # A mistake costs by its share of the article, so every page counts the same however long it is.
        cost = (page.weight + 20) / ((page.weight + 20) @ example.labels + 600)
        odds = np.minimum(cost / cost.sum() * BLOCKS_OF_A_PAGE, 1)
        taken = rng.random(page.count) < odds
        rows.append(features[number][taken])
        labels.append(example.labels[taken])
        weights.append(cost[taken] / odds[taken] / np.sqrt(cost.sum()))
    x, weight = np.vstack(rows), np.concatenate(weights)
    mean, spread = x.mean(axis=0), x.std(axis=0) + 0.15
    model = MLPClassifier(
        (UNITS,), alpha=PENALTY, batch_size=512, learning_rate_init=0.002, max_iter=EPOCHS, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it is stopped early on purpose
        model.fit(
            (x - mean) / spread, np.concatenate(labels), sample_weight=(weight / weight.mean()).astype(np.float32)
        )
    hidden = model.coefs_[0] / spread[:, None]
    parts = hidden, model.intercepts_[0] - mean @ hidden, model.coefs_[1][:, 0], model.intercepts_[1]
    # Weights that decayed to almost nothing would make the processor take its slow path for tiny numbers.
    return Network(*(np.where(abs(part) < 1e-6, 0, part).astype(np.float32) for part in parts))


def _averaged(networks: list[Network]) -> Network:
    """Side by side, several networks are one wider network that gives the mean of their log-odds."""
    weights, biases, outputs, output_biases = zip(*networks, strict=True)
    return Network(
        np.hstack(weights), np.hstack(biases), np.hstack(outputs) / len(networks), np.mean(output_biases, axis=0)
    )
