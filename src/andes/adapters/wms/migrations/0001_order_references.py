"""Order references."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "order_references",
        sa.Column("oms_order_id", sa.Text(collation="C"), nullable=False),
        sa.Column("order_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("oms_order_id"),
    )
    op.create_index(op.f("ix_order_references_created_at"), "order_references", ["created_at"], unique=False)
    op.create_table(
        "parked_rows",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("oms_order_id", sa.Text(collation="C"), nullable=False),
        sa.Column("record", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_parked_rows_created_at"), "parked_rows", ["created_at"], unique=False)
    op.create_index(op.f("ix_parked_rows_oms_order_id"), "parked_rows", ["oms_order_id"], unique=False)
