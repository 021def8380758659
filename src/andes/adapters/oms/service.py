"""Saga step 8: registers each confirmed order, for as long as that takes."""

import structlog
from grpclib import GRPCError, Status
from grpclib.client import Channel

from andes.adapters.oms.client import OmsClient, Refused
from andes.hosting import Host
from andes.messaging.envelope import Event
from andes.messaging.outbox import emit
from andes.rpc.client import TIMEOUT_SECONDS, calling
from andes.runtime.faults import Unavailable
from andes.storage import jobs
from andes.storage.database import Transaction
from andes.telemetry import trace
from andes_contracts import topics
from andes_contracts.events import OmsOrderRefused, OmsOrderRegistered, OmsRegistrationDelayed, RegisterOrder
from andes_contracts.rpc.andes.orders.v1 import GetDeliveryDetailsRequest, OrdersServiceStub

log = structlog.get_logger()
TABLES = ()
REGISTER = "register"


def mount(host: Host, oms: OmsClient, orders: Channel) -> None:
    registration = _Registration(host, oms, OrdersServiceStub(orders, timeout=TIMEOUT_SECONDS))
    host.consume(topics.OMS_COMMANDS, registration.on_commands)
    host.work(REGISTER, registration.register, at_once=16)


class _Registration:
    def __init__(self, host: Host, oms: OmsClient, orders: OrdersServiceStub) -> None:
        self._database = host.database
        self._clock = host.clock
        self._oms = oms
        self._orders = orders

    async def on_commands(self, tx: Transaction, commands: list[Event[RegisterOrder]]) -> None:
        for command in commands:
            with trace.following(command.trace):
                jobs.ensure(tx, REGISTER, command.data.order_id, self._clock.now(), command.data.model_dump_json())

    async def register(self, job: jobs.Job) -> None:
        order = RegisterOrder.model_validate_json(job.payload or "")
        try:
            # Fetched for each attempt and never kept, so the adapter holds no personal data.
            with calling("orders"):
                details = await self._orders.get_delivery_details(GetDeliveryDetailsRequest(job.key))
            oms_order_id = await self._oms.register(order, details)
        except GRPCError as error:
            # The order has been cancelled meanwhile.
            if error.status is not Status.FAILED_PRECONDITION:
                raise
        except Refused as refusal:
            log.error("the OMS refused an order", alert=True, orderId=job.key, code=refusal.args[0])
            await self._report(OmsOrderRefused(order_id=job.key, refusal_code=refusal.args[0]))
        except Unavailable:
            if not job.failures:
                await self._report(OmsRegistrationDelayed(order_id=job.key))
            raise
        else:
            await self._report(OmsOrderRegistered(order_id=job.key, oms_order_id=oms_order_id))

    async def _report(self, event: topics.OmsEventsData) -> None:
        async with self._database.transaction() as tx:
            emit(tx, self._clock.now(), event)
