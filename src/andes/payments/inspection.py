from collections.abc import AsyncIterator

from andes.payments.gateway import Gateway
from andes_contracts.rpc.andes.inspection import v1


class PaymentsInspection(v1.PaymentsInspectionServiceBase):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def list_charges(self, message: v1.ListChargesRequest) -> AsyncIterator[v1.ChargePage]:
        async for page in self._gateway.ledger():
            yield v1.ChargePage(
                [v1.Charge(e.order_id, e.reference, f"{e.amount:f}", e.currency, f"{e.refunded:f}") for e in page]
            )
