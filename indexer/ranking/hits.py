"""Makes the hits of ranked articles."""

from collections.abc import Iterator

from indexer.io.fields import NAMES
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.ranking.pipeline import Ranked
from indexer.ranking.results import Hit
from indexer.ranking.snippets import Snippets


def hits_of(model: Model, documents: Array, ranked: Ranked, with_snippets: bool) -> Iterator[Hit]:
    scores = ranked.scores
    snippets = Snippets(model, ranked.words, ranked.related_words) if with_snippets else None
    names, languages = model.names("language"), model.column("language").take(documents).tolist()
    numbers, values = documents.tolist(), scores.values.take(documents).tolist()
    for document, record, score, language in zip(numbers, model.records(numbers), values, languages, strict=True):
        by_meaning, is_match = ranked.is_by_meaning(document), ranked.is_match(document)
        if snippets and (by_meaning or (ranked.is_foreign and document in ranked.near)):
            snippet, highlights, section = snippets.of_passage(document, ranked.near[document])
        else:
            snippet, highlights, section = snippets.of(document, is_match) if snippets else ("", [], None)
        yield Hit(
            record["url"],
            record.get("title", ""),
            snippet,
            highlights,
            score,
            record.get("site", ""),
            record.get("published"),
            record.get("also_at", []),
            names[language] or None,
            scores.parts_of(document),
            by_meaning,
            record.get("first_seen"),
            record.get("topics", []),
            record.get("first_url"),
            is_match=is_match,
            fields={name: record[name] for name in NAMES if name in record},
            section=_link(model, document, section, record["url"]),
        )


def _link(model: Model, document: int, section: int | None, url: str) -> dict[str, str] | None:
    if section is None or not (sections := model.locate(document)[0].sections):
        return None
    return sections.link(section, url)
