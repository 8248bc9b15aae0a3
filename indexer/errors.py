"""The error that the indexer shows to its user."""


class IndexerError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the remedy."""
