"""Failures that a user can mend."""


class UserError(Exception):
    """Its message is one line that names the cause and the remedy."""


class UsageError(UserError):
    """An option or argument that makes no sense as given."""
