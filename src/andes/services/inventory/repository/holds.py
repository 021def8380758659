"""Stores who each hold belongs to. A change to a hold is made under the lock of its reservation."""

from collections.abc import Collection
from datetime import datetime, timedelta

from andes.platform.db.database import Database, Transaction, columns
from andes.services.inventory.domain.holds import Hold

# For this long, an order may name a hold that has expired.
_KEPT_FOR = timedelta(days=30)
_COLUMNS = ", ".join(Hold._fields)


class HoldRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, hold_id: str) -> Hold | None:
        row = await self._database.row(f"SELECT {_COLUMNS} FROM holds WHERE id = $1", hold_id)
        return Hold(*row) if row else None

    async def find_locked(self, tx: Transaction, hold_ids: Collection[str]) -> dict[str, Hold]:
        """Reads holds. The caller must have locked their reservations."""
        sql = f"SELECT {_COLUMNS} FROM holds WHERE id = ANY ($1::text[])"
        return {row["id"]: Hold(*row) for row in await tx.fetch(sql, list(hold_ids))} if hold_ids else {}

    async def add_if_room(self, tx: Transaction, hold: Hold, most: int, now: datetime) -> bool:
        """Adds the hold unless its channel has `most` open ones. Call it last, since it locks the whole channel."""
        await tx.execute("SELECT pg_advisory_xact_lock(hashtext('holds of ' || $1))", hold.channel)
        added = await tx.value(
            f"""
            INSERT INTO holds ({_COLUMNS}, created_at) SELECT $1, $2, $3::text, $4, $5, $6, $7::timestamptz
            WHERE (SELECT count(*) FROM holds WHERE channel = $3 AND open_until > $7) < $8 RETURNING true
            """,
            *(*hold, now, most),
        )
        return bool(added)

    async def save(self, tx: Transaction, holds: Collection[Hold]) -> None:
        if holds:
            await tx.execute(
                """
                UPDATE holds SET open_until = new.open_until, used_by = new.used_by
                FROM unnest($1::text[], $2::timestamptz[], $3::text[]) AS new (id, open_until, used_by)
                WHERE holds.id = new.id
                """,
                *columns((hold.id, hold.open_until, hold.used_by) for hold in holds),
            )

    async def end_all(self, tx: Transaction, now: datetime) -> list[str]:
        """Makes every open hold expire now, and returns their ids."""
        rows = await tx.fetch("UPDATE holds SET open_until = $1 WHERE open_until > $1 RETURNING id", now)
        return [row["id"] for row in rows]

    async def prune(self, now: datetime) -> None:
        """Deletes old holds with their reservations, in small batches."""
        sql = """
            WITH gone AS (
                DELETE FROM holds WHERE id = ANY (ARRAY(
                    SELECT id FROM holds
                    WHERE created_at < $1 AND (SELECT status FROM reservations WHERE order_id = id) <> 'HELD'
                    LIMIT 1000))
                RETURNING id
            ), lines AS (DELETE FROM reservation_lines WHERE order_id = ANY (ARRAY(TABLE gone))
            ), reservations AS (DELETE FROM reservations WHERE order_id = ANY (ARRAY(TABLE gone)))
            SELECT count(*) FROM gone"""
        while (await self._database.fetch_by_index(sql, now - _KEPT_FOR))[0]["count"]:
            pass
