"""The analyser inside a saved vectorizer. Saved files refer to it by name: do not move or rename it."""

from indexer.analysis import ANALYSIS_VERSION, stem, stop_words, tokenize
from indexer.analysis.stemming import analysis_of
from indexer.analysis.versions import FIRST_VERSION


def vector_stop_words(analysis: str) -> frozenset[str]:
    """The textbook TF-IDF pipeline for Indonesian uses PySastrawi's stop list as well as its stemmer.

    That list also holds words with a subject (kerja, ibu, kasus), which is why the other rankings do without it.
    """
    if analysis != "id":
        return stop_words(analysis)
    from Sastrawi.StopWordRemover.StopWordRemoverFactory import StopWordRemoverFactory

    return stop_words(analysis).union(StopWordRemoverFactory().get_stop_words())


class TextAnalyzer:
    """Gives the stems of a string in the collection's main language, or of a pair (text, language)."""

    version = FIRST_VERSION  # for one that was saved without its own

    def __init__(self, stop_lists: dict[str, frozenset[str]], stems: dict[str, dict[str, str]]) -> None:
        self.language = next(iter(stop_lists))
        self.stop_lists = stop_lists
        self.stems = stems  # the user's own, by analysis
        self.version = ANALYSIS_VERSION

    def __call__(self, document: str | tuple[str, str | None]) -> list[str]:
        text, language = (document, self.language) if isinstance(document, str) else document
        analysis = analysis_of(language)
        stops = self.stop_lists.get(analysis, stop_words(analysis))
        stems = self.stems.get(analysis, {})
        words = tokenize(text, self.version)
        return [stems.get(word) or stem(word, analysis, self.version) for word in words if word not in stops]

    def __repr__(self) -> str:
        return f"TextAnalyzer(language={self.language!r})"
