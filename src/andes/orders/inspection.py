from collections.abc import AsyncIterator
from datetime import timedelta

from andes.hosting import Host
from andes_contracts.rpc.andes.inspection import v1


class OrdersInspection(v1.OrdersInspectionServiceBase):
    def __init__(self, host: Host) -> None:
        self._database = host.database
        self._clock = host.clock

    async def list_orders(self, message: v1.ListOrdersRequest) -> AsyncIterator[v1.OrderPage]:
        now = self._clock.now()
        async for page in self._database.pages("""
            SELECT id AS order_id, status, purchase ->> 'payment_mode' AS payment_mode, purchase ->> 'total' AS total,
                purchase ->> 'currency' AS currency, waiting_for, oms_sync = 'SYNCED' AS in_oms,
                (SELECT sum((line -> 'quantity')::bigint)::bigint - units_released
                    FROM jsonb_array_elements(purchase -> 'lines') AS line) AS units,
                (SELECT coalesce(sum((refund ->> 'amount')::numeric), 0)::text
                    FROM jsonb_array_elements(refunds) AS refund WHERE refund ->> 'status' = 'SUCCEEDED') AS refunded,
                CASE waiting_for WHEN 'PAYMENT' THEN reservation_expires_at ELSE waiting_since END AS due
            FROM orders
        """):
            states = [dict(row.items()) for row in page]
            yield v1.OrderPage([v1.OrderState(overdue=max(now - s.pop("due"), timedelta(0)), **s) for s in states])
