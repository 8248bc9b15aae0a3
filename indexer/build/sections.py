"""Packs where each section begins, the link to it, and the terms of its heading."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.tokens import written_tokens
from indexer.io.outline import sections
from indexer.io.views import Article
from indexer.model.arrays import Array, Arrays, narrowest, ranges, starts_of
from indexer.model.strings import Strings


class Headings(NamedTuple):
    """For each token of a heading."""

    words: Array
    sections: Array


def packed_sections(articles: Sequence[Article], texts: Sequence[bytes]) -> Arrays:
    """Empty if no article has any."""
    rows, links = [], []
    for document, article in enumerate(articles):
        text = texts[document].decode() if article.outline else ""
        offset = token = 0
        for start, end, title, url in sections(article.url, text, article.outline):
            # No token spans a line break, so the pieces' counts add up.
            offset, token = start, token + len(written_tokens(text[offset:start]))
            rows.append((document, start, token, len(written_tokens(text[start:end])), url is not None))
            own = article.url.partition("#")[0] + "#"
            links.append(f"{title}\n{url[len(own) - 1 :] if url.startswith(own) else url}" if url else "")
    if not rows:
        return {}
    names = ("document", "character", "token", "heading_length", "is_linked")
    columns = dict(zip(names, np.array(rows).T, strict=True))
    columns["starts"] = starts_of(np.bincount(columns["document"], minlength=len(articles)))
    return {f"sections.{name}": narrowest(one) for name, one in columns.items()} | Strings.packed(
        "section_links", links
    )


def headings_in(arrays: Arrays, tokens: Array) -> Headings | None:
    """`arrays` has the sections and the tokens' starts already."""
    if "sections.starts" not in arrays:
        return None
    documents, lengths = arrays["sections.document"], arrays["sections.heading_length"].astype(np.int64)
    firsts = arrays["tokens.starts"][documents].astype(np.int64) + arrays["documents.title_length"][documents]
    places = ranges(firsts + arrays["sections.token"], lengths)
    return Headings(tokens[places], np.arange(len(lengths)).repeat(lengths))


def packed_heading_terms(arrays: Arrays, headings: Headings, word_terms: Array, term_count: int) -> Arrays:
    analyses = arrays["documents.analysis"][arrays["sections.document"][headings.sections]]
    pairs = np.unique(word_terms[analyses, headings.words].astype(np.int64) << 32 | headings.sections)
    return {
        "heading_postings.starts": narrowest(starts_of(np.bincount(pairs >> 32, minlength=term_count))),
        "heading_postings.sections": narrowest(pairs & 0xFFFFFFFF),
    }
