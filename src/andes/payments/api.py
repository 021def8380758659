from andes.edge.call import Call
from andes.hosting import Host
from andes.payments import store
from andes.payments.charging import CHARGE
from andes.payments.gateway import BadSignature, Gateway
from andes.problems import invalid
from andes.storage import jobs
from andes.storage.database import Transaction
from andes.telemetry import trace
from andes.telemetry.trace import Trace
from andes_contracts.models import GatewayCallback
from andes_contracts.problems import FieldCode
from andes_contracts.routes import Reply


class PaymentsApi:
    def __init__(self, host: Host, gateway: Gateway) -> None:
        self._database = host.database
        self._clock = host.clock
        self._gateway = gateway

    async def receive_gateway_callback(
        self, call: Call, *, stripe_signature: str, body: GatewayCallback
    ) -> Reply[None]:
        try:
            reference = self._gateway.reference_in_callback(call.raw_body, stripe_signature)
        except BadSignature:
            raise invalid("Stripe-Signature", FieldCode.BAD_SIGNATURE) from None
        # Callbacks come in any order, so what one says is not believed: the charge is looked up.
        if reference and (found := await store.unapproved(self._database, reference)):
            await self._database.together(self._look_again, found)
        return Reply(None, 204)

    async def _look_again(self, tx: Transaction, orders: list[tuple[str, Trace]]) -> list[None]:
        for order_id, following in orders:
            with trace.following(following):
                jobs.schedule(tx, CHARGE, order_id, self._clock.now())
        return [None] * len(orders)
