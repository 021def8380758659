"""An index of the audit trail without the erasures that retention made."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index(
        "staff_actions_of_people", "staff_actions", ["id"], postgresql_where=sa.text("actor <> '(retention)'")
    )
