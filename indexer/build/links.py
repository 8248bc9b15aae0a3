"""What the link graph says of each article: its PageRank, and what other pages call it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count, groupby, islice

import numpy as np

from indexer.analysis import tokenize
from indexer.analysis.stemming import ANALYSES
from indexer.build.inverting import Inverter
from indexer.model.arrays import Array, ArrayWriter
from indexer.ranking.textbook import bm25_saturation

DAMPING = 0.85
_TOLERANCE = 1e-9
_MOST_ROUNDS = 200
_ANCHORS_OF_A_PAGE = 20
_WORDS_OF_AN_ANCHOR = 12
_RUN = 1_000_000


def pagerank(sources: Array, targets: Array, size: int) -> Array:
    """Power iteration. A link counts once however often it is made, and a page with none shares out its rank."""
    from scipy import sparse

    graph = sparse.csr_matrix((np.ones(len(sources), bool), (targets, sources)), (size, size))
    leaving = np.bincount(graph.indices, minlength=size)
    graph = graph.astype(np.float32)
    ranks = np.full(size, 1 / size)
    for _ in range(_MOST_ROUNDS):
        earlier = ranks
        ranks = DAMPING * (graph @ (earlier / np.maximum(leaving, 1)))
        ranks += (1 - ranks.sum()) / size
        if abs(ranks - earlier).sum() < _TOLERANCE:
            break
    return ranks


def write_pagerank(links: Iterable[Array], ids: Array, output: ArrayWriter) -> None:
    """As a share from 0 to 1, on a logarithmic scale between the least and the most linked article."""
    edges = np.concatenate([np.zeros((0, 2), np.int32), *links])
    shares = np.zeros(len(ids))
    if len(edges) and len(ids):
        used = np.zeros(max(edges.max(), ids.max()) + 1, bool)
        used[edges.ravel()] = used[ids] = True
        node_of = (np.cumsum(used) - 1).astype(np.int32)
        ranks = np.log(pagerank(node_of[edges[:, 0]], node_of[edges[:, 1]], int(used.sum()))[node_of[ids]])
        shares = (ranks - ranks.min()) / max(np.ptp(ranks), 1.0)
    output.append("documents.pagerank", shares, "<f4")


def write_anchors(
    anchors: Iterable[tuple[int, str]],
    ids: Array,
    analyses: Array,
    term_of: Callable[[str, str], str],
    output: ArrayWriter,
    scratch: ArrayWriter,
) -> None:
    """Takes distinct (target, text) pairs in order of target, so a menu on every page speaks only once."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    cached_term = lru_cache(maxsize=200_000)(term_of)
    rows: list[tuple[int, int, int]] = []
    sizes: list[int] = []

    def set_down() -> None:
        scratch.append(f"anchors.{len(sizes)}", np.array(rows).reshape(-1, 3).T, "<i4")
        sizes.append(len(rows))
        rows.clear()

    for target, pairs in groupby(anchors, lambda pair: pair[0]):
        document = int(ids.searchsorted(target))
        if document < len(ids) and ids[document] == target:
            words = (tokenize(text)[:_WORDS_OF_AN_ANCHOR] for _, text in islice(pairs, _ANCHORS_OF_A_PAGE))
            terms = Counter(cached_term(word, ANALYSES[analyses[document]]) for some in words for word in set(some))
            rows += [(numbers[term], document, uses) for term, uses in terms.items() if term[2] == ":"]
            if len(rows) >= _RUN:
                set_down()
    set_down()

    ordered = sorted(numbers)
    output.append_strings("anchor_terms", [term.encode() for term in ordered])
    renumbering = np.argsort([numbers[term] for term in ordered])
    postings = Inverter("anchor_postings", len(ordered), {"documents": "<i4", "weights": "<f4"}, scratch)
    for run, size in enumerate(sizes):
        keys, documents, uses = scratch.read(f"anchors.{run}", 0, 3 * size).reshape(3, size)
        order = renumbering[keys].argsort(kind="stable")
        postings.add(renumbering[keys][order], documents[order], bm25_saturation(uses[order], np.ones(1)))
    postings.write(output)
