"""Rules for money that is owed in either direction: staff retry a refund, or settle it outside Andes."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import surplus
from andes.services.orders.domain.payments.payment import Collection, Collector
from andes.services.orders.domain.refunding import refund_audit, refunds
from andes.services.orders.domain.refunding.balance import ZERO, Refund, RefundKind
from andes.services.orders.domain.shipping import pickups
from andes.shared.frozen import replace
from andes.shared.phrases import Amount, phrase
from andes_contracts import events
from andes_contracts.enums import PaymentStatus, RefundOrigin, RefundStatus

# The id prefix of a refund that staff paid by hand in place of one that failed.
BY_STAFF = "rf_staff_"
WRITE_OFF = "rf_write_off"

DebtOutcome = Literal["COLLECTED", "WRITTEN_OFF", "SURPLUS_PAID_BACK"]


def retry(order: Order, now: datetime) -> Decision:
    return refunds.of_arrears(Decision(order), order.balance.unpaid, now)


def settle(order: Order, expected: Decimal | None, now: datetime, *, write_off: bool = False) -> Decision:
    """Records that staff have paid or collected what was owed, outside Andes, or have written the debt off.

    `expected` is the amount that staff saw. It must still match, so that a newer debt is not settled by accident.
    """
    owed, currency = order.owed_to_customer, order.purchase.currency
    if write_off and not order.debt:
        raise Impossible(phrase("only what the customer owes can be written off, and they owe nothing"))
    if write_off or (order.debt and not owed):
        if expected not in (None, order.debt):
            raise Impossible(phrase("the customer owes {amount}", amount=Amount(order.debt, currency)))
        return settle_debt(Decision(order), "WRITTEN_OFF" if write_off else "COLLECTED", now)
    if not owed and not any(refund_audit.faults(order)):
        is_under_way = any(refund.status is RefundStatus.PENDING for refund in order.refunds)
        raise Impossible(
            phrase("a refund is under way, and may yet succeed")
            if is_under_way
            else phrase("nothing is owed on this order")
        )
    if expected not in (None, owed):
        raise Impossible(phrase("the customer is owed {amount}", amount=Amount(owed, currency)))
    if not owed:
        return Decision(replace(order, refunds=tuple(replace(refund, accepted=True) for refund in order.refunds)))
    decision = settle_debt(Decision(order), "SURPLUS_PAID_BACK", now)
    for refund in order.refunds:
        if refund.is_due_from_staff:
            decision = record_payment_by_staff(decision, refund.id, refund.amount, now)
    if order.balance.unpaid:
        decision = record_payment_by_staff(decision, refunds.next_id(order, BY_STAFF), order.balance.unpaid, now)
    return decision


def record_payment_by_staff(decision: Decision, refund_id: str, amount: Decimal, at: datetime) -> Decision:
    """Records a refund that staff paid by hand: one that was due from them or, under a new id, one that had failed."""
    known = next((refund for refund in decision.order.refunds if refund.id == refund_id), None)
    if known and not known.is_due_from_staff:
        return decision
    refund = known or Refund(refund_id, RefundKind.ARREARS, amount, RefundStatus.DUE, {}, at, ZERO)
    paid = replace(refund, status=RefundStatus.SUCCEEDED, origin=RefundOrigin.STAFF, paid_at=at)
    return refunds.announce(refunds.put(decision, paid), events.OrderRefunded, refund_id, amount)


def settle_debt(decision: Decision, outcome: DebtOutcome, at: datetime) -> Decision:
    """Settles the customer's debt, or a surplus payment that is owed to them. Does nothing if nothing is owed."""
    order = decision.order
    amount = order.surplus_owed if outcome == "SURPLUS_PAID_BACK" else order.debt
    if not amount:
        return decision
    match outcome:
        case "SURPLUS_PAID_BACK":
            decision = decision.with_order(surplus.paid_by_staff(order, at))
        case _ if order.left_after_cancelling:
            decision = decision.with_order(pickups.with_debt_settled(order, at, was_paid=outcome == "COLLECTED"))
        case "COLLECTED":
            collections = (*order.collections, Collection(amount, at, Collector.STAFF))
            decision = decision.with_order(replace(order, collections=collections))
        case "WRITTEN_OFF":
            status = PaymentStatus.APPROVED if order.collections else PaymentStatus.VOIDED
            given_up = Refund(
                WRITE_OFF,
                RefundKind.WRITE_OFF,
                ZERO,
                RefundStatus.SUCCEEDED,
                {},
                at,
                ZERO,
                RefundOrigin.STAFF,
                waived=amount,
            )
            decision = refunds.put(decision.with_order(replace(order, payment_status=status)), given_up)
            decision = refunds.announce_reduction(decision, WRITE_OFF)
    return decision.announce(
        events.OrderDebtSettled(**decision.next_header(), amount=messages.money_of(order, amount), outcome=outcome)
    )
