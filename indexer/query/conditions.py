"""What a query demands of an article, and how AND, OR and NOT combine those demands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.model.labels import LABELS

PAY = "salary"
FIELD_FILTERS = (*LABELS, PAY)
FILTERS = ("site", "lang", "after", "before", *FIELD_FILTERS)
CONNECTIVES = ("AND", "OR", "NOT")


class Condition(NamedTuple):
    field: str  # word (with no sign), text, phrase, title, or one of FILTERS
    words: tuple[str, ...]  # tokens that must stand together; for a filter, the one value
    negated: bool = False
    value: str = ""  # as typed
    span: tuple[int, int] = (0, 0)  # in the query, with its minus or NOT
    is_exact: bool = False  # place:=Medan asks for a whole name


class Group(NamedTuple):
    kind: str  # AND, OR, or "beside" for members with no operator between them
    members: tuple["Condition | Group", ...]
    negated: bool = False


class Operand(NamedTuple):
    node: Condition | Group
    narrows: bool  # a filter or a minus, which holds for its whole bracket unless an operator takes it


class Connective(NamedTuple):
    name: str
    start: int


def combined(items: Sequence[Operand | Connective]) -> Condition | Group | None:
    """The contents of one bracket. OR binds last, and an operator that lacks an operand is dropped."""
    branches: list[list[list[Condition | Group]]] = [[[]]]
    throughout: list[Condition | Group] = []
    nots: list[Connective] = []
    names = ["", *(item.name if isinstance(item, Connective) else "" for item in items), ""]
    for before, item, after in zip(names, items, names[2:], strict=False):
        if isinstance(item, Operand):
            node = item.node
            if nots and isinstance(node, Condition):
                node = node._replace(span=(nots[0].start, node.span[1]))
            is_free = item.narrows and not before and not after
            (throughout if is_free else branches[-1][-1]).append(negation(node) if len(nots) % 2 else node)
        elif item.name == "NOT":
            nots.append(item)
            continue
        elif item.name == "AND":
            branches[-1].append([])
        else:
            branches.append([[]])
        nots = []
    either = _group("OR", [_group("AND", [_group("beside", run) for run in branch]) for branch in branches])
    return _group("beside", [either, *throughout])


def negation(node: Condition | Group) -> Condition | Group:
    return node._replace(negated=not node.negated)


def _group(kind: str, members: Sequence[Condition | Group | None]) -> Condition | Group | None:
    present = tuple(filter(None, members))
    return Group(kind, present) if len(present) > 1 else next(iter(present), None)


def leaves(nodes: Sequence[Condition | Group], negated: bool = False) -> Iterator[tuple[Condition, bool]]:
    """Each condition, and whether it counts against an article once the brackets around it are applied."""
    for node in nodes:
        if isinstance(node, Group):
            yield from leaves(node.members, negated != node.negated)
        else:
            yield node, negated != node.negated
