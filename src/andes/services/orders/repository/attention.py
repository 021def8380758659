"""Finds the orders that need a person."""

from typing import NamedTuple

from andes.platform.db.database import Database
from andes.services.orders.domain.model import Order
from andes.services.orders.repository.rows import HAS_OPEN_DISPUTE, SELECT_ORDERS, to_order
from andes.services.orders.repository.search import MOST_COUNTED
from andes_contracts.enums import AttentionKind

MOST_NAMED = 10
# The overview asks every few seconds, so each query here needs a partial index that holds no closed order.
_CONDITIONS = {
    AttentionKind.REFUNDS_FAILED: "waiting_for = 'REFUND_OWED'",
    AttentionKind.REFUNDS_DUE: "waiting_for = 'REFUND_DUE'",
    AttentionKind.CUSTOMERS_OWE: "waiting_for = 'DEBT'",
    AttentionKind.PARCEL_TASKS: "waiting_for = 'PARCEL_TASK'",
    AttentionKind.WAITING_ORDERS: "waiting_for IN ('STOCK', 'STOCK_CHECK')",
    AttentionKind.OPEN_DISPUTES: HAS_OPEN_DISPUTE,
}
_BY_KIND = " UNION ALL ".join(
    f"""(
        SELECT '{kind}', count(*) OVER (), id, external_order_id
        FROM (SELECT id, external_order_id FROM orders WHERE {condition} LIMIT {MOST_COUNTED}) AS found
        ORDER BY id LIMIT {MOST_NAMED})"""
    for kind, condition in _CONDITIONS.items()
)


class FlaggedOrder(NamedTuple):
    kind: str
    # How many orders are of this kind.
    total: int
    id: str
    external_order_id: str


class AttentionRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def oldest_of_each_kind(self) -> list[FlaggedOrder]:
        return [FlaggedOrder(*row) for row in await self._database.fetch_by_index(_BY_KIND)]

    async def unshipped_with_money_taken_back(self) -> list[Order]:
        """The orders that may still ship, and have had a dispute or a refund that Andes did not make."""
        rows = await self._database.fetch_by_index(f"""
            {SELECT_ORDERS} WHERE (outside_refunds <> '[]' OR disputes <> '[]')
                AND (has_units_to_ship OR status IN ('PENDING_PAYMENT', 'AWAITING_STOCK'))
            LIMIT {MOST_COUNTED}
        """)
        return sorted(map(to_order, rows), key=lambda order: order.id)
