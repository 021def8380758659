"""Lets the overview, an import and the list of keys skip the closed orders."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_IN_OPEN_DISPUTE = """disputes @> '[{"status": "OPEN"}]'"""
_TAKEN_BACK_UNSHIPPED = """
    (outside_refunds <> '[]' OR disputes <> '[]')
    AND (has_units_to_ship OR status IN ('PENDING_PAYMENT', 'AWAITING_STOCK'))"""


def upgrade() -> None:
    op.create_index("orders_in_open_dispute", "orders", ["id"], postgresql_where=sa.text(_IN_OPEN_DISPUTE))
    op.create_index("orders_taken_back_unshipped", "orders", ["id"], postgresql_where=sa.text(_TAKEN_BACK_UNSHIPPED))
    op.create_index(
        "orders_by_oms_id", "orders", ["oms_order_id"], postgresql_where=sa.text("oms_order_id IS NOT NULL")
    )
    for name, table, column in [
        ("orders_by_data_key", "orders", "personal_data"),
        ("orders_by_sealing_key", "orders", "sealed_token"),
    ]:
        key_prefix = f"substr({column}, 1, position('\\x00'::bytea IN substr({column}, 1, 256)))"
        op.create_index(name, table, [sa.text(key_prefix)], postgresql_where=sa.text(f"{column} IS NOT NULL"))
    # This comes last, because its lock also stops reads until the migration ends.
    op.drop_index("orders_refunded_outside", "orders")
