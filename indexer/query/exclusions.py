"""Tells what a minus left out, since in `pg_dump -Fc` none was meant."""

from collections.abc import Sequence

from indexer.model.mapped import Model
from indexer.query.conditions import FILTERS, Condition, leaves
from indexer.query.matching import holds_phrase
from indexer.query.notices import Notice, notice
from indexer.query.parsing import Query


def exclusions(model: Model, text: str, query: Query) -> list[Condition]:
    """Each minus before words, and each NOT that articles have before the same word, as in NOT NULL."""

    def may_be_text(one: Condition) -> bool:
        typed = text[slice(*one.span)]
        return typed.startswith("-") or (
            typed.split() == ["NOT", one.value] and holds_phrase(model, ("not", *one.words))
        )

    against = (one for one, negated in leaves(query.conditions) if negated and one.negated)
    return [one for one in against if one.field not in FILTERS and may_be_text(one)]


def left_out_notice(text: str, causes: Sequence[Condition], hits: int) -> Notice:
    causes = sorted(causes, key=lambda one: one.span)
    typed = [text[slice(*one.span)] for one in causes]
    for one, written in zip(reversed(causes), reversed(typed), strict=True):
        as_text = written[1:] if one.field in ("phrase", "title") else f'"{written}"'
        text = text[: one.span[0]] + as_text + text[one.span[1] :]
    return notice("left_out", typed=" ".join(typed), n=hits, query=text)
