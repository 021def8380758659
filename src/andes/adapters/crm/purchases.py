"""Tells the CRM of each customer's purchase, and of what is later refunded or cancelled.

A reversal names only the order. So it needs no customer id, which may have been erased since the sale.
"""

import asyncio
import json
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

import structlog

from andes.adapters.crm import repository
from andes.adapters.crm.rules import Reduction
from andes.adapters.kit import CrmDriver, NotAMember, Purchase, Refused, Unavailable, Undeliverable
from andes.platform import jobs
from andes.platform.db.database import Transaction
from andes.platform.events import envelope
from andes.platform.events.envelope import Event
from andes.platform.host import Host
from andes.platform.runtime.loops import paced
from andes.shared.phrases import phrase
from andes_contracts import topics
from andes_contracts.enums import CancellationReason, OrderStatus
from andes_contracts.events import (
    OrderAmountReduced,
    OrderCancelled,
    OrderConfirmed,
    OrderRefundDue,
    OrderRefunded,
    OrderRefundFailed,
)

log = structlog.get_logger()

# The kinds of job.
PURCHASE = "purchase"
REVERSAL = "reversal"
CATCH_UP = "catch up"

OFFER_AGAIN_AFTER = timedelta(days=1)
_ALREADY_REFUSED = "refused"
_BEFORE_CONFIRMATION = (
    CancellationReason.PAYMENT_DECLINED,
    CancellationReason.RESERVATION_EXPIRED,
    CancellationReason.PAYMENT_UNKNOWN,
    CancellationReason.OUT_OF_STOCK,
)
_ChangeOfMoney = OrderRefunded | OrderRefundDue | OrderRefundFailed | OrderAmountReduced


def concerns_purchases(event: topics.OrderEventsData) -> bool:
    return isinstance(event, OrderConfirmed | OrderCancelled | _ChangeOfMoney)


def _reduction(event: _ChangeOfMoney) -> Reduction:
    """Units that were cancelled before they were paid for come off the purchase, as refunded ones do."""
    amount = None if isinstance(event, OrderAmountReduced) else Decimal(event.refund.amount)
    if event.refunded_total is None:
        return Reduction(event.sequence, event.refund_id, amount)
    total = Decimal(event.refunded_total) + Decimal(event.waived_total or 0)
    return Reduction(event.sequence, event.refund_id, amount, total)


class Purchases:
    def __init__(self, host: Host, crm: CrmDriver) -> None:
        self._database = host.database
        self._transport = host.transport
        self._clock = host.clock
        self._crm = crm

    async def on_order_events(self, tx: Transaction, events: list[Event[topics.OrderEventsData]]) -> None:
        purchases = []
        for event in events:
            if isinstance(order := event.data, OrderConfirmed) and order.customer_id is not None:
                purchase = {"member_no": order.customer_id, "amt": order.total.amount, "ccy": order.total.currency}
                purchases.append(jobs.NewJob(order.order_id, self._clock.now(), event.trace, json.dumps(purchase)))
        await jobs.ensure_all(tx, PURCHASE, purchases)
        await self._record(tx, events)

    async def catch_up(self, _: jobs.Job) -> None:
        """Runs once, after an upgrade from a version that passed over refunds. It sends no purchase a second time."""
        async for messages in self._transport.read(topics.ORDER_EVENTS.address):
            events = []
            async for message in paced(messages):
                # The consumer has made a dead letter of one that cannot be decoded.
                with suppress(Undeliverable):
                    events.append(envelope.decode(topics.ORDER_EVENTS, message))
            async with self._database.transaction() as tx:
                await self._record(tx, events)

    async def _record(self, tx: Transaction, events: list[Event[topics.OrderEventsData]]) -> None:
        without_purchase, reductions, reversals = [], [], []
        for received in events:
            event = received.data
            reversal = jobs.NewJob(event.order_id, self._clock.now(), received.trace)
            match event:
                case OrderConfirmed(customer_id=None):
                    without_purchase.append(event.order_id)
                case OrderCancelled() if event.reason in _BEFORE_CONFIRMATION:
                    without_purchase.append(event.order_id)
                case OrderCancelled():
                    reductions.append((event.order_id, Reduction(event.sequence)))
                    reversals.append(reversal)
                # If a refund of ours fails, the customer is still owed it. If one made in the gateway's dashboard
                # fails, they are not. The event's refunded total shows which it was.
                case OrderRefunded() | OrderRefundDue() | OrderRefundFailed() | OrderAmountReduced():
                    reductions.append((event.order_id, _reduction(event)))
                    # An order that is not confirmed has no purchase yet. If it gets one later, the reversal is sent
                    # after that purchase.
                    if event.status not in (OrderStatus.PENDING_PAYMENT, OrderStatus.AWAITING_STOCK):
                        reversals.append(reversal)
        await repository.note_no_purchase(tx, *without_purchase)
        await repository.add_reductions(tx, reductions)
        await jobs.schedule_all(tx, REVERSAL, reversals)

    async def send_purchase(self, job: jobs.Job) -> None:
        stored = json.loads(job.payload or "")
        reversal = await repository.reversal(self._database, job.key)
        if reversal and reversal.is_cancelled:
            return
        try:
            await self._add(Purchase(job.key, stored["member_no"], stored["amt"], stored["ccy"]))
        except Refused as refusal:
            log.error("the CRM refused a purchase", alert=True, orderId=job.key, **refusal.reason)
        except NotAMember:
            async with self._database.transaction() as tx:
                await repository.note_no_purchase(tx, job.key)
            return
        if reversal:
            async with self._database.transaction() as tx:
                await jobs.ensure(tx, REVERSAL, job.key, self._clock.now())

    async def _add(self, purchase: Purchase) -> None:
        """A lookup can miss a purchase that the CRM is still taking, so a repeat waits until the last try has settled.

        Each try is recorded beforehand, in case the process dies during it.
        """
        if self._crm.is_idempotent:
            await self._crm.add_purchase(purchase)
            return
        settling = timedelta(seconds=self._crm.settings.settle_seconds)
        # There is a lookup and then a send, and each may have to wait for another call to end before it starts.
        longest = timedelta(seconds=4 * self._crm.settings.limits.timeout_seconds)
        now = self._clock.now()
        if not await repository.begin_send(self._database, purchase.order_id, now, now + longest + settling):
            raise Unavailable(phrase("the CRM may still be taking the purchase"))
        try:
            async with asyncio.timeout(longest.total_seconds()):
                await self._crm.add_purchase(purchase)
        finally:
            await repository.end_send(self._database, purchase.order_id, self._clock.now() + settling)

    async def send_reversal(self, job: jobs.Job) -> None:
        reversal = await repository.reversal(self._database, job.key)
        if reversal is None or await repository.has_no_purchase(self._database, job.key):
            return
        try:
            await self._crm.reverse(job.key, reversal)
        except Refused as refusal:
            if job.payload != _ALREADY_REFUSED:
                log.error("the CRM refused a reversal", alert=True, orderId=job.key, **refusal.reason)
            async with self._database.transaction() as tx:
                await jobs.schedule(tx, REVERSAL, job.key, self._clock.now() + OFFER_AGAIN_AFTER, _ALREADY_REFUSED)
