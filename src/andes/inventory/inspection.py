from collections.abc import AsyncIterator

from andes.hosting import Host
from andes_contracts.rpc.andes.inspection import v1


class InventoryInspection(v1.InventoryInspectionServiceBase):
    def __init__(self, host: Host) -> None:
        self._database = host.database
        self._clock = host.clock

    async def list_unbalanced_levels(
        self, message: v1.ListUnbalancedLevelsRequest
    ) -> AsyncIterator[v1.UnbalancedLevel]:
        now = self._clock.now()
        async for page in self._database.pages("""
            SELECT sku, location_id, coalesce(on_hand, 0), coalesce(reserved, 0), coalesce(held, 0),
                coalesce(shortfall, 0), short_since
            FROM stock_levels FULL JOIN (
                SELECT sku, location_id, sum(quantity - consumed - released)::bigint AS held
                FROM reservation_lines JOIN reservations USING (order_id)
                WHERE status IN ('HELD', 'CONFIRMED') GROUP BY sku, location_id
            ) AS live USING (sku, location_id)
            WHERE coalesce(reserved, 0) <> coalesce(held, 0) OR reserved > on_hand
        """):
            for sku, location_id, on_hand, reserved, held, shortfall, since in page:
                yield v1.UnbalancedLevel(sku, location_id, on_hand, reserved, held, shortfall, now - (since or now))

    async def list_levels(self, message: v1.ListLevelsRequest) -> AsyncIterator[v1.LevelPage]:
        async for page in self._database.pages(
            "SELECT sku, location_id, on_hand, feed FROM stock_levels ORDER BY 1, 2", 200
        ):
            yield v1.LevelPage([v1.Level(*row) for row in page])

    async def list_reservations(self, message: v1.ListReservationsRequest) -> AsyncIterator[v1.ReservationPage]:
        async for page in self._database.pages("""
            SELECT order_id, status, sum(quantity - released)::bigint
            FROM reservations JOIN reservation_lines USING (order_id)
            WHERE status IN ('HELD', 'CONFIRMED', 'CONSUMED') GROUP BY order_id, status
        """):
            yield v1.ReservationPage([v1.ReservationState(*row) for row in page])
