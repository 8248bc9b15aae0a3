"""From concepts that name their parents, in any order and perhaps in circles, to a tree."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace

from smartspider.topics.terms import check_size
from smartspider.topics.topic import Concept


def as_tree(concepts: Mapping[str, Concept], parents: Mapping[str, Sequence[str]]) -> tuple[Concept, ...]:
    """Each concept once, under the parent nearest a root.

    A key that has parents but no concept, such as an obsolete term's, hands its children on to those parents.
    """
    check_size(len(concepts), None)
    above = {key: [p for p in of if p != key and (p in concepts or p in parents)] for key, of in parents.items()}
    below: dict[str, list[str]] = {}
    keys = list(dict.fromkeys([*concepts, *parents]))
    for key in keys:
        for parent in above.get(key, []):
            below.setdefault(parent, []).append(key)
    tree: list[Concept] = []
    seen: set[str] = set()

    def descend(roots: list[str]) -> None:
        waiting: deque[tuple[str, int | None]] = deque((root, None) for root in roots)
        while waiting:
            key, position = waiting.popleft()
            if key in seen:
                continue
            seen.add(key)
            if key in concepts:
                tree.append(replace(concepts[key], parent=position))
                waiting.extend((child, len(tree) - 1) for child in below.get(key, []))
            else:
                waiting.extendleft((child, position) for child in reversed(below.get(key, [])))

    roots = [key for key in keys if not above.get(key)]
    descend([key for key in roots if key in concepts])
    # A missing root makes roots of only those children that have no other place.
    for key in keys:
        if key not in seen:
            descend([_top_of(key, above)])
    return tuple(tree)


def _top_of(key: str, above: Mapping[str, Sequence[str]]) -> str:
    """The root above a key, or the first member of the circle that stands in its place."""
    passed = set()
    while key not in passed and above.get(key):
        passed.add(key)
        key = above[key][0]
    return key
