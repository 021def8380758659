"""The SQL for the OMS's ids of our orders, and for the rows that wait until their order is known."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from andes.platform.db.database import Database, Transaction, columns
from andes_contracts.events import RawRecord


async def lock_references(tx: Transaction) -> None:
    """Without this lock, a row could be parked just as its reference arrives, and never be picked up."""
    await tx.execute("SELECT pg_advisory_xact_lock(hashtext('order references'))")


async def our_order_ids(tx: Transaction, oms_order_ids: Sequence[str]) -> dict[str, str]:
    """Our id for each of these OMS ids that we know."""
    rows = await tx.fetch(
        "SELECT oms_order_id, order_id FROM order_references WHERE oms_order_id = ANY ($1::text[])", oms_order_ids
    )
    return {row["oms_order_id"]: row["order_id"] for row in rows}


async def park(tx: Transaction, records: Sequence[RawRecord], now: datetime) -> None:
    """The key of each record is the OMS's id for its order."""
    await tx.execute(
        "INSERT INTO parked_rows (oms_order_id, record, created_at) SELECT *, $3 FROM unnest($1::text[], $2::text[])",
        *(*columns([(record.key, record.model_dump_json()) for record in records]), now),
    )


async def add_references(tx: Transaction, order_ids: Mapping[str, str], now: datetime) -> list[RawRecord]:
    """`order_ids` has our id for each OMS id. Removes and returns the rows that were parked for them, oldest first."""
    parked = await tx.fetch(
        """
        WITH learning AS (
            INSERT INTO order_references SELECT *, $3 FROM unnest($1::text[], $2::text[])
            ON CONFLICT (oms_order_id) DO UPDATE SET order_id = excluded.order_id
        ), freed AS (DELETE FROM parked_rows WHERE oms_order_id = ANY ($1) RETURNING id, record)
        SELECT record FROM freed ORDER BY id
        """,
        *(*columns(order_ids.items()), now),
    )
    return [RawRecord.model_validate_json(row["record"]) for row in parked]


async def prune(database: Database, *, references_before: datetime, parked_before: datetime) -> None:
    await database.prune("order_references", "created_at < $1", references_before)
    await database.prune("parked_rows", "created_at < $1", parked_before)
