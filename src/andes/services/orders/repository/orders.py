"""Reads and writes orders for the API and the saga."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from andes.platform import jobs
from andes.platform.db.database import Database, Queries, Statement, Transaction, columns, conditions
from andes.platform.events import outbox
from andes.platform.events.outbox import NewEvent
from andes.platform.telemetry.trace import Trace
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.requests.order_change import OrderChange
from andes.services.orders.repository.ledger import book_all
from andes.services.orders.repository.rows import CHANGES, ORDER, SELECT_ORDERS, STORED, to_order

_FIXED = ("id", "partner_id", "external_order_id", "purchase", "created_at")
_CHANGING = [name for name in (*STORED, "waiting_for", "has_units_to_ship") if name not in _FIXED]
_ALL = [*_FIXED, *_CHANGING]

# An order is written as one JSON document, which costs less to make and to send than its columns one by one.
_BESIDE_JSON = {"sealed_token", "waiting_for", "has_units_to_ship"}
_IN_JSON = {"id", *_CHANGING} - _BESIDE_JSON
_FROM_JSON = "json_populate_record(NULL::orders, document) AS fields"


def _sources(names: Sequence[str]) -> str:
    return ", ".join(f"{'given' if name in _BESIDE_JSON else 'fields'}.{name}" for name in names)


_INSERT = f"""
    INSERT INTO orders (personal_data, trace, {", ".join(_ALL)})
    SELECT given.personal_data, ARRAY[correlation_id, traceparent, partner], {_sources(_ALL)}
    FROM unnest($1::json[], $2::bytea[], $3::text[], $4::boolean[], $5::bytea[], $6::text[], $7::text[], $8::text[])
        AS given (
            document, sealed_token, waiting_for, has_units_to_ship, personal_data, correlation_id, traceparent, partner
        ),
        {_FROM_JSON}"""
_UPDATE = f"""
    UPDATE orders SET ({", ".join(_CHANGING)}) = ({_sources(_CHANGING)})
    FROM unnest($1::json[], $2::bytea[], $3::text[], $4::boolean[])
        AS given (document, sealed_token, waiting_for, has_units_to_ship), {_FROM_JSON}
    WHERE orders.id = fields.id"""

_EMPTIED = {"purchase": "jsonb_set(purchase, '{lines}', '[]') AS purchase", "allocations": "'[]'::jsonb AS allocations"}
_WITHOUT_LINES = ", ".join(_EMPTIED.get(name, name) for name in STORED)
_SELECT_WITHOUT_LINES = f"SELECT {_WITHOUT_LINES} FROM orders"
# A page of updated orders is looked for among this many pages of the newest, before all updated orders are read.
_PAGES_TO_TRY = 10
_ADD_STEPS = """
    INSERT INTO saga_steps (order_id, name, at) SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[])"""
_BACKLOG = """
    SELECT CASE WHEN charged + not_charged > 0 THEN (
        SELECT count(*) FROM (
            SELECT FROM orders
            WHERE partner_id = $1 AND status = 'PENDING_PAYMENT'
                AND payment_status NOT IN ('ACTION_REQUIRED', 'DECLINED')
                AND (charged > 0 OR payment_status IN ('APPROVED', 'AUTHORIZED', 'DUE'))
            ORDER BY id LIMIT $2) AS pending
    ) END, charged + not_charged
    FROM (
        SELECT count(*) FILTER (WHERE payment_reference IS NOT NULL) AS charged,
            count(*) FILTER (WHERE payment_reference IS NULL AND payment_status IN ('APPROVED', 'DUE')) AS not_charged
        -- Sorting by updated_at makes the planner use orders_by_update, whatever its statistics say.
        FROM (SELECT status, payment_status, payment_reference FROM orders
            WHERE partner_id = $1 AND updated_at > $3 ORDER BY updated_at OFFSET 0) AS recent
        WHERE status IN ('CONFIRMED', 'CANCELLED')
    ) AS ended"""

# The kind of the job that is each order's timer.
SAGA_TIMER = "saga"


class NewOrder(NamedTuple):
    order: Order
    # Already encrypted.
    personal_data: bytes | None
    # The trace of the request that placed the order. All of the order's events will belong to it.
    trace: Trace


class Effects(NamedTuple):
    """What is saved together with orders."""

    # For the orders' timelines. Each is an order's id, the step's name, and its time.
    steps: Sequence[tuple[str, str, datetime]] = ()
    messages: Sequence[NewEvent] = ()
    timers: Sequence[jobs.NewJob] = ()
    # The ids of the orders that now need no timer.
    without_timer: Sequence[str] = ()
    # Whether each order's next step runs at once and also sends messages, so that both can be published together.
    more_will_follow: bool = False


class StoredPersonalData(NamedTuple):
    # None once it has been erased.
    encrypted: bytes | None
    status: str
    cancellation_reason: str | None
    # The order's changes, which decide which of the stored addresses is current.
    changes: tuple[OrderChange, ...]


class Backlog(NamedTuple):
    # Orders that wait to be confirmed. They are counted only if some order has ended.
    pending: int
    # Orders that were lately confirmed or cancelled.
    ended: int


class OrderRepository:
    """Orders with their ledger entries, their saga steps, their timers and their outgoing messages."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def insert(self, tx: Transaction, new: Collection[NewOrder], effects: Effects) -> None:
        orders, entries = book_all(each.order for each in new)
        rows = [
            (*_row(order, ORDER.dump_json(order, exclude={"sealed_token"})), personal_data, *following)
            for order, (_, personal_data, following) in zip(orders, new, strict=True)
        ]
        await self._write(tx, effects, entries, Statement(_INSERT, columns(rows)) if rows else None)

    async def update(self, tx: Transaction, orders: Collection[Order], effects: Effects) -> None:
        """The caller has locked the orders."""
        booked, entries = book_all(orders)
        rows = [_row(order, ORDER.dump_json(order, include=_IN_JSON)) for order in booked]
        await self._write(tx, effects, entries, Statement(_UPDATE, columns(rows)) if rows else None)

    async def _write(self, tx: Transaction, effects: Effects, *statements: Statement | None) -> None:
        await tx.write(
            Statement(_ADD_STEPS, columns(effects.steps)) if effects.steps else None,
            await outbox.appending(self._database.name, effects.messages, can_wait=effects.more_will_follow),
            jobs.scheduling(SAGA_TIMER, effects.timers),
            jobs.dropping(SAGA_TIMER, effects.without_timer),
            *statements,
        )

    async def lock(self, tx: Transaction, order_ids: Collection[str]) -> dict[str, tuple[Order, Trace]]:
        rows = await tx.fetch(f"{SELECT_ORDERS} WHERE id = ANY ($1::text[]) ORDER BY id FOR UPDATE", list(order_ids))
        return {row["id"]: (to_order(row), Trace(*row["trace"])) for row in rows}

    async def find(self, order_id: str) -> Order | None:
        row = await self._database.row(f"{SELECT_ORDERS} WHERE id = $1", order_id)
        return to_order(row) if row else None

    async def find_in_transaction(self, tx: Transaction, order_id: str) -> Order | None:
        row = await tx.row(f"{SELECT_ORDERS} WHERE id = $1", order_id)
        return to_order(row) if row else None

    async def find_by_external_id(self, tx: Transaction, partner_id: str, external_order_id: str) -> Order | None:
        filters = {"partner_id =": partner_id, "external_order_id =": external_order_id}
        return next(iter(await _newest(tx, SELECT_ORDERS, 1, filters)), None)

    async def list_without_lines(
        self,
        partner_id: str,
        limit: int,
        *,
        external_order_id: str | None,
        status: str | None,
        updated_since: datetime | None,
        before_id: str | None,
    ) -> list[Order]:
        """A partner's orders, newest first. Their lines are left out, since an order may have thousands."""
        filters = {
            "partner_id =": partner_id,
            "external_order_id =": external_order_id,
            "status =": status,
            "id <": before_id,
        }
        if updated_since:
            return await self._updated_since(partner_id, updated_since, limit, filters)
        return await _newest(self._database, _SELECT_WITHOUT_LINES, limit, filters)

    async def _updated_since(
        self, partner_id: str, since: datetime, limit: int, filters: Mapping[str, object]
    ) -> list[Order]:
        """Tries the newest orders first, then all updated ones, since no index serves both the filter and the sort."""
        where, values = conditions(filters, first=2)
        sql = f"SELECT id FROM orders WHERE {where} ORDER BY id DESC OFFSET $1 LIMIT 1"
        oldest_to_try = await self._database.value(sql, limit * _PAGES_TO_TRY, *values)
        among_the_newest = {**filters, "updated_at >=": since, "id >=": oldest_to_try}
        orders = await _newest(self._database, _SELECT_WITHOUT_LINES, limit, among_the_newest)
        if len(orders) == limit or oldest_to_try is None:
            return orders
        where, values = conditions(filters, first=4)
        # Sorting by updated_at makes the planner use orders_by_update, whatever its statistics say.
        sql = f"""
            SELECT {_WITHOUT_LINES} FROM (
                SELECT * FROM orders WHERE partner_id = $2 AND updated_at >= $3 ORDER BY updated_at OFFSET 0
            ) AS orders
            WHERE {where} ORDER BY id DESC LIMIT $1"""
        return [to_order(row) for row in await self._database.fetch(sql, limit, partner_id, since, *values)]

    async def waiting_for(self, order_id: str) -> str | None:
        row = await self._database.look_up("SELECT id, waiting_for FROM orders WHERE id = ANY ($1)", order_id, by="id")
        return row["waiting_for"] if row else None

    async def partner_of(self, order_id: str) -> str | None:
        partner_id: str | None = await self._database.value("SELECT partner_id FROM orders WHERE id = $1", order_id)
        return partner_id

    async def external_ids(self, order_ids: list[str]) -> dict[str, str]:
        rows = await self._database.fetch("SELECT id, external_order_id FROM orders WHERE id = ANY ($1)", order_ids)
        return {row["id"]: row["external_order_id"] for row in rows}

    async def personal_data(self, order_id: str) -> StoredPersonalData | None:
        sql = "SELECT id, personal_data, status, cancellation_reason, changes FROM orders WHERE id = ANY ($1)"
        row = await self._database.look_up(sql, order_id, by="id")
        if row is None:
            return None
        changes = CHANGES.validate_json(row["changes"])
        return StoredPersonalData(row["personal_data"], row["status"], row["cancellation_reason"], changes)

    async def backlog(self, partner_id: str, most_counted: int, ended_since: datetime) -> Backlog:
        """How many of a partner's orders are pending, and how many have ended since that time.

        Orders that need no charge, such as EXTERNAL ones, go on ending while the gateway is down. So those that wait
        for the gateway count as pending only while charged orders are ending too.
        """
        ((pending, ended),) = await self._database.fetch(_BACKLOG, partner_id, most_counted, ended_since)
        return Backlog(pending or 0, ended)

    async def replace_lost_personal_data(self, tx: Transaction, order_id: str, encrypted: bytes) -> None:
        sql = "UPDATE orders SET personal_data = $2 WHERE id = $1 AND personal_data IS NULL"
        await tx.execute(sql, order_id, encrypted)

    async def steps(self, order_id: str) -> list[tuple[str, datetime]]:
        """The name and time of each input that has changed the order, oldest first."""
        rows = await self._database.fetch("SELECT name, at FROM saga_steps WHERE order_id = $1 ORDER BY id", order_id)
        return [(name, at) for name, at in rows]

    async def set_timers(self, tx: Transaction, timers: Sequence[jobs.NewJob]) -> None:
        await jobs.schedule_all(tx, SAGA_TIMER, timers)


def _row(order: Order, document: bytes) -> tuple[object, ...]:
    return document.decode(), order.sealed_token, order.waiting_for, order.has_units_to_ship


async def _newest(queries: Queries, select: str, limit: int, filters: Mapping[str, object]) -> list[Order]:
    where, values = conditions(filters, first=2)
    rows = await queries.fetch(f"{select} WHERE {where} ORDER BY id DESC LIMIT $1", limit, *values)
    return [to_order(row) for row in rows]
