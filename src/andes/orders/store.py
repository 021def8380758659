from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from asyncpg import Record
from pydantic import TypeAdapter

from andes.orders.model import Order, Purchase, Refund, Shipment
from andes.storage import idempotency
from andes.storage.database import Database, Queries, Transaction, Write, conditions
from andes.storage.idempotency import Attempt
from andes.telemetry.trace import Trace

_ORDER = TypeAdapter(Order)
_DOCUMENTS: dict[str, TypeAdapter[Any]] = {
    "purchase": TypeAdapter(Purchase),
    "shipments": TypeAdapter(tuple[Shipment, ...]),
    "cancellations": TypeAdapter(dict[str, dict[str, int]]),
    "deliveries": TypeAdapter(dict[str, datetime]),
    "refunds": TypeAdapter(tuple[Refund, ...]),
}
_STORED = [field.name for field in fields(Order)]
_FIXED = ("id", "partner_id", "external_order_id", "purchase", "created_at", "reservation_expires_at")
_CHANGING = [name for name in (*_STORED, "waiting_for") if name not in _FIXED]
_SELECT = f"SELECT {', '.join(_STORED)}, trace FROM orders"


def _values(order: Order, names: Sequence[str]) -> list[object]:
    values = {name: getattr(order, name) for name in names}
    return [_DOCUMENTS[n].dump_json(v).decode() if n in _DOCUMENTS else v for n, v in values.items()]


def _placeholders(first: int, how_many: int) -> str:
    return ", ".join(f"${n}" for n in range(first, first + how_many))


def _order(row: Record) -> Order:
    documents = {name: adapter.validate_json(row[name]) for name, adapter in _DOCUMENTS.items()}
    return _ORDER.validate_python(dict(row.items()) | documents)


async def insert(tx: Transaction, order: Order, personal_data: bytes, following: Trace) -> None:
    names = [*_FIXED, *_CHANGING]
    await tx.execute(
        f"INSERT INTO orders (personal_data, trace, {', '.join(names)}) VALUES ({_placeholders(1, len(names) + 2)})",
        *(personal_data, list(following), *_values(order, names)),
    )


async def update(tx: Transaction, orders: Collection[Order]) -> None:
    await tx.execute_many(
        f"UPDATE orders SET ({', '.join(_CHANGING)}) = ({_placeholders(2, len(_CHANGING))}) WHERE id = $1",
        [(order.id, *_values(order, _CHANGING)) for order in orders],
    )


async def lock(tx: Transaction, order_ids: Collection[str]) -> dict[str, tuple[Order, Trace]]:
    rows = await tx.fetch(f"{_SELECT} WHERE id = ANY ($1::text[]) ORDER BY id FOR UPDATE", list(order_ids))
    return {row["id"]: (_order(row), Trace(*row["trace"])) for row in rows}


async def find(queries: Queries, order_id: str) -> Order | None:
    row = await queries.row(f"{_SELECT} WHERE id = $1", order_id)
    return _order(row) if row else None


async def waiting_for(queries: Queries, order_id: str) -> str | None:
    step: str | None = await queries.value("SELECT waiting_for FROM orders WHERE id = $1", order_id)
    return step


async def search(
    queries: Queries,
    partner_id: str,
    limit: int,
    *,
    external_order_id: str | None = None,
    status: str | None = None,
    updated_since: datetime | None = None,
    before_id: str | None = None,
    with_lines: bool = True,
) -> list[Order]:
    """Newest first."""
    select = _SELECT if with_lines else _SELECT.replace("purchase", "jsonb_set(purchase, '{lines}', '[]') AS purchase")
    filters = {
        "partner_id =": partner_id,
        "external_order_id =": external_order_id,
        "status =": status,
        "updated_at >=": updated_since,
        "id <": before_id,
    }
    where, values = conditions(filters, first=2)
    rows = await queries.fetch(f"{select} WHERE {where} ORDER BY id DESC LIMIT $1", limit, *values)
    return [_order(row) for row in rows]


async def personal_data(queries: Queries, order_id: str) -> Record | None:
    return await queries.row("SELECT personal_data, status, cancellation_reason FROM orders WHERE id = $1", order_id)


_STEP = Write("""
    INSERT INTO saga_steps (order_id, name, at) SELECT * FROM unnest({}::text[], {}::text[], {}::timestamptz[])""")


def note_step(tx: Transaction, order_id: str, name: str, now: datetime) -> None:
    tx.defer(_STEP, (order_id, name, now))


@dataclass(frozen=True)
class Claim:
    attempt: Attempt
    external_order_id: str
    order_id: str
    # Whether an earlier attempt used this order id, and so may have reserved under it.
    inherited: bool
    # The id under which an earlier attempt may have reserved other goods.
    abandoned_order_id: str | None


async def claim(
    tx: Transaction, attempt: Attempt, external_order_id: str, fingerprint: bytes, new_id: str, now: datetime
) -> Claim:
    """Takes over a lapsed claim, with its order id if the goods are the same: no second reservation."""
    row = await tx.row(
        """
        INSERT INTO order_claims AS held (partner_id, external_order_id, order_id, fingerprint, attempt, leased_until)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (partner_id, external_order_id) DO UPDATE SET fingerprint = $4, attempt = $5, leased_until = $6,
            order_id = CASE WHEN held.fingerprint = $4 THEN held.order_id ELSE $3 END,
            abandoned_order_id = CASE WHEN held.fingerprint = $4 THEN held.abandoned_order_id ELSE held.order_id END
            WHERE held.leased_until <= $7
        RETURNING order_id, abandoned_order_id
        """,
        *(attempt.partner_id, external_order_id, new_id, fingerprint, attempt.id, attempt.leased_until, now),
    )
    if row is None:
        raise idempotency.in_progress()
    return Claim(attempt, external_order_id, row["order_id"], row["order_id"] != new_id, row["abandoned_order_id"])


_MINE = "partner_id = $1 AND external_order_id = $2 AND attempt = $3"


async def end_claim(tx: Transaction, held: Claim) -> None:
    """An attempt that was taken over fails here, and its whole transaction with it."""
    arguments = (held.attempt.partner_id, held.external_order_id, held.attempt.id)
    if not await tx.value(f"DELETE FROM order_claims WHERE {_MINE} RETURNING true", *arguments):
        raise idempotency.in_progress()


async def lapse_claim(tx: Transaction, held: Claim) -> None:
    arguments = (held.attempt.partner_id, held.external_order_id, held.attempt.id)
    await tx.execute(f"UPDATE order_claims SET leased_until = $4 WHERE {_MINE}", *arguments, held.attempt.began_at)


async def prune_claims(database: Database, now: datetime) -> None:
    await database.prune("order_claims", "leased_until < $1", now - idempotency.KEPT_FOR)
