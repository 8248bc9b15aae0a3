"""Which of a search's conditions hold before its words are expanded, and which only narrow the outcome."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.model.arrays import Array
from indexer.query.conditions import FILTERS, Condition, Group
from indexer.query.matching import Filter, Masks
from indexer.query.parsing import Query


class Scope(NamedTuple):
    """Masks of the articles. None allows all."""

    worded: Array | None = None  # by phrases, signs and AND, OR and NOT: the query is expanded within these
    typed: Array | None = None  # by filters in the query, such as site:
    chosen: Array | None = None  # by filters beside it, such as a facet


def scope_of(filter_: Filter, query: Query, chosen: Sequence[Condition | Group], known: Masks | None = None) -> Scope:
    """Each part is read by itself, so a chosen site narrows a typed one, where two typed ones mean either."""
    typed = [one for one in query.conditions if isinstance(one, Condition) and one.field in FILTERS]
    worded = [one for one in query.conditions if one not in typed]
    return Scope(*(filter_.allowed(part, known) for part in (worded, typed, chosen)))


def in_all(*masks: Array | None) -> Array | None:
    common = None
    for mask in masks:
        if mask is not None:
            common = mask if common is None else common & mask
    return common
