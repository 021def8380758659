"""Staff's queries across all partners' orders."""

import json
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from asyncpg import Record

from andes.platform.db.database import Database
from andes.platform.runtime import ids
from andes.services.orders.domain.model import Order
from andes.services.orders.repository.rows import (
    DUE,
    HAS_OPEN_DISPUTE,
    PARTNERS,
    STORED,
    WHOLE_IF_REFUNDED,
    from_json,
    to_order,
)
from andes.shared.channels import Channels
from andes.shared.payment_gateway import DisputeStatus

MOST_COUNTED = 10_000
_MONEY_OWED = "waiting_for IN ('REFUND_OWED', 'REFUND_DUE', 'DEBT')"
# An order that waits for goods to arrive is not stuck.
_STUCK = f"waiting_for <> 'STOCK' AND (waiting_for IN ('OPERATOR', 'PARCEL_TASK') OR {_MONEY_OWED} OR {DUE} <= $1)"
# An order is late if it was placed before its channel's cutoff. $2 has the cutoffs by channel, and $1 the default. $3
# is the latest of them all, which the index can test without reading the order.
_LATE_TO_SHIP = """
    has_units_to_ship AND created_at <= $3
    AND created_at <= coalesce(($2::jsonb ->> (purchase ->> 'channel'))::timestamptz, $1)"""
_IN_BRIEF = f"""
    id, external_order_id, partner_id, trace[1] AS correlation_id, status, created_at,
        purchase ->> 'channel' AS channel, purchase ->> 'total' AS total, purchase ->> 'currency' AS currency,
        coalesce(allocations -> 0 ->> 'store_id', purchase ->> 'store_id') AS store_id,
        waiting_for, waiting_since, payment_status, void_requested, oms_refusal,
        CASE WHEN waiting_for = 'PARCEL_TASK'
            THEN jsonb_path_query_first(parcel_tasks, '$[*] ? (@.closed_at == null)') ->> 'kind' END AS open_task,
        CASE WHEN {_MONEY_OWED} THEN {WHOLE_IF_REFUNDED} END AS in_arrears,
        CASE WHEN disputes <> '[]' THEN {WHOLE_IF_REFUNDED} END AS disputed"""
_SELECT = f"SELECT {_IN_BRIEF} FROM orders"
# Sorts after every order id.
_LAST = "~"


class OrderRow(NamedTuple):
    """An order in brief, as a search finds it."""

    id: str
    external_order_id: str
    partner_id: str
    correlation_id: str
    status: str
    created_at: datetime
    channel: str
    total: str
    currency: str
    store_id: str | None
    waiting_for: str | None
    waiting_since: datetime
    payment_status: str
    void_requested: bool
    oms_refusal: str | None
    # The kind of its oldest open task, if it waits for that.
    open_task: str | None
    # The whole order, if money is owed on it in either direction.
    in_arrears: Order | None
    # The whole order, if it has had a dispute.
    disputed: Order | None


class OrderInFull(NamedTuple):
    order: Order
    in_brief: OrderRow
    # Encrypted. None once it has been erased.
    personal_data: bytes | None


class WaitingCount(NamedTuple):
    step: str
    orders: int
    earliest_due: datetime


