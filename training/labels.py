"""Which blocks of a page belong to its labelled text."""

import re
from collections import Counter, defaultdict

import numpy as np

_WORD = re.compile(r"\w+")


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def _triples(words: tuple[str, ...]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def label_blocks(texts: list[str], truth: str) -> np.ndarray:
    """1 for each block that is in `truth`, else 0."""
    true_words = words_of(truth)
    true_triples = Counter(_triples(true_words))
    true_lines = Counter(words_of(part) for line in truth.split("\n") for part in {line, *line.split(": ", 1)})
    joined = f" {' '.join(true_words)} "
    blocks = [words_of(text) for text in texts]
    long = np.array([len(words) >= 5 for words in blocks])
    found = np.array(
        [
            np.mean([triple in true_triples for triple in _triples(words)]) >= 0.5
            if len(words) >= 5
            else bool(words) and f" {' '.join(words)} " in joined
            for words in blocks
        ]
    )
    # A few words also turn up in menus, so a short block needs the company of long ones that were found.
    company = np.convolve(np.pad(np.where(long, np.where(found, 1.0, -0.5), 0), 4), np.ones(9), "valid")
    whole_line = np.array([words in true_lines for words in blocks])
    run = np.convolve(np.pad(found.astype(float), 2), np.ones(5), "valid")
    labels = found & (long | (whole_line & ((company > 0) | (run >= 4))) | ((company > 0) & (run >= 4)))
    # A text that the page repeats counts only as often as the labelled text has it.
    places = defaultdict(list)
    for place in np.flatnonzero(labels):
        places[blocks[place]].append(place)
    for words, repeats in places.items():
        if len(repeats) > 1:
            allowed = max(joined.count(f" {' '.join(words)} "), 1)
            labels[sorted(repeats, key=lambda place: -company[place])[allowed:]] = False
    return labels.astype(np.float32)
