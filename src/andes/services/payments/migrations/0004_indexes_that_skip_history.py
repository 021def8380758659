"""Lets the sweep of disputes and the list of keys skip the payments that have ended."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("disputes_open", "disputes", ["order_id"], postgresql_where=sa.text("status = 'OPEN'"))
    key_prefix = "substr(sealed_token, 1, position('\\x00'::bytea IN substr(sealed_token, 1, 256)))"
    is_sealed = sa.text("sealed_token IS NOT NULL")
    op.create_index("attempts_by_sealing_key", "attempts", [sa.text(key_prefix)], postgresql_where=is_sealed)
