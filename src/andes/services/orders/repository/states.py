"""The queries through which the check and reconciliation choose orders, and read them."""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from andes.platform.db.database import Database
from andes.services.orders.domain.model import Order
from andes.services.orders.repository.rows import DUE, PARTNERS, WHOLE_IF_REFUNDED, from_json

_PAGE = 2000
_SELECT = f"""
    SELECT id AS order_id, status, purchase ->> 'payment_mode' AS payment_mode, purchase ->> 'total' AS total,
        purchase ->> 'currency' AS currency, waiting_for, oms_sync = 'SYNCED' AS in_oms,
        purchase @> '{{"sale": {{"is_imported": true}}}}' AS is_imported,
        (SELECT coalesce(sum((line -> 'quantity')::bigint), 0)::bigint - units_released
            FROM jsonb_array_elements(purchase -> 'lines') AS line) AS units,
        (SELECT sum((part ->> 'amount')::numeric)::text
            FROM jsonb_array_elements(purchase -> 'prepaid') AS part) AS prepaid,
        {DUE} AS due, {WHOLE_IF_REFUNDED} AS whole
    FROM orders"""
# The orders that are open, or have changed since $1. Each part has an index, so no other order is read.
_WITH_ACTIVE = f"""
    WITH {PARTNERS}, active AS MATERIALIZED (
        SELECT id, created_at FROM orders WHERE waiting_for IS NOT NULL
        UNION SELECT id, created_at FROM orders WHERE has_units_to_ship
        UNION SELECT changed.* FROM partners, LATERAL (
            SELECT id, created_at FROM orders WHERE partner_id = partners.partner_id AND updated_at >= $1
            ORDER BY updated_at
        ) AS changed
    )"""


class StateRow(NamedTuple):
    """What `andes check` compares with the other services."""

    order_id: str
    status: str
    payment_mode: str
    total: str
    prepaid: str | None
    currency: str
    waiting_for: str | None
    in_oms: bool
    is_imported: bool
    units: int
    due: datetime
    # The whole order, if `WHOLE_IF_REFUNDED` selects it.
    whole: Order | None


class ActiveDay(NamedTuple):
    """Those of one day's orders that are open or have changed."""

    first_placed_at: datetime
    orders: int


class StateRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> AsyncIterator[list[StateRow]]:
        async for page in self._database.pages(_SELECT):
            yield _to_rows(page)

    async def between(self, first_id: str, last_id: str) -> AsyncIterator[list[StateRow]]:
        sql = f"{_SELECT} WHERE id >= $1 AND id > $2 AND id <= $3 ORDER BY id LIMIT {_PAGE}"
        after = ""
        while page := await self._database.fetch_by_index(sql, first_id, after, last_id):
            yield _to_rows(page)
            after = page[-1]["order_id"]

    async def named(self, order_ids: Sequence[str]) -> AsyncIterator[list[StateRow]]:
        sql = f"{_SELECT} WHERE id = ANY ($1::text[])"
        for start in range(0, len(order_ids), _PAGE):
            yield _to_rows(await self._database.fetch_by_index(sql, order_ids[start : start + _PAGE]))

    async def active_ids(self, changed_since: datetime, but: Sequence[tuple[str, str]]) -> list[str]:
        """The ids of the orders that are open or have changed, except those in the ranges `but`."""
        rows = await self._database.fetch_by_index(
            f"""
            {_WITH_ACTIVE} SELECT id FROM active WHERE NOT EXISTS (
                SELECT FROM unnest($2::text[], $3::text[]) AS skipped (first_id, last_id)
                WHERE id BETWEEN first_id AND last_id)
            """,
            *(changed_since, [first for first, _ in but], [last for _, last in but]),
        )
        return [row["id"] for row in rows]

    async def active_days(self, changed_since: datetime) -> list[ActiveDay]:
        """Counts by day the open or changed orders that were placed before `changed_since`, latest day first."""
        rows = await self._database.fetch_by_index(
            f"""
            {_WITH_ACTIVE} SELECT min(created_at), count(*) FROM active WHERE created_at < $1
            GROUP BY date_trunc('day', created_at, 'UTC') ORDER BY 1 DESC
            """,
            changed_since,
        )
        return [ActiveDay(*row) for row in rows]

    async def count_placed(self, start: datetime, end: datetime, most: int | None = None) -> int:
        ((count,),) = await self._database.fetch_by_index(
            "SELECT count(*) FROM (SELECT FROM orders WHERE created_at >= $1 AND created_at < $2 LIMIT $3) AS placed",
            *(start, end, most),
        )
        return int(count)

    async def id_before(self, before_id: str, skip: int) -> str:
        """The id that comes before `before_id` once `skip` orders are skipped, or "" if there are too few."""
        sql = "SELECT id FROM orders WHERE id < $1 ORDER BY id DESC OFFSET $2 LIMIT 1"
        rows = await self._database.fetch_by_index(sql, before_id, skip)
        return rows[0]["id"] if rows else ""


def _to_rows(page: list[Record]) -> list[StateRow]:
    rows = [dict(row.items()) for row in page]
    for row in rows:
        row["whole"] = row["whole"] and from_json(row["whole"])
    return [StateRow(**row) for row in rows]
