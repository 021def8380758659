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
            SELECT id, status, purchase ->> 'payment_mode', purchase ->> 'total', purchase ->> 'currency',
                (SELECT sum((line -> 'quantity')::bigint)::bigint FROM jsonb_array_elements(purchase -> 'lines') line),
                waiting_for,
                CASE waiting_for WHEN 'PAYMENT' THEN reservation_expires_at ELSE waiting_since END
            FROM orders
        """):
            yield v1.OrderPage(
                [v1.OrderState(*state, overdue=max(now - due, timedelta(0))) for *state, due in page]  # type: ignore[misc]
            )
