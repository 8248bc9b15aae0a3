"""What a search site for one field needs."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _fields()
    _sections()
    _reasons()


def _fields() -> None:
    """What a vacancy or an event says of itself."""


def _sections() -> None:
    """Each article's headings, lists and code."""


def _reasons() -> None:
    """A reason as a code with values."""
