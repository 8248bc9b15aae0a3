"""What learning holds on to: a fair sample of all pages, and the texts of the best off-topic ones."""

from collections.abc import Mapping, Sequence

from smartspider.store import Connection, examples, reserve
from smartspider.topics.examples import Example, lot_of

MOST_EXAMPLES = 3000
MOST_TEXTS = 1000
LONGEST_TEXT = 100_000


def offer_examples(connection: Connection, pages: Mapping[str, Example]) -> list[Example]:
    """Takes pages by their URLs' keys. Returns those that are new in the sample."""
    highest, before = examples.highest_lot(connection), examples.lots(connection, list(pages))
    lots = {key: lot_of(page.words) for key, page in pages.items()}
    examples.remove(connection, [key for key, lot in before.items() if lot != lots[key]])
    drawn = [key for key, lot in lots.items() if lot <= highest and lot != before.get(key) and pages[key].words]
    examples.add(connection, [(key, lots[key], *pages[key]) for key in drawn], MOST_EXAMPLES)
    # A copy of an example has the same lot, and was not inserted.
    return [pages[key] for key in examples.lots(connection, drawn)]


def offer_texts(connection: Connection, pages: Sequence[reserve.Held]) -> None:
    last = reserve.belief_at(connection, MOST_TEXTS) if pages else None
    fitting = [p for p in pages if (last is None or p.belief > last) and len(p.article.text) <= LONGEST_TEXT]
    reserve.add(connection, sorted(fitting, key=lambda page: -page.belief)[:MOST_TEXTS], MOST_TEXTS)
