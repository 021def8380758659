"""The SQL for the audit trail."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from andes.platform.db.database import Database, conditions
from andes.shared.caller import RETENTION
from andes.shared.phrase_wire import phrase_bytes, phrase_model, read_phrase
from andes.shared.phrases import Phrase
from andes_contracts.models import StaffAction
from andes_contracts.rpc.andes.views import v1 as views


class AuditRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self,
        at: datetime,
        actor: str,
        action: str,
        subjects: Sequence[str],
        reason: str | None,
        correlation_id: str,
        about: Phrase | None = None,
    ) -> list[int]:
        """Writes a row for each subject, with no outcome yet, and returns the rows' ids."""
        rows = await self._database.fetch(
            """
            INSERT INTO staff_actions (at, actor, action, subject, reason, outcome, correlation_id, about)
            SELECT $1, $2, $3, unnest($4::text[]), $5, 'UNKNOWN', $6, $7 RETURNING id
            """,
            *(at, actor, action, subjects, reason, correlation_id, phrase_bytes(about) if about else None),
        )
        return [row["id"] for row in rows]

    async def set_outcome(self, ids: list[int], outcome: str) -> None:
        await self._database.fetch_by_index("UPDATE staff_actions SET outcome = $2 WHERE id = ANY ($1)", ids, outcome)

    async def newest(self, subject: str | None, before: int, limit: int) -> list[StaffAction]:
        where, values = conditions({"id <": before, "subject =": subject}, first=2)
        if subject is None:
            # Retention erases as many orders a day as are sold, which would bury what people did. The name is written
            # out, since PostgreSQL would not match a parameter to the partial index.
            where += f" AND actor <> '{RETENTION}'"
        rows = await self._database.fetch(
            f"""
            SELECT id AS number, at, actor, action, subject, reason, outcome, correlation_id, about
            FROM staff_actions WHERE {where} ORDER BY id DESC LIMIT $1
            """,
            *(limit, *values),
        )
        return [_action(**row) for row in rows]

    async def erased_since(self, since: datetime) -> list[str]:
        # A repeat that changed nothing may be the only proof of an erasure whose own outcome is unknown.
        rows = await self._database.fetch(
            """
            SELECT DISTINCT subject FROM staff_actions
            WHERE action = 'ERASE' AND outcome IN ('DONE', 'NO_CHANGE') AND at >= $1
            """,
            since,
        )
        return [row["subject"] for row in rows]


def _action(about: bytes | None, **fields: Any) -> StaffAction:
    if about is None:
        return StaffAction(**fields)
    said = read_phrase(views.Phrase.parse(about))
    return StaffAction(**fields, about=str(said), about_phrase=phrase_model(said))
