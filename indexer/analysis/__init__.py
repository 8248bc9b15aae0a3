"""The one tokeniser, the stop words and the stemmers, shared by the crawler and the indexer."""

from indexer.analysis.stemming import stem
from indexer.analysis.stop_lists import stop_words
from indexer.analysis.tokens import tokenize
from indexer.analysis.versions import ANALYSIS_VERSION

__all__ = ["ANALYSIS_VERSION", "stem", "stop_words", "tokenize"]
