"""Follows up the payments that are collected after the order is placed: the AUTHORIZE and ON_DELIVERY modes."""

from datetime import datetime

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import capture, on_delivery
from andes.shared.frozen import replace
from andes_contracts.enums import PaymentMode, PaymentStatus


def follow_up(before: Order, decision: Decision, now: datetime) -> Decision:
    """The saga calls this after every rule, so the rules for parcels and cancellations need not know the modes."""
    match before.purchase.payment_mode:
        case PaymentMode.AUTHORIZE:
            return _end_if_nothing_is_due(capture.follow_up(decision, now))
        case PaymentMode.ON_DELIVERY:
            return _end_if_nothing_is_due(on_delivery.follow_up(before, decision))
        case _:
            return decision


def _end_if_nothing_is_due(decision: Decision) -> Decision:
    order = decision.order
    if order.payment_status is not PaymentStatus.DUE or order.uncollected:
        return decision
    if order.cancellation_reason and not order.collections:
        return decision.with_order(replace(order, payment_status=PaymentStatus.VOIDED))
    decision = decision.with_order(replace(order, payment_status=PaymentStatus.APPROVED))
    return decision.announce(messages.paid(decision)) if order.collections else decision