class SearchRepository:
    """Each search returns at most `limit` orders, from those that follow the order whose id is `cursor`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def in_full(self, order_id: str) -> OrderInFull | None:
        """Reads the order, its summary and its personal data in one query, so that they agree."""
        sql = f"SELECT {_IN_BRIEF}, {', '.join(STORED)}, personal_data FROM orders WHERE id = $1"
        row = await self._database.row(sql, order_id)
        return OrderInFull(to_order(row), _to_row(row), row["personal_data"]) if row else None

    async def newest(self, limit: int, cursor: str | None) -> list[OrderRow]:
        rows = await self._database.fetch(f"{_SELECT} WHERE id < $1 ORDER BY id DESC LIMIT $2", cursor or _LAST, limit)
        return [_to_row(row) for row in rows]

    async def matching(self, text: str, limit: int, cursor: str | None) -> list[OrderRow]:
        """The orders that have this id or search term, whatever its letter case. The newest come first."""
        rows = await self._database.fetch(
            f"""
            WITH matches (id) AS MATERIALIZED (
                SELECT unnest(ARRAY[$1, $2]) COLLATE "C"
                UNION
                (SELECT DISTINCT order_id FROM order_search_terms WHERE term = fold_case($1) AND order_id < $3
                    ORDER BY order_id DESC LIMIT $4)
            )
            {_SELECT} WHERE id = ANY (ARRAY(SELECT id FROM matches WHERE id < $3)) ORDER BY id DESC LIMIT $4
            """,
            *(text, ids.as_issued(text), cursor or _LAST, limit),
        )
        return [_to_row(row) for row in rows]

    async def external_ids(self, order_ids: Collection[str]) -> dict[str, str]:
        sql = "SELECT id, external_order_id FROM orders WHERE id = ANY ($1::text[]) ORDER BY id"
        return {row["id"]: row["external_order_id"] for row in await self._database.fetch(sql, list(order_ids))}

    async def stuck(self, due_before: datetime, limit: int, cursor: str | None) -> list[OrderRow]:
        rows = await self._database.fetch(
            f"{_SELECT} WHERE {_STUCK} AND id > $2 ORDER BY id LIMIT $3", due_before, cursor or "", limit
        )
        return [_to_row(row) for row in rows]

    async def with_money_owed(self, limit: int, cursor: str | None) -> list[OrderRow]:
        sql = f"{_SELECT} WHERE {_MONEY_OWED} AND id > $1 ORDER BY id LIMIT $2"
        return [_to_row(row) for row in await self._database.fetch(sql, cursor or "", limit)]

    async def with_disputes(self, status: str | None, limit: int, cursor: str | None) -> list[OrderRow]:
        indexed = HAS_OPEN_DISPUTE if status == DisputeStatus.OPEN else "disputes <> '[]'"
        sql = f"{_SELECT} WHERE {indexed} AND disputes @> $1::jsonb AND id < $2 ORDER BY id DESC LIMIT $3"
        wanted = json.dumps([{"status": status}] if status else [])
        return [_to_row(row) for row in await self._database.fetch(sql, wanted, cursor or _LAST, limit)]

    async def awaiting_stock(self, limit: int, cursor: str | None) -> list[OrderRow]:
        sql = f"{_SELECT} WHERE waiting_for IN ('STOCK', 'STOCK_CHECK') AND id > $1 ORDER BY id LIMIT $2"
        return [_to_row(row) for row in await self._database.fetch(sql, cursor or "", limit)]

    async def at_other_prices(self, limit: int, cursor: str | None) -> list[OrderRow]:
        sql = f"{_SELECT} WHERE purchase @? '$.lines[*].list_price.amount' AND id < $1 ORDER BY id DESC LIMIT $2"
        return [_to_row(row) for row in await self._database.fetch(sql, cursor or _LAST, limit)]

    async def count_stuck(self, due_before: datetime, *, with_money_owed: bool = True) -> int:
        """Counts stuck orders.

        `with_money_owed=False` also leaves out parcel tasks, since both are counted separately.
        """
        stuck = _STUCK if with_money_owed else f"{_STUCK} AND NOT {_MONEY_OWED} AND waiting_for <> 'PARCEL_TASK'"
        sql = f"SELECT count(*) FROM (SELECT FROM orders WHERE {stuck} LIMIT {MOST_COUNTED}) AS stuck"
        ((count,),) = await self._database.fetch_by_index(sql, due_before)
        return int(count)

    async def late_to_ship(
        self, channels: Channels, now: datetime, days: int | None, limit: int, cursor: str | None
    ) -> list[OrderRow]:
        """If `days` is given, it replaces each channel's own `ship_within_days`."""
        rows = await self._database.fetch(
            f"{_SELECT} WHERE {_LATE_TO_SHIP} AND id > $4 ORDER BY id LIMIT $5",
            *(*_placed_by(channels, now, days), cursor or "", limit),
        )
        return [_to_row(row) for row in rows]

    async def count_late_to_ship(self, channels: Channels, now: datetime) -> int:
        sql = f"SELECT count(*) FROM (SELECT FROM orders WHERE {_LATE_TO_SHIP} LIMIT {MOST_COUNTED}) AS late"
        ((count,),) = await self._database.fetch_by_index(sql, *_placed_by(channels, now, None))
        return int(count)

    async def order_ids_by_name(self, names: Collection[str]) -> dict[str, list[str]]:
        """The orders that each name may mean.

        A name is our id or a partner's, and two partners may use the same one.
        """
        rows = await self._database.fetch(
            f"""
            WITH {PARTNERS}, matches (name, id) AS (
                SELECT id, id FROM orders WHERE id = ANY ($1::text[])
                UNION
                SELECT external_order_id, id FROM partners JOIN orders USING (partner_id)
                WHERE external_order_id = ANY ($1::text[])
            )
            SELECT name, array_agg(id) FROM matches GROUP BY name
            """,
            list(names),
        )
        return {name: [name] if name in ids else ids for name, ids in rows}

    async def with_oms_ids(self, oms_order_ids: Collection[str]) -> dict[str, tuple[str, str]]:
        """The partner and the external id of each order that has one of these."""
        sql = "SELECT oms_order_id, partner_id, external_order_id FROM orders WHERE oms_order_id = ANY ($1::text[])"
        return {row[0]: (row[1], row[2]) for row in await self._database.fetch_by_index(sql, list(oms_order_ids))}

    async def count_waiting(self) -> list[WaitingCount]:
        rows = await self._database.fetch_by_index(
            f"SELECT waiting_for, count(*), min({DUE}) FROM orders WHERE waiting_for <> 'STOCK' GROUP BY waiting_for"
        )
        return [WaitingCount(*row) for row in rows]


def _placed_by(channels: Channels, now: datetime, days: int | None) -> tuple[datetime, str, datetime]:
    def moment(channel: str) -> datetime:
        return now - timedelta(days=channels[channel].ship_within_days if days is None else days)

    own = json.dumps({channel: moment(channel).isoformat() for channel in channels})
    return moment(""), own, max(map(moment, ["", *channels]))


def _to_row(row: Record) -> OrderRow:
    orders: dict[str, Any] = {name: row[name] and from_json(row[name]) for name in ("in_arrears", "disputed")}
    return OrderRow(**{name: row[name] for name in OrderRow._fields} | orders)
