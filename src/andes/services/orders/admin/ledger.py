"""The gRPC service through which operations exports the ledger."""

from typing import Any

from andes.platform.db.database import Database
from andes.services.orders.repository.ledger import LedgerRepository
from andes.services.orders.repository.orders import Effects, OrderRepository
from andes.shared import money
from andes_contracts.rpc.andes.inspection import v1

_BATCH_SIZE = 200


class Ledger(v1.LedgerServiceBase):
    def __init__(self, database: Database, orders: OrderRepository, entries: LedgerRepository) -> None:
        self._database = database
        self._orders = orders
        self._entries = entries

    async def book_older_orders(self, message: v1.BookOlderOrdersRequest) -> v1.BookOlderOrdersResponse:
        async with self._database.transaction() as tx:
            locked = await self._orders.lock(tx, await self._entries.older_orders(tx, _BATCH_SIZE))
            # Saving an order also adds its missing ledger entries.
            await self._orders.update(tx, [order for order, _ in locked.values()], Effects())
        return v1.BookOlderOrdersResponse(len(locked))

    async def close_ledger(self, message: v1.CloseLedgerRequest) -> v1.CloseLedgerResponse:
        assert message.until is not None
        await self._entries.close(message.until)
        return v1.CloseLedgerResponse()

    async def read_ledger(self, message: v1.ReadLedgerRequest) -> v1.LedgerPage:
        assert message.after is not None
        assert message.until is not None
        rows = []
        for row in await self._entries.page(message.after, message.after_id, message.until):
            amounts: dict[str, Any] = {name: money.text(row[name], row["currency"]) for name in ("amount", "tax")}
            rows.append(v1.LedgerRow(**dict(row.items()) | amounts))
        return v1.LedgerPage(rows)
