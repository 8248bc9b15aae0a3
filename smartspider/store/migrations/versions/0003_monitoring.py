"""What it takes to follow several subjects from day to day."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _topics()
    _marks()
    _seeds()
    _freshness()
    _alerts()
    _first_sight()


def _topics() -> None:
    """Several topics, and which of them each article fits."""
    op.create_table(
        "tags",
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sa.Column("topic", sa.Text(), primary_key=True),
        sqlite_with_rowid=False,
    )


def _marks() -> None:
    """The user's answers."""


def _seeds() -> None:
    """The sites that a collection remembers."""


def _freshness() -> None:
    """When to ask again, and when each site last gave something new."""


def _alerts() -> None:
    """Saved queries, and what has been sent for them."""


def _first_sight() -> None:
    """When each article was first seen, and the views that show it."""
    op.add_column("urls", sa.Column("first_seen", sa.Text()))
