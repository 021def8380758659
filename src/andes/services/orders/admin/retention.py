"""Tells operations which orders have kept their personal data for long enough, and erases those that it picks."""

from andes.platform.db.database import Database
from andes.platform.rpc.refusals import refused
from andes.services.orders.repository.erasure import ErasureRepository
from andes.shared.phrases import phrase
from andes_contracts.rpc.andes.operations import v1


class OrderRetention(v1.OrderRetentionServiceBase):
    def __init__(self, database: Database, erasure: ErasureRepository) -> None:
        self._database = database
        self._erasure = erasure

    async def list_expired_orders(self, message: v1.ListExpiredRequest) -> v1.ExpiredRecords:
        after = (message.after.updated_at, message.after.id) if message.after else (None, "")
        rows = await self._erasure.expired(message.cutoff, after, message.limit)
        return v1.ExpiredRecords([v1.ExpiredRecord(*row) for row in rows])

    async def list_unerased_orders(self, message: v1.OrderIds) -> v1.OrderIds:
        return v1.OrderIds(await self._erasure.unerased(message.order_ids))

    async def erase_expired_orders(self, message: v1.EraseExpiredOrdersRequest) -> v1.OrderIds:
        assert message.cutoff is not None
        async with self._database.transaction(by_index=True) as tx:
            # Check again under the lock: since the listing, an order may have been disputed, or erased by another
            # replica.
            is_expired = await self._erasure.lock_unerased(tx, message.order_ids, message.cutoff)
            if not all(is_expired.values()):
                raise refused(phrase("one of the orders has just changed"))
            await self._erasure.erase(tx, list(is_expired))
        return v1.OrderIds(list(is_expired))
