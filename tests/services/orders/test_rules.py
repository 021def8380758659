from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from andes.services.orders.domain import rules
from andes.services.orders.domain.decision import CommandRefused, Decision
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.refunding import refunds
from andes_contracts import events
from andes_contracts.enums import OrderStatus
from tests.support.orders import NOW, a_paid_order, an_order

APPROVED = events.PaymentApproved(order_id="ord_1", reference="pi_1")
DECLINED = events.PaymentDeclined(order_id="ord_1", reference="pi_1", decline_code="no")
ACTION = events.PaymentActionRequired(
    order_id="ord_1", reference="pi_1", next_action=events.NextAction(type="REDIRECT", url="https://bank.example")
)
INPUTS = {
    "approved": lambda order, now: rules.on_payment_approved(order, APPROVED, now),
    "declined": lambda order, now: rules.on_payment_declined(order, DECLINED, now),
    "voided": lambda order, now: rules.on_payment_voided(order, events.PaymentVoided(order_id="ord_1"), now),
    "action": lambda order, now: rules.on_action_required(order, ACTION),
    "confirmed": lambda order, now: rules.on_stock_confirmed(order),
    "released": lambda order, now: rules.on_stock_released(order),
    "gone": rules.on_stock_gone,
    "timer": rules.on_timer,
}


def sent(decision):
    return [type(message).__name__ for message in decision.messages]


def test_an_approval_after_cancellation_is_refunded():
    cancelled = rules.on_stock_released(rules.on_payment_declined(an_order(), DECLINED, NOW).order).order
    decision = rules.on_payment_approved(cancelled, APPROVED, NOW)
    assert (decision.order.status, sent(decision)) == ("CANCELLED", ["OrderPaid", "RefundPayment"])
    assert decision.messages[1].amount == "200.00"


def test_the_timer_repeats_the_charge_then_asks_for_a_void_then_gives_up():
    order, now, seen = an_order(), NOW, []
    while not order.cancellation_reason:
        now = rules.next_timer(order, now)
        decision = rules.on_timer(order, now)
        order = decision.order
        seen.append(((now - NOW) // timedelta(minutes=1), *sent(decision)))
    charges = [(minute, "ChargePayment") for minute in (1, 2, 4, 8)]
    assert seen == charges + [(minute, "VoidPayment") for minute in (15, 30, 60, 75)]
    assert (order.cancellation_reason, order.sealed_token) == ("PAYMENT_UNKNOWN", None)


@given(st.lists(st.tuples(st.sampled_from(list(INPUTS)), st.sampled_from([0, 1, 20, 90])), max_size=14))
def test_no_order_of_inputs_moves_a_status_back_or_leaves_money_with_a_cancelled_order(history):
    order, now, messages = an_order(), NOW, []
    for name, minutes in history:
        now += timedelta(minutes=minutes)
        decision = INPUTS[name](order, now)
        assert order.status in (OrderStatus.PENDING_PAYMENT, decision.order.status)
        order, messages = decision.order, [*messages, *decision.messages]
        assert order.is_paid or order.status is not OrderStatus.CONFIRMED
        assert sum(r.amount for r in order.refunds) == (200 if order.is_paid and order.cancellation_reason else 0)
        assert (rules.next_timer(order, now) is None) == (order.waiting_for in (None, Step.OPERATOR))
    assert [m.sequence for m in messages if hasattr(m, "sequence")] == list(range(1, order.sequence + 1))


def paid():
    return Decision(a_paid_order())


def test_pending_refunds_count_towards_the_limit_and_so_do_failed_ones_which_are_still_owed():
    first = refunds.request(paid(), "r1", Decimal(150), {}, NOW)
    assert refunds.request(first, "r1", Decimal(150), {}, NOW) == first
    with pytest.raises(CommandRefused, match="MORE_THAN_WAS_PAID"):
        refunds.request(first, "r2", Decimal("50.01"), {}, NOW)
    failed = refunds.on_failed(
        first.order, events.RefundFailed(order_id="ord_1", refund_id="r1", failure_code="x"), NOW
    )
    with pytest.raises(CommandRefused, match="MORE_THAN_WAS_PAID"):
        refunds.request(failed, "r2", Decimal("50.01"), {}, NOW)


@pytest.mark.parametrize(
    ("amount", "units"), [("0", {}), ("-1", {}), ("1.001", {}), ("1", {"1": 3}), ("1", {"9": 1}), ("1", {"1": -1})]
)
def test_a_refund_needs_a_real_amount_and_real_units(amount, units):
    with pytest.raises(CommandRefused):
        refunds.request(paid(), "r1", Decimal(amount), units, NOW)
