"""The error that the indexer shows to its user."""


class IndexerError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the remedy."""


class NoMeaningError(IndexerError):
    """A search asked for meaning, and the vectors or their encoder are not there."""
