"""What a corpus needs to be audited and made again."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _runs()
    _imports()
    _judging()


def _runs() -> None:
    """How each run was made."""


def _imports() -> None:
    """What an imported record says beyond our own fields."""
    op.add_column("articles", sa.Column("extra", sa.Text()))


def _judging() -> None:
    """What it takes to judge a run's doubtful pages again."""
