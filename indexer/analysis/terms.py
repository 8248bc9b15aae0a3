"""How a word as written becomes a term. The build and the query must agree on this."""

from collections.abc import Container, Mapping

from indexer.analysis import stem
from indexer.analysis.stemming import STEMMED_LANGUAGES

# An analysis is a way to stem: one for each language that has a stemmer, and one for all the rest.
AS_WRITTEN = "xx"
ANALYSES = (*STEMMED_LANGUAGES, AS_WRITTEN)


def analysis_of(language: str | None) -> str:
    return language if language in STEMMED_LANGUAGES else AS_WRITTEN


def term_of(word: str, analysis: str, stop_words: Container[str], stems: Mapping[str, str]) -> str:
    """`id:pasang` for a stem, `id!yang` for a stop word.

    Languages do not share terms, so a query word is stemmed once for each, and each article is matched in its own.
    Stop words stand apart from stems so that "ada" does not make "keadaan" look common. `stems` are the user's own.
    """
    return f"{analysis}!{word}" if word in stop_words else f"{analysis}:{stems.get(word) or stem(word, analysis)}"


def stem_in(term: str) -> str:
    return term[3:]
