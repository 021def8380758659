"""Tells whether a channel has ever reserved, without reading every reservation."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_index("reservations_by_channel", "reservations", ["channel"])
