"""Failures that a user can mend."""


class UserError(Exception):
    """Its message is one line that names the cause and the remedy."""


class DamageError(UserError):
    """The database is damaged, and must not be taken for a missing or an empty one."""


class UsageError(UserError):
    """An option or argument that makes no sense as given."""
