"""The one tokeniser, the stop words and the stemmers, shared by the crawler and the indexer."""

from indexer.analysis.stemming import stem
from indexer.analysis.stop_lists import stop_words
from indexer.analysis.tokens import tokenize

# Raise this whenever the same text would give other tokens or stems: a model records the version that built it.
ANALYSIS_VERSION = 1

__all__ = ["ANALYSIS_VERSION", "stem", "stop_words", "tokenize"]
