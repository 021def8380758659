"""The append-only ledger table, and the time up to which exports have closed it."""

import json
from collections.abc import Iterable
from datetime import datetime

from asyncpg import LockNotAvailableError, Record

from andes.platform.db.database import Database, Statement, Transaction
from andes.services.orders.domain.accounting import ledger
from andes.services.orders.domain.model import Order
from andes.shared.errors import Unavailable

_PAGE = 2000
_COPIED = "order_id, external_order_id, channel, kind, method, gateway, reference, amount, tax, currency"

# An entry that falls on a closed day is dated at the time when Andes heard of it instead.
_ENTER = f"""
    INSERT INTO ledger_entries (at, {_COPIED})
    SELECT CASE WHEN at < closed.until THEN greatest(heard_at, closed.until) ELSE at END, {_COPIED}
    FROM json_to_recordset($1::json) AS entries (
            at timestamptz, heard_at timestamptz, order_id text, external_order_id text, channel text, kind text,
            method text, gateway text, reference text, amount numeric, tax numeric, currency text
        ),
        (SELECT max(until) AS until FROM ledger_closings) AS closed"""


def book_all(orders: Iterable[Order]) -> tuple[list[Order], Statement | None]:
    """The orders as they are to be saved, and the statement that must add their new entries at the same time."""
    booked = [ledger.book(order) for order in orders]
    entries = [_document(order, entry) for order, new in booked for entry in new]
    return [order for order, _ in booked], Statement(_ENTER, [json.dumps(entries, default=str)]) if entries else None


def _document(order: Order, entry: ledger.Entry) -> dict[str, object]:
    return {
        "at": entry.at,
        "heard_at": order.updated_at,
        "order_id": order.id,
        "external_order_id": order.external_order_id,
        "channel": order.purchase.channel,
        "kind": entry.movement.kind,
        "method": entry.movement.method,
        "gateway": entry.movement.gateway,
        "reference": entry.movement.reference,
        "amount": entry.amount,
        "tax": entry.tax,
        "currency": order.purchase.currency,
    }


class LedgerRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def older_orders(self, tx: Transaction, limit: int) -> list[str]:
        """The ids of orders that have not been saved since the ledger began."""
        rows = await tx.fetch("SELECT id FROM orders WHERE booked IS NULL ORDER BY id LIMIT $1", limit)
        return [row["id"] for row in rows]

    async def close(self, until: datetime) -> None:
        if await self._database.value("SELECT max(until) >= $1 FROM ledger_closings", until):
            return
        async with self._database.transaction() as tx:
            # The lock waits for transactions that have added entries, and later ones see the closing. Saving orders is
            # blocked meanwhile, so the wait is kept short.
            await tx.execute("SET LOCAL lock_timeout = '2s'")
            try:
                await tx.execute("LOCK TABLE ledger_entries IN SHARE MODE")
            except LockNotAvailableError:
                raise Unavailable("the ledger, which a long transaction is adding to") from None
            await tx.execute("INSERT INTO ledger_closings (until) VALUES ($1) ON CONFLICT DO NOTHING", until)

    async def page(self, after: datetime, after_id: int, until: datetime) -> list[Record]:
        sql = f"""
            SELECT id, at, {_COPIED} FROM ledger_entries
            WHERE (at, id) > ($1, $2) AND at < $3 ORDER BY at, id LIMIT {_PAGE}"""
        return await self._database.fetch_by_index(sql, after, after_id, until)
