"""Rules for the AUTHORIZE mode: the money is held, and then captured once or released."""

from datetime import datetime, timedelta
from decimal import Decimal

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import attempts
from andes.services.orders.domain.payments.payment import Authorization, Collection, Collector
from andes.services.orders.domain.refunding import refunds
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import PaymentStatus

# An order that has not shipped is captured this long before its authorisation would lapse.
SAFETY_MARGIN = timedelta(days=1)


def on_authorized(order: Order, event: events.PaymentAuthorized, now: datetime) -> Decision:
    """Like an approval, this lets the order be confirmed. If it is cancelled, `follow_up` releases the money."""
    if order.payment_authorization or order.collections:
        return Decision(order)
    order = _with_result(order, event, PaymentStatus.AUTHORIZED)
    decision = Decision(replace(order, payment_authorization=Authorization(now, event.capture_before - SAFETY_MARGIN)))
    amount = messages.money_of(order, order.purchase.amount)
    return decision.announce(events.OrderPaymentAuthorized(**decision.next_header(), amount=amount))


def follow_up(decision: Decision, now: datetime) -> Decision:
    """Asks for the capture or the release, if the order has just come to need it."""
    order, held = decision.order, decision.order.payment_authorization
    if held is None:
        return decision
    # After a refused capture the bank may still hold the money.
    is_held = order.untouched_authorization or (held.failure_code and not held.release_requested and not order.charged)
    if is_held and not order.uncollected:
        order = replace(order, payment_authorization=replace(held, release_requested=True))
        return decision.with_order(order).send(messages.void(order))
    if order.untouched_authorization and order.is_being_served and (order.shipments or now >= held.capture_by):
        held = replace(held, capture_amount=order.uncollected, capture_requested_at=now)
        order = replace(order, payment_authorization=held)
        return decision.with_order(order).send(messages.capture(order))
    return decision


def on_captured(order: Order, event: events.PaymentCaptured, now: datetime) -> Decision:
    """The amount may differ from what is due: units were cancelled meanwhile, or the gateway's dashboard was used."""
    if order.charged:
        return Decision(order)
    amount, was_paid = Decimal(event.amount), order.is_paid
    taken = Collection(amount, event.occurred_at, Collector.GATEWAY, event.method, event.gateway, event.reference)
    status = PaymentStatus.DUE if amount < order.uncollected else PaymentStatus.APPROVED
    order = replace(_with_result(order, event, status), collections=(*order.collections, taken))
    decision = Decision(order)
    if order.is_paid and not was_paid:
        decision = decision.announce(messages.paid(decision))
    return refunds.of_the_rest(decision, now) if order.cancellation_reason else refunds.of_overpayment(decision, now)


def on_capture_failed(order: Order, event: events.CaptureFailed) -> Decision:
    held = order.payment_authorization
    if held is None or order.payment_status is not PaymentStatus.AUTHORIZED:
        return Decision(order)
    order = replace(order, payment_authorization=replace(held, failure_code=event.failure_code))
    if not order.uncollected:
        return Decision(_with_nothing_taken(order))
    decision = Decision(replace(order, payment_status=PaymentStatus.DUE))
    debt = messages.money_of(order, order.uncollected)
    return decision.announce(
        events.OrderCaptureFailed(**decision.next_header(), amount=debt, decline_code=event.failure_code)
    )


def on_released(order: Order, now: datetime) -> Decision:
    """Handles the end of an authorisation, whether we asked to release it or not."""
    held = order.payment_authorization
    assert held is not None
    if held.release_requested:
        return Decision(_with_nothing_taken(order))
    # It has lapsed, or was cancelled at the gateway. So capture at once: the failure alerts staff before the order
    # ships.
    return Decision(replace(order, payment_authorization=replace(held, capture_by=min(now, held.capture_by))))


def _with_nothing_taken(order: Order) -> Order:
    """Closes a payment that captured nothing. Unless the order is cancelled, what is left of it is prepaid or free."""
    return replace(order, payment_status=PaymentStatus.VOIDED if order.cancellation_reason else PaymentStatus.APPROVED)


def _with_result(
    order: Order, event: events.PaymentAuthorized | events.PaymentCaptured, status: PaymentStatus
) -> Order:
    order = attempts.record(
        order, event.attempt, PaymentStatus.AUTHORIZED, event.reference, method=event.method, gateway=event.gateway
    )
    return attempts.ended(order, status, event.reference)
