"""The stock feed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("stock_levels", sa.Column("feed_position", sa.BigInteger(), autoincrement=False, nullable=True))
    op.create_index(op.f("ix_stock_levels_feed_position"), "stock_levels", ["feed_position"], unique=False)
    op.execute("CREATE SEQUENCE stock_levels_feed")
