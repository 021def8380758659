"""The rules of saga steps 5 to 8. Any message may come late, twice or out of order."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from andes.services.orders.domain import allocations, messages
from andes.services.orders.domain.allocations import Reserved
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order, Step
from andes.services.orders.domain.payments import attempts, capture
from andes.services.orders.domain.payments.payment import Collection, Collector
from andes.services.orders.domain.refunding import refunds
from andes.shared.frozen import replace
from andes.shared.payment_gateway import Voucher
from andes_contracts import events
from andes_contracts.enums import (
    CancellationReason,
    OmsSync,
    OrderStatus,
    PaymentMode,
    PaymentStatus,
    RefundStatus,
)

# An unanswered command is sent again after as long as it has waited already, within these bounds.
SHORTEST_RESEND = timedelta(minutes=1)
LONGEST_RESEND = timedelta(hours=1)
# How long after its reservation has ended an order waits to learn whether it was charged.
PATIENCE_WITH_THE_GATEWAY = timedelta(hours=1)


def on_accepted(order: Order) -> Decision:
    """Ends step 5 and starts step 6: asks payments for the charge, unless there is nothing to charge."""
    decision, purchase = Decision(order), order.purchase
    decision = decision.announce(
        events.OrderAccepted(
            **decision.next_header(),
            total=messages.money_of(order, purchase.total),
            payment_mode=purchase.payment_mode,
            payment_method=purchase.payment_method,
            waits_after_decline=purchase.waits_after_decline,
            is_sourced=purchase.store_id is None,
            prepaid=messages.prepaid_of(order, purchase.prepaid),
            sale=messages.sale_of(purchase),
        )
    )
    if purchase.uses_gateway:
        return decision.send(messages.charge(order))
    decision = decision.with_order(without_a_gateway(decision.order))
    return await_stock(decision) if order.status is OrderStatus.AWAITING_STOCK else decision


def await_stock(decision: Decision) -> Decision:
    """Makes a sold order wait for its missing units. Its timer then places the backorder with inventory at once."""
    decision = decision.with_order(
        replace(decision.order, status=OrderStatus.AWAITING_STOCK, unchecked_stock_changes=1)
    )
    return decision.announce(events.OrderAwaitsStock(**decision.next_header()))


def without_a_gateway(order: Order) -> Order:
    """Step 6 for a new order that has nothing to charge: the partner has the money, or its parcels will collect it."""
    purchase = order.purchase
    if not purchase.amount:
        return attempts.ended(order, PaymentStatus.APPROVED, None)
    if purchase.payment_mode is PaymentMode.ON_DELIVERY:
        return attempts.ended(order, PaymentStatus.DUE, None)
    collection = Collection(purchase.amount, order.created_at, Collector.PARTNER, purchase.payment_method)
    return attempts.ended(replace(order, collections=(collection,)), PaymentStatus.APPROVED, None)


def on_payment_approved(order: Order, payment: events.PaymentApproved, now: datetime) -> Decision:
    """Step 6, the pivot, has succeeded. The order now waits for step 7, which its timer starts at once."""
    if order.is_paid:
        return Decision(order)
    status, reference = PaymentStatus.APPROVED, payment.reference
    order = attempts.record(order, payment.attempt, status, reference, method=payment.method, gateway=payment.gateway)
    attempt, amount = order.attempts[(payment.attempt or 1) - 1], Decimal(payment.amount or order.purchase.amount)
    taken = Collection(
        amount, payment.occurred_at or now, Collector.GATEWAY, attempt.method, attempt.gateway, reference
    )
    decision = Decision(replace(attempts.ended(order, status, reference), collections=(taken,)))
    decision = decision.announce(messages.paid(decision))
    # If cancelling was decided first, the stock is gone, so the customer gets the money back.
    return refunds.of_the_rest(decision, now) if order.cancellation_reason else decision


def on_payment_declined(order: Order, payment: events.PaymentDeclined, now: datetime) -> Decision:
    """Step 6 has failed. The order waits for another attempt if it may, and is cancelled if not."""
    status, code, waits = PaymentStatus.DECLINED, payment.decline_code, order.purchase.waits_after_decline
    order = attempts.record(order, payment.attempt, status, payment.reference, decline_code=code)
    if not attempts.is_awaited(order, payment.attempt):
        return Decision(order)
    decision = Decision(attempts.ended(order, status, payment.reference, code))
    number = len(order.attempts) if waits else None
    decision = decision.announce(
        events.OrderPaymentRejected(**decision.next_header(), decline_code=code, attempt=number)
    )
    return decision if waits else cancel(decision, CancellationReason.PAYMENT_DECLINED, now)


def on_payment_voided(order: Order, payment: events.PaymentVoided, now: datetime) -> Decision:
    """Step 6 was stopped before any money moved, so the order is cancelled. Or its authorisation has ended."""
    order = attempts.record(order, payment.attempt, PaymentStatus.VOIDED, payment.reference)
    is_current = order.attempts[(payment.attempt or 1) - 1] is order.current_attempt
    if order.payment_status is PaymentStatus.AUTHORIZED and is_current:
        return capture.on_released(order, now)
    if not attempts.is_awaited(order, payment.attempt):
        return Decision(order)
    decision = Decision(attempts.ended(order, PaymentStatus.VOIDED, payment.reference))
    return cancel(decision, CancellationReason.RESERVATION_EXPIRED, now)


def on_action_required(order: Order, payment: events.PaymentActionRequired) -> Decision:
    """Step 6 waits for the customer to confirm the payment with their bank, or to pay a voucher."""
    status, action = PaymentStatus.ACTION_REQUIRED, payment.next_action
    order = attempts.record(order, payment.attempt, status, payment.reference)
    voucher = Voucher(action.voucher.reference, action.voucher.agreement) if action.voucher else None
    is_news = (order.next_action_url, order.voucher) != (action.url, voucher)
    if not attempts.is_awaited(order, payment.attempt) or order.cancellation_reason or not is_news:
        return Decision(order)
    decision = Decision(
        replace(
            order,
            payment_status=status,
            payment_reference=payment.reference,
            next_action_url=action.url,
            voucher=voucher,
        )
    )
    return decision.announce(events.OrderAwaitsCustomer(**decision.next_header(), next_action=action))


def on_stock_confirmed(order: Order, reserved: Sequence[Reserved] = ()) -> Decision:
    """Ends step 7 and starts step 8: confirms the order, and asks the OMS to register it."""
    if order.waiting_for is not Step.CONFIRMATION:
        return Decision(order)
    return confirm(allocations.moved_to(order, reserved) if reserved else order)


def confirm(order: Order) -> Decision:
    decision = Decision(replace(order, status=OrderStatus.CONFIRMED))
    decision = decision.announce(
        events.OrderConfirmed(
            **decision.next_header(),
            customer_id=order.purchase.customer_id,
            total=messages.money_of(order, order.purchase.total),
            lines=messages.lines_of(order.purchase),
        )
    )
    return decision if order.is_imported else decision.send(messages.register(order))


def on_stock_gone(order: Order, now: datetime) -> Decision:
    """Step 7 has failed: the reservation expired and the stock was sold. The order is refunded and cancelled."""
    if order.waiting_for is not Step.CONFIRMATION:
        return Decision(order)
    if order.purchase.sale:
        return await_stock(Decision(replace(order, allocations=())))
    return cancel(Decision(order), CancellationReason.OUT_OF_STOCK, now)


def on_stock_released(order: Order) -> Decision:
    """Completes a cancellation once inventory has released the stock. Only now do partners see it as cancelled."""
    if order.cancellation_reason is None or order.waiting_for is not Step.RELEASE:
        return Decision(order)
    decision = Decision(replace(order, status=OrderStatus.CANCELLED))
    return decision.announce(events.OrderCancelled(**decision.next_header(), reason=order.cancellation_reason))


def on_oms_registered(order: Order, event: events.OmsOrderRegistered) -> Decision:
    """Step 8 has succeeded."""
    if order.oms_refusal and order.oms_sequence and (event.sequence or 0) < order.oms_sequence:
        # The OMS's log has a later refusal, which stands.
        return Decision(replace(order, oms_order_id=event.oms_order_id))
    return Decision(
        replace(
            order,
            oms_sync=OmsSync.SYNCED,
            oms_order_id=event.oms_order_id,
            oms_refusal=None,
            oms_sequence=max(order.oms_sequence, event.sequence or 0),
        )
    )


def on_oms_refused(order: Order, event: events.OmsOrderRefused) -> Decision:
    """The OMS has refused step 8, so the order waits for an operator."""
    if event.sequence is None:
        return on_oms_trouble(order, event.refusal_code)
    if event.sequence <= order.oms_sequence:
        return Decision(order)
    return Decision(
        replace(order, oms_sync=OmsSync.RETRYING, oms_refusal=event.refusal_code, oms_sequence=event.sequence)
    )


def on_oms_trouble(order: Order, refusal: str | None) -> Decision:
    """Step 8 is delayed or refused. That is ignored if the OMS has the order already."""
    if order.oms_sync is OmsSync.SYNCED:
        return Decision(order)
    return Decision(replace(order, oms_sync=OmsSync.RETRYING, oms_refusal=refusal or order.oms_refusal))


def on_timer(order: Order, now: datetime) -> Decision:
    """Sends again whatever has gone unanswered, and gives up on a payment whose time is over."""
    decision = _chase_payment(order, now)
    if order.is_being_served and order.amount_revision > order.oms_amount_revision:
        decision = decision.send(messages.change_amount(order))
    decision = decision.send(*(messages.refund(order, r) for r in order.refunds if r.status is RefundStatus.PENDING))
    if change := order.asked_change:
        decision = decision.send(messages.change_in_oms(order, change))
    if order.is_being_served and order.cancellation_requested:
        decision = decision.send(messages.cancel_in_oms(order))
    elif order.is_being_served and order.oms_sync is not OmsSync.SYNCED and not order.oms_refusal:
        decision = decision.send(messages.register(order))
    return decision


def _chase_payment(order: Order, now: datetime) -> Decision:
    decision, is_late, held = Decision(order), now >= order.reservation_expires_at, order.payment_authorization
    if order.awaits_another_attempt and is_late:
        return cancel(decision, CancellationReason.RESERVATION_EXPIRED, now)
    if held and order.payment_status is PaymentStatus.AUTHORIZED and not order.untouched_authorization:
        return decision.send(messages.capture(order) if held.capture_amount else messages.void(order))
    if not order.payment_is_open:
        return decision
    if not is_late and not order.cancellation_reason:
        # An attempt that was lost in a restore has no token to resend. Payments still has it, and will report on it.
        return decision.send(messages.charge(order)) if order.sealed_token else decision
    decision = decision.with_order(replace(order, void_requested=True))
    if now >= order.reservation_expires_at + PATIENCE_WITH_THE_GATEWAY:
        decision = cancel(decision, CancellationReason.PAYMENT_UNKNOWN, now)
    return decision.send(messages.void(decision.order))


def next_timer(order: Order, now: datetime) -> datetime | None:
    """When the order's timer should next run, or None if the order waits for nothing that a timer can do."""
    step, held = order.waiting_for, order.untouched_authorization
    capture_by = held.capture_by if held else None
    if step in (None, Step.OPERATOR, Step.PARCEL_TASK):
        return capture_by
    if step in (Step.CONFIRMATION, Step.STOCK_CHECK, Step.RELEASE, Step.LINE_RELEASE):
        return now
    if step is Step.STOCK:
        return now + _until_next_stock_check(order, now)
    if order.awaits_another_attempt:
        return order.reservation_expires_at
    resend = now + max(SHORTEST_RESEND, min(now - order.waiting_since, LONGEST_RESEND))
    if order.payment_is_open and not order.cancellation_reason:
        patience = PATIENCE_WITH_THE_GATEWAY if order.void_requested else timedelta(0)
        return min(resend, order.reservation_expires_at + patience)
    return min(resend, capture_by or resend)


def _until_next_stock_check(order: Order, now: datetime) -> timedelta:
    """A price for an unknown SKU sends no event to the order, so it is polled for. Arriving stock does send one."""
    if order.purchase.sale and order.purchase.sale.unknown_skus:
        return max(timedelta(seconds=2), min((now - order.created_at) / 10, 5 * SHORTEST_RESEND))
    return LONGEST_RESEND


def cancel(decision: Decision, reason: CancellationReason, now: datetime) -> Decision:
    """Decides to cancel, and refunds what was paid. The status changes later, once the stock is released."""
    if decision.order.cancellation_reason:
        return decision
    decision = decision.with_order(
        replace(decision.order, cancellation_reason=reason, sealed_token=None, next_action_url=None, voucher=None)
    )
    return refunds.of_the_rest(decision, now)


def cancel_unconfirmed(order: Order, reason: CancellationReason, now: datetime) -> Decision:
    """Cancels an order that the OMS does not have yet. An open payment is voided, or refunded if it succeeds."""
    decision = cancel(Decision(order), reason, now)
    if order.payment_is_open:
        decision = decision.with_order(replace(decision.order, void_requested=True))
        return decision.send(messages.void(decision.order))
    return decision
