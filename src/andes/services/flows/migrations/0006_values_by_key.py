"""Lets the list of keys skip most of the requests and documents."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name, table, column in [
        ("requests_by_key", "requests", "content"),
        ("documents_by_key", "documents", "content"),
        ("document_names_by_key", "documents", "name"),
    ]:
        key_prefix = f"substr({column}, 1, position('\\x00'::bytea IN substr({column}, 1, 256)))"
        op.create_index(name, table, [sa.text(key_prefix)], postgresql_where=sa.text(f"{column} IS NOT NULL"))
