"""Packs the articles' fields: a column of names for each label, lists of the names' words, and the pay."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

import numpy as np

from indexer.build.batches import Numbering
from indexer.build.postings import count_words
from indexer.io.fields import per_month
from indexer.io.views import Article
from indexer.model.arrays import Arrays, narrowest
from indexer.model.fields import MOST_PAY, NO_PAY
from indexer.model.labels import LABELS, SEARCHABLE, joined, name_words, names_in
from indexer.model.strings import Vocabulary


def named_columns(articles: Sequence[Article]) -> dict[str, list[str]]:
    labels = {label: [joined(field, getattr(one, field.name)) for one in articles] for label, field in LABELS.items()}
    return labels | {"currency_code": [one.salary_currency or "" for one in articles]}


def packed_field_words(columns: Mapping[str, Sequence[str]]) -> Arrays:
    """They are kept apart from the text's words, so that no weight or phrase of a text depends on them."""
    words_of = cache(lambda label, value: [word for name in names_in(value) for word in name_words(label, name)])
    rows = zip(*([words_of(label, value) for value in columns[label]] for label in SEARCHABLE), strict=True)
    held = [list(chain.from_iterable(row)) for row in rows]
    tokens = list(chain.from_iterable(held))
    vocabulary, numbering = sorted(set(tokens)), Numbering()
    numbering.numbers(vocabulary)
    counts = count_words(numbering.numbers(tokens), np.array(list(map(len, held)), np.int64), len(vocabulary))
    return Vocabulary.packed("field_words", vocabulary) | counts.packed("field_postings", len(vocabulary))


def packed_pay(articles: Sequence[Article]) -> Arrays:
    least, most = zip(*map(_monthly_range, articles), strict=True)
    return {"documents.pay_least": narrowest(least), "documents.pay_most": narrowest(most)}


def _monthly_range(article: Article) -> tuple[int, int]:
    if article.salary_currency and not re.fullmatch("[A-Z]{3}", article.salary_currency):
        return NO_PAY, NO_PAY  # No query could name it.
    ends = (per_month(amount, article.salary_period) for amount in (article.salary_min, article.salary_max))
    known = [round(amount) for amount in ends if amount is not None and 0 < amount <= MOST_PAY] or [NO_PAY]
    return min(known), max(known)
