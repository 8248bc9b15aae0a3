"""What the link graph says of each article: its PageRank, and what other pages call it."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, groupby, islice

import numpy as np

from indexer.analysis import tokenize
from indexer.analysis.stemming import ANALYSES
from indexer.build.postings import Counts
from indexer.io.views import Snapshot
from indexer.model.arrays import Array, Arrays, narrowest
from indexer.model.mapped import Model
from indexer.model.strings import Strings

DAMPING = 0.85
_TOLERANCE = 1e-9
_MOST_ROUNDS = 200
_ANCHORS_OF_A_PAGE = 20
_WORDS_OF_AN_ANCHOR = 12


def packed_links(model: Model, snapshot: Snapshot) -> Arrays:
    """With the ids of its articles, so that it still serves when they have come and gone."""
    ids = model.column("id")
    ranks = {"links.id": narrowest(ids), "documents.pagerank": _shares(snapshot.links(), ids).astype(np.float32)}
    return ranks | _packed_anchors(snapshot.anchors(), model)


def pagerank(sources: Array, targets: Array, size: int) -> Array:
    """Power iteration. A link counts once however often it is made, and a page with none shares out its rank."""
    from scipy import sparse

    graph = sparse.csr_matrix((np.ones(len(sources), bool), (targets, sources)), (size, size))
    graph.sum_duplicates()  # SciPy 1.13.0 does not by itself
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


def _shares(links: Iterable[Array], ids: Array) -> Array:
    """PageRank as a share from 0 to 1, on a logarithmic scale between the least and the most linked article."""
    edges = np.concatenate([np.zeros((0, 2), np.int32), *links])
    shares = np.zeros(len(ids))
    if len(edges) and len(ids):
        used = np.zeros(max(edges.max(), ids.max()) + 1, bool)
        used[edges.ravel()] = used[ids] = True
        node_of = (np.cumsum(used) - 1).astype(np.int32)
        ranks = np.log(pagerank(node_of[edges[:, 0]], node_of[edges[:, 1]], int(used.sum()))[node_of[ids]])
        shares = (ranks - ranks.min()) / max(np.ptp(ranks), 1.0)
    return shares


def _packed_anchors(anchors: Iterable[tuple[int, str]], model: Model) -> Arrays:
    """Takes distinct (target, text) pairs in order of target, so a menu on every page speaks only once."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    term_of, ids, rows = lru_cache(maxsize=200_000)(model.term), model.column("id"), array("i")
    for target, pairs in groupby(anchors, lambda pair: pair[0]):
        document = int(ids.searchsorted(target))
        if document < len(ids) and ids[document] == target:
            analysis = ANALYSES[model.column("analysis")[document]]
            words = (tokenize(text)[:_WORDS_OF_AN_ANCHOR] for _, text in islice(pairs, _ANCHORS_OF_A_PAGE))
            for term, uses in Counter(term_of(word, analysis) for some in words for word in set(some)).items():
                if term[2] == ":":
                    rows.extend((numbers[term], document, uses))
    ordered = sorted(numbers)
    as_met, documents, counts = np.frombuffer(rows, np.intc).reshape(-1, 3).T
    keys = np.argsort([numbers[term] for term in ordered])[as_met]
    postings = Counts(keys, documents, counts).only(keys.argsort(kind="stable"))
    return Strings.packed("anchor_terms", ordered) | postings.packed("anchor_postings", len(ordered))
