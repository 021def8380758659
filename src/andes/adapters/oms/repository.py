"""The SQL for what the adapter remembers of imported orders, and of those that it sends to a non-idempotent OMS."""

from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from andes.platform.db.database import Queries, columns


class Cancellation(StrEnum):
    ASKED = "asked"
    AGREED = "agreed"


class RegistrationState(NamedTuple):
    sends: int = 0
    # Whether a lookup that starts now would show the result of every send.
    is_settled: bool = True
    oms_order_id: str | None = None
    cancellation: Cancellation | None = None


async def registration(queries: Queries, order_id: str, now: datetime) -> RegistrationState:
    rows = await queries.fetch(
        "SELECT sends, settled_at, oms_order_id, cancellation FROM registrations WHERE order_id = $1", order_id
    )
    for sends, settled_at, oms_order_id, cancellation in rows:
        is_settled = settled_at is None or settled_at <= now
        return RegistrationState(sends or 0, is_settled, oms_order_id, cancellation and Cancellation(cancellation))
    return RegistrationState()


async def begin_send(queries: Queries, order_id: str, sends_so_far: int, settled_at: datetime) -> bool:
    """False if another send or a cancellation has begun since the caller read `sends_so_far`."""
    begun = await queries.value(
        """
        INSERT INTO registrations AS r (order_id, sends, settled_at) VALUES ($1, $2::bigint + 1, $3)
        ON CONFLICT (order_id) DO UPDATE SET sends = excluded.sends, settled_at = $3, oms_order_id = NULL
        WHERE coalesce(r.sends, 0) = $2 AND r.cancellation IS NULL RETURNING true
        """,
        *(order_id, sends_so_far, settled_at),
    )
    return bool(begun)


async def end_send(queries: Queries, order_id: str, send: int, settled_at: datetime, oms_order_id: str | None) -> None:
    await queries.execute(
        """
        UPDATE registrations SET settled_at = $3, oms_order_id = coalesce($4, oms_order_id)
        WHERE order_id = $1 AND sends = $2
        """,
        *(order_id, send, settled_at, oms_order_id),
    )


async def note_found(queries: Queries, order_id: str, oms_order_id: str) -> None:
    await queries.execute(
        """
        INSERT INTO registrations (order_id, oms_order_id) VALUES ($1, $2)
        ON CONFLICT (order_id) DO UPDATE SET oms_order_id = $2
        """,
        *(order_id, oms_order_id),
    )


async def set_cancellation(queries: Queries, order_id: str, cancellation: Cancellation | None) -> None:
    await queries.execute(
        """
        INSERT INTO registrations (order_id, cancellation) VALUES ($1, $2)
        ON CONFLICT (order_id) DO UPDATE SET cancellation = $2
        """,
        *(order_id, cancellation),
    )


async def keep_latest_collection(queries: Queries, order_id: str, revision: int, amount: str) -> tuple[int, str]:
    """Returns the highest revision so far, with its amount."""
    (row,) = await queries.fetch(
        """
        INSERT INTO registrations AS r (order_id, collection_revision, amount_to_collect) VALUES ($1, $2, $3)
        ON CONFLICT (order_id) DO UPDATE SET collection_revision = greatest(r.collection_revision, $2),
            amount_to_collect = CASE WHEN r.collection_revision > $2 THEN r.amount_to_collect ELSE $3 END
        RETURNING collection_revision, amount_to_collect
        """,
        *(order_id, revision, amount),
    )
    return row[0], row[1]


async def note_imported(queries: Queries, order_ids: Mapping[str, str]) -> None:
    """`order_ids` has our id for each of the OMS's."""
    await queries.execute(
        """
        INSERT INTO imported_orders (oms_order_id, order_id) SELECT * FROM unnest($1::text[], $2::text[])
        ON CONFLICT (oms_order_id) DO UPDATE SET order_id = excluded.order_id
        """,
        *columns(order_ids.items()),
    )


async def imported(queries: Queries, oms_order_ids: Collection[str]) -> dict[str, str]:
    sql = "SELECT oms_order_id, order_id FROM imported_orders WHERE oms_order_id = ANY ($1::text[])"
    return {row[0]: row[1] for row in await queries.fetch(sql, list(oms_order_ids))}


async def order_ids(queries: Queries, first: str, last: str, after: str) -> list[str]:
    sql = "SELECT order_id FROM registrations WHERE order_id BETWEEN $1 AND $2 AND order_id > $3 ORDER BY 1 LIMIT 500"
    rows = await queries.fetch(sql, first, last, after)
    return [order_id for (order_id,) in rows]
