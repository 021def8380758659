"""The gRPC service through which staff retry or cancel an order, and settle the money that is owed on it."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import partial

from grpclib import GRPCError, Status

from andes.platform import jobs
from andes.platform.events.envelope import Undeliverable
from andes.platform.host import Host
from andes.platform.rpc.refusals import refused
from andes.platform.telemetry import trace
from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import UNCONFIRMED, Order, Step
from andes.services.orders.domain.refunding import arrears, outside_refunds
from andes.services.orders.domain.shipping import fulfillment, parcel_tasks
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.domain.shipping.shipment import STAFF
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga
from andes.services.orders.waiting_orders import WaitingOrders
from andes.shared.phrases import phrase, phrase_of
from andes_contracts.enums import CancellationReason
from andes_contracts.rpc.andes.operations import v1


class OrderRepairs(v1.OrderRepairServiceBase):
    def __init__(
        self, host: Host, orders: OrderRepository, saga: Saga, waiting: WaitingOrders, reports: FulfillmentReports
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._orders = orders
        self._saga = saga
        self._waiting = waiting
        self._reports = reports

    async def retry_order(self, message: v1.OrderRequest) -> v1.Done:
        order = await self._find(message.order_id)
        if order.waiting_for in (Step.REFUND_DUE, Step.DEBT):
            raise refused(phrase("no gateway can move this money, so settle the order instead"))
        if order.waiting_for is Step.PARCEL_TASK:
            raise refused(phrase("it waits for staff to look into a parcel, and close the task"))
        # A failed refund is retried even while the order waits for something else, such as another refund.
        if order.balance.unpaid:
            await self._decide(order.id, "RefundRetried", partial(arrears.retry, now=self._clock.now()))
        if order.waiting_for is None:
            return await self._decide(order.id, "RegistrationRetried", _retry_when_idle)
        if order.waiting_for is Step.OPERATOR:
            return await self.retry_registration(message)
        if order.waiting_for is not Step.REFUND_OWED:
            async with self._database.transaction() as tx:
                await self._orders.set_timers(tx, [jobs.NewJob(order.id, self._clock.now(), trace.current())])
        return v1.Done()

    async def retry_registration(self, message: v1.OrderRequest) -> v1.Done:
        return await self._decide(message.order_id, "RegistrationRetried", fulfillment.retry_registration)

    async def cancel_order(self, message: v1.OrderRequest) -> v1.Done:
        is_unconfirmed = (await self._find(message.order_id)).status in UNCONFIRMED
        name = "CancelledByStaff" if is_unconfirmed else "CancellationRequested"
        return await self._decide(message.order_id, name, partial(_cancel, now=self._clock.now()))

    async def cancel_missing_units(self, message: v1.OrderRequest) -> v1.Done:
        order = await self._find(message.order_id)
        try:
            await self._waiting.cancel_missing_units(order, CancellationReason.CANCELLED_BY_RETAILER)
        except Undeliverable as refusal:
            raise refused(phrase_of(refusal)) from None
        return v1.Done()

    async def end_order(self, message: v1.EndOrderRequest) -> v1.Done:
        return await self._report(message.order_id, message.outcome, message.shipment_id)

    async def close_parcel_tasks(self, message: v1.OrderRequest) -> v1.Done:
        return await self._report(message.order_id, parcel_tasks.TASKS_CLOSED)

    async def settle_refunds(self, message: v1.SettleRefundsRequest) -> v1.Done:
        expected = None if message.amount is None else Decimal(message.amount)
        rule = partial(arrears.settle, expected=expected, now=self._clock.now(), write_off=message.write_off)
        return await self._decide(message.order_id, "RefundsSettled", rule)

    async def mark_as_goodwill(self, message: v1.MarkAsGoodwillRequest) -> v1.Done:
        rule = partial(_mark_as_goodwill, refund_id=message.refund_id, now=self._clock.now())
        return await self._decide(message.order_id, "MarkedAsGoodwill", rule)

    async def _find(self, order_id: str) -> Order:
        if not order_id.isidentifier() or (order := await self._orders.find(order_id)) is None:
            raise GRPCError(Status.NOT_FOUND, "there is no such order")
        return order

    async def _report(self, order_id: str, kind: str, shipment_id: str | None = None) -> v1.Done:
        await self._find(order_id)
        try:
            async with self._database.transaction() as tx:
                await self._reports.record(tx, self._clock.now(), order_id, kind, by=STAFF, shipment_id=shipment_id)
        except ReportRefused as refusal:
            raise refused(phrase_of(refusal)) from None
        return v1.Done()

    async def _decide(self, order_id: str, name: str, rule: Callable[[Order], Decision]) -> v1.Done:
        await self._find(order_id)
        try:
            async with self._database.transaction() as tx:
                await self._saga.decide(tx, [Input(order_id, name, lambda order, _: rule(order))])
        except Undeliverable as refusal:
            raise refused(phrase_of(refusal)) from None
        return v1.Done()


def _cancel(order: Order, now: datetime) -> Decision:
    if order.cancellation_reason:
        raise Impossible(phrase("this order is already cancelled"))
    if order.cancellation_requested:
        raise Impossible(phrase("the OMS has already been asked to stop this order"))
    return fulfillment.cancel_as_staff(order, now)


def _mark_as_goodwill(order: Order, refund_id: str | None, now: datetime) -> Decision:
    decision = outside_refunds.mark_as_goodwill(order, refund_id, now)
    if decision.order == order:
        raise Impossible(phrase("this refund is already marked as goodwill"))
    return decision


def _retry_when_idle(order: Order) -> Decision:
    """Retries the OMS registration. A refusal adds that nothing is owed, in case staff meant to retry a refund."""
    try:
        return fulfillment.retry_registration(order)
    except Impossible as refusal:
        raise Impossible(
            phrase("this order owes nothing and waits for nothing, and {reason}", reason=phrase_of(refusal))
        ) from None
