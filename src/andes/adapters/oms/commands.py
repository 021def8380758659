"""Registers each confirmed order (saga step 8) and passes on what changes, for as long as that takes."""

from collections import defaultdict

import structlog
from grpclib import GRPCError, Status

from andes.adapters.kit import AlreadyCancelled, Refused
from andes.adapters.oms import repository
from andes.adapters.oms.changes import CANCEL_LINES, CHANGE_ADDRESS, RECORD_REFUND
from andes.adapters.oms.client import OmsClient
from andes.platform import jobs
from andes.platform.db.database import Database, Transaction
from andes.platform.events import outbox
from andes.platform.events.envelope import Event
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.rpc.client import calling
from andes.platform.telemetry import trace
from andes_contracts import events, topics
from andes_contracts.rpc.andes.orders.v1 import GetDeliveryDetailsRequest, OrdersServiceStub

log = structlog.get_logger()
REGISTER = "register"
CANCEL = "cancel"
CHANGE_AMOUNT = "change amount"


def _job_for(command: topics.OmsCommandsData) -> tuple[str, str]:
    """Its kind and key. Each change has its own job, so one that is still being retried cannot swallow a later one."""
    match command:
        case events.RegisterOrder():
            return REGISTER, command.order_id
        case events.ChangeAmountToCollect():
            return CHANGE_AMOUNT, f"{command.order_id} {command.revision}"
        case events.CancelOmsLines():
            return CANCEL_LINES, f"{command.order_id} {command.change_id}"
        case events.ChangeOmsAddress():
            return CHANGE_ADDRESS, f"{command.order_id} {command.change_id}"
        case events.RecordOmsRefund():
            return RECORD_REFUND, f"{command.order_id} {command.refund_id}"
        case _:
            return CANCEL, command.order_id


class OmsCommandConsumer:
    def __init__(self, host: Host, oms: OmsClient, orders: OrdersServiceStub) -> None:
        self._database = host.database
        self._clock = host.clock
        self._oms = oms
        self._orders = orders

    async def handle(self, tx: Transaction, commands: list[Event[topics.OmsCommandsData]]) -> None:
        now, by_kind = self._clock.now(), defaultdict[str, list[jobs.NewJob]](list)
        imported: dict[str, str] = {}
        for command in commands:
            if isinstance(command.data, events.AdoptOmsOrder):
                imported[command.data.oms_order_id] = command.data.order_id
            else:
                kind, key = _job_for(command.data)
                by_kind[kind].append(jobs.NewJob(key, now, command.trace, command.data.model_dump_json()))
        if imported:
            await repository.note_imported(tx, imported)
        for kind in sorted(by_kind):
            await jobs.ensure_all(tx, kind, by_kind[kind])

    async def register(self, job: jobs.Job) -> None:
        try:
            outcome = await self._register(events.RegisterOrder.model_validate_json(job.payload or ""))
        except Exception:
            if not job.failures:
                await self.report(events.OmsRegistrationDelayed(order_id=job.key))
            raise
        if outcome:
            await self.report(outcome)

    async def _register(self, order: events.RegisterOrder) -> topics.OmsEventsData | None:
        order_id = order.order_id
        try:
            # Fetched for each attempt and never kept, so the adapter holds no personal data.
            with calling("orders"):
                details = await self._orders.get_delivery_details(GetDeliveryDetailsRequest(order_id))
            oms_order_id = await self._oms.register(order, details)
        except GRPCError as error:
            if error.status is Status.FAILED_PRECONDITION:
                # The order has been cancelled meanwhile.
                return None
            raise
        except Refused as refusal:
            log.error("the OMS refused an order", alert=True, orderId=order_id, code=refusal.code)
            return events.OmsOrderRefused(order_id=order_id, refusal_code=refusal.code)
        except AlreadyCancelled:
            return events.OmsOrderCancelled(order_id=order_id)
        return events.OmsOrderRegistered(order_id=order_id, oms_order_id=oms_order_id)

    async def cancel(self, job: jobs.Job) -> None:
        command = events.CancelOmsOrder.model_validate_json(job.payload or "")
        has_agreed = await self._oms.cancel(command.order_id, command.oms_order_id)
        outcome = events.OmsOrderCancelled if has_agreed else events.OmsCancellationRefused
        await self.report(outcome(order_id=job.key))

    async def change_amount(self, job: jobs.Job) -> None:
        change = events.ChangeAmountToCollect.model_validate_json(job.payload or "")
        await self._oms.change_amount_to_collect(change.order_id, change.revision, change.amount_to_collect)
        await self.report(events.OmsAmountChanged(order_id=change.order_id, revision=change.revision))

    async def report(self, event: topics.OmsEventsData) -> None:
        await self._database.batched(_report_all, NewEvent(event, self._clock.now(), trace.current()))


async def _report_all(database: Database, reports: list[NewEvent]) -> list[None]:
    await database.write(await outbox.appending(database.name, reports))
    return [None] * len(reports)
