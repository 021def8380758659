"""What a request's commands do to an order, with no database."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from andes.services.orders.domain import rules
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.requests import flow_commands, lookup
from andes.services.orders.domain.shipping import fulfillment
from andes_contracts import events
from andes_contracts.enums import OmsSync
from tests.support.orders import NOW, a_paid_order, order_body

ABOUT = {"order_id": "ord_1", "partner_id": "shop"}
CANCEL = events.CancelOrder(command_id="req_9_0_0_0", **ABOUT)


def confirmed(body):
    return a_paid_order(body, oms_sync=OmsSync.SYNCED)


def shipped(order, quantity, *, arrived=True):
    parcel = {"order_id": order.id, "shipment_id": f"p{len(order.shipments)}", "occurred_at": NOW}
    lines = [events.ShippedItem(sku="A", quantity=quantity)]
    order = fulfillment.on_dispatch(order, events.DispatchStarted(lines=lines, posted_by=NOW, **parcel)).order
    return fulfillment.on_delivery(order, events.DeliveryConfirmed(**parcel)).order if arrived else order


def lines(*pairs):
    return [events.LineQuantity(line_id=line_id, quantity=quantity) for line_id, quantity in pairs]


def short_picked(order, *pairs):
    event = events.OmsLinesCancelled(order_id=order.id, cancellation_id=str(len(order.refunds)), lines=lines(*pairs))
    return fulfillment.on_lines_cancelled(order, event, NOW).order


def quote(order, *pairs):
    return lookup.look_up(order, events.LookUpOrder(command_id="req_0_0_0_0", lines=lines(*pairs), **ABOUT), NOW).quote


def refunded(order, amount, *pairs):
    command = events.RefundOrder(
        command_id=f"req_{len(order.refunds)}_0_0_0", amount=amount, lines=lines(*pairs), **ABOUT
    )
    return flow_commands.execute(command, order, NOW).order


def returned(order, *pairs):
    return refunded(order, quote(order, *pairs).amount, *pairs)


@pytest.mark.parametrize(
    ("wanted", "refusal"),
    [
        ([("1", 1)], ""),
        ([("1", 2)], "ALREADY_RETURNED"),
        ([("1", 1), ("1", 1)], "ALREADY_RETURNED"),
        ([("1", 3)], "NOT_DELIVERED"),
        ([("2", 1)], "NO_SUCH_LINE"),
    ],
)
def test_only_units_that_arrived_can_be_returned_and_each_once(wanted, refusal):
    order = short_picked(shipped(shipped(confirmed(order_body(("A", 5))), 2), 1, arrived=False), ("1", 1))
    found = quote(returned(order, ("1", 1)), *wanted)
    assert (found.returnable, found.refusal, found.amount) == (not refusal, refusal, "0.00" if refusal else "100.00")


@given(st.integers(0, 499), st.lists(st.booleans(), min_size=5, max_size=5).filter(any))
def test_returns_and_short_picks_in_any_mix_come_to_exactly_the_price_paid(discount, units_that_ship):
    body = order_body(("A", 5), ("B", 1))
    body["lines"][0]["discount"], body["payment"]["amount"] = f"{discount}.01", f"{599 - discount}.99"
    order = confirmed(body)
    for ships in units_that_ship:
        order = returned(shipped(order, 1), ("1", 1)) if ships else short_picked(order, ("1", 1))
    assert order.balance.refunded == Decimal(f"{499 - discount}.99")


def test_a_unit_cannot_be_returned_again_after_a_short_pick_that_names_its_line():
    order = returned(shipped(confirmed(order_body(("A", 1), ("A", 1), ("B", 1))), 1), ("1", 1))
    order = short_picked(order, ("1", 1))
    assert [quote(order, (line_id, 1)).refusal for line_id in "12"] == ["ALREADY_RETURNED", "NOT_DELIVERED"]


def test_a_return_gives_only_what_earlier_refunds_have_left():
    order = refunded(shipped(confirmed(order_body(("A", 2))), 2), "150")
    assert (quote(order, ("1", 1)).amount, quote(order, ("1", 1)).refunded_after) == ("50.00", "200.00")
    assert [(goods.sku, goods.quantity) for goods in quote(order, ("1", 1)).goods] == [("A", 1)]
    assert quote(returned(order, ("1", 1)), ("1", 1)).refusal == "NOTHING_TO_REFUND"


def test_a_cancellation_that_the_oms_refuses_refunds_nothing_and_leaves_no_trace():
    order = confirmed(order_body())
    asked = flow_commands.execute(CANCEL, order, NOW).order
    assert flow_commands.answer(CANCEL, asked).outcome == "PENDING"
    assert fulfillment.on_cancellation_refused(asked).order == order
    assert flow_commands.answer(CANCEL, order).refusal == "OMS_REFUSED"


def test_a_cancellation_whose_refund_failed_is_not_granted_until_a_retry_has_made_it():
    asked = flow_commands.execute(CANCEL, confirmed(order_body()), NOW).order
    order = rules.on_stock_released(fulfillment.on_oms_cancelled(asked, NOW).order).order
    failure = events.RefundFailed(order_id=order.id, refund_id=refunds.CANCELLATION, failure_code="lost_card")
    order = refunds.on_failed(order, failure, NOW).order
    assert flow_commands.answer(CANCEL, order).outcome == "FAILED"
    retry = events.CancelOrder(command_id="req_9_0_0_1", **ABOUT)
    decision = flow_commands.execute(retry, order, NOW)
    order, (command,) = decision.order, decision.messages
    assert (command.amount, flow_commands.answer(retry, order).outcome) == ("100.00", "PENDING")
    success = events.RefundSucceeded(order_id=order.id, refund_id=command.refund_id, reference="re_1")
    assert flow_commands.answer(retry, refunds.on_succeeded(order, success, NOW).order).outcome == "DONE"
