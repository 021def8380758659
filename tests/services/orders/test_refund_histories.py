"""Parcels, returns, cancellations and the gateway's moods, in any order, against a model that counts single units."""

from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from andes.services.orders.domain import rules
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.refunding import arrears, outside_refunds, refund_audit, refunds
from andes.services.orders.domain.requests import flow_commands
from andes.services.orders.domain.shipping import fulfillment
from andes_contracts import events
from tests.services.orders.test_flow_commands import ABOUT, confirmed, lines, quote, returned, shipped, short_picked
from tests.support.orders import NOW, order_body

CENT = Decimal("0.01")


@pytest.mark.parametrize("prices", [("90000", "10000"), ("10000", "90000")])
def test_a_short_pick_that_names_a_returned_line_refunds_the_other_unit_of_that_sku(prices):
    order = shipped(confirmed(order_body(("A", 1, prices[0]), ("A", 1, prices[1]), ("B", 1, "50000"))), 1)
    order = short_picked(returned(order, ("1", 1)), ("1", 1))
    assert [(refund.units, refund.amount) for refund in order.refunds] == [
        ({"1": 1}, Decimal(prices[0])),
        ({"2": 1}, Decimal(prices[1])),
    ]


def test_a_short_pick_moves_a_parcel_on_its_way_rather_than_one_that_was_returned():
    order = shipped(shipped(confirmed(order_body(("A", 2, "90"), ("A", 1, "10"))), 1), 1, arrived=False)
    order = short_picked(returned(order, ("1", 1)), ("1", 1))
    assert [parcel.units for parcel in order.shipments] == [{"1": 1}, {"2": 1}]
    assert order.balance.refunded == 180


@st.composite
def bodies(draw):
    cents = st.integers(1, 99_999).map(lambda number: number * CENT)
    drawn = draw(st.lists(st.tuples(st.sampled_from("AAB"), st.integers(1, 3), cents.map(str)), min_size=1, max_size=4))
    included, shipping = draw(st.booleans()), draw(st.sampled_from([0, 7]))
    body = order_body(*drawn, taxIncluded=included, charges=[{"type": "SHIPPING", "amount": str(shipping)}])
    total = Decimal(shipping)
    for line in body["lines"]:
        gross = line["quantity"] * Decimal(line["unitPrice"])
        discount = (gross * draw(st.sampled_from([0, 13, 100])) / 100).quantize(CENT)
        tax = ((gross - discount) * draw(st.sampled_from([0, 16])) / 100).quantize(CENT)
        line.update(discount=str(discount), tax=str(tax))
        total += gross - discount + (0 if included else tax)
    body["payment"]["amount"] = str(total)
    return body


class Trade:
    """One order, its warehouse and its gateway. Only the OMS is told which line a unit is on."""

    def __init__(self, body, random):
        self.order, self.random = confirmed(body), random
        self.to_pick = [line for line in self.order.purchase.lines for _ in range(line.quantity)]
        self.on_the_way, self.unanswered, self.count = [], [], 0
        # By SKU, the units that the customer has paid for and does not keep.
        self.not_kept = Counter()
        # What the gateway has refunded, by id; which of that came from its dashboard; and what staff paid by hand.
        self.at_gateway, self.outside, self.by_hand = {}, [], 0

    def apply(self, decision):
        self.order = decision.order
        self.unanswered += [message for message in decision.messages if isinstance(message, events.RefundPayment)]

    def name(self):
        self.count += 1
        return str(self.count)

    def pick(self):
        self.random.shuffle(self.to_pick)
        return [self.to_pick.pop() for _ in range(self.random.randint(1, min(2, len(self.to_pick))))]

    def ship(self):
        if self.to_pick:
            items = [events.ShippedItem(sku=line.sku, quantity=1) for line in self.pick()]
            self.on_the_way.append(parcel := {"order_id": "ord_1", "shipment_id": self.name(), "occurred_at": NOW})
            self.apply(
                fulfillment.on_dispatch(self.order, events.DispatchStarted(lines=items, posted_by=NOW, **parcel))
            )

    def deliver(self):
        if self.on_the_way:
            parcel = self.on_the_way.pop(self.random.randrange(len(self.on_the_way)))
            self.apply(fulfillment.on_delivery(self.order, events.DeliveryConfirmed(**parcel)))

    def short_pick(self):
        if self.to_pick:
            picked = self.pick()
            self.not_kept.update(line.sku for line in picked)
            named = lines(*((line.id, 1) for line in picked))
            event = events.OmsLinesCancelled(order_id="ord_1", cancellation_id=self.name(), lines=named)
            self.apply(fulfillment.on_lines_cancelled(self.order, event, NOW))

    def cancel_the_rest(self):
        self.not_kept.update(line.sku for line in self.to_pick)
        self.to_pick = []
        self.apply(fulfillment.on_oms_cancelled(self.order, NOW))

    def send_back(self):
        line = self.random.choice(self.order.purchase.lines)
        if (found := quote(self.order, (line.id, 1))).returnable:
            self.not_kept[line.sku] += 1
            about = {"command_id": f"req_{self.name()}_0_0_0", "amount": found.amount, "lines": lines((line.id, 1))}
            self.apply(flow_commands.execute(events.RefundOrder(**about, **ABOUT), self.order, NOW))

    def refund_in_the_dashboard(self):
        left = self.order.purchase.total - sum(self.at_gateway.values())
        if amount := (left * self.random.choice([10, 50, 100]) / 100).quantize(CENT):
            self.outside.append(reference := f"re_{self.name()}")
            self.at_gateway[reference] = amount
            if self.random.random() < 0.5:
                self.call_back()

    def call_back(self):
        for reference in self.outside:
            amount = str(self.at_gateway[reference])
            event = events.OutsideRefundFound(order_id="ord_1", reference=reference, amount=amount, failed=False)
            self.apply(outside_refunds.on_found(self.order, event, NOW))

    def mark_as_goodwill(self):
        if self.order.outside_refunds:
            meant = self.random.choice(self.order.outside_refunds)
            self.apply(outside_refunds.mark_as_goodwill(self.order, meant.id, NOW))

    def answer(self, may_fail=True):
        if not self.unanswered:
            return
        command = self.unanswered.pop(self.random.randrange(len(self.unanswered)))
        about = {"order_id": "ord_1", "refund_id": command.refund_id}
        if set(self.outside) - set(command.known_outside_refunds):
            self.call_back()
            self.apply(refunds.on_superseded(self.order, events.RefundSuperseded(**about)))
        elif may_fail and self.random.random() < 0.3:
            self.apply(refunds.on_failed(self.order, events.RefundFailed(failure_code="lost_card", **about), NOW))
        else:
            assert command.refund_id not in self.at_gateway
            self.at_gateway[command.refund_id] = Decimal(command.amount)
            assert sum(self.at_gateway.values()) <= self.order.purchase.total
            # Whatever the dashboard has done, Andes itself never takes the customer past their due.
            assert sum(self.at_gateway.values()) + self.by_hand <= self.order.balance.due_to_customer
            self.apply(refunds.on_succeeded(self.order, events.RefundSucceeded(amount=command.amount, **about), NOW))

    def fail_late(self):
        if ours := sorted(self.at_gateway.keys() - set(self.outside)):
            del self.at_gateway[refund_id := self.random.choice(ours)]
            failure = events.RefundFailed(order_id="ord_1", refund_id=refund_id, failure_code="lost_card")
            self.apply(refunds.on_failed(self.order, failure, NOW))

    def retry(self):
        self.apply(arrears.retry(self.order, NOW))

    def pay_by_hand(self):
        if unpaid := self.order.balance.unpaid:
            self.by_hand += unpaid
            self.apply(arrears.settle(self.order, unpaid, NOW))

    def finish(self):
        self.call_back()
        while self.unanswered or self.order.balance.unpaid:
            self.retry()
            self.answer(may_fail=False)
        self.apply(fulfillment.on_lines_released(self.order, self.order.cancelled_units().total()))
        self.apply(rules.on_stock_released(self.order))


GOODS = ["ship", "ship", "deliver", "deliver", "short_pick", "send_back", "send_back", "cancel_the_rest"]
MONEY = ["answer", "answer", "refund_in_the_dashboard", "mark_as_goodwill", "fail_late", "retry", "pay_by_hand"]


@pytest.mark.parametrize("moves", [GOODS, GOODS + MONEY], ids=["goods", "goods and a moody gateway"])
@given(bodies(), st.randoms(use_true_random=True))
def test_in_any_order_each_unit_is_refunded_once_at_its_price_and_the_customer_gets_it(moves, body, random):
    trade = Trade(body, random)
    for _ in range(30):
        getattr(trade, random.choice(moves))()
        assert list(refund_audit.faults(trade.order)) == []
    trade.finish()

    order, purchase = trade.order, trade.order.purchase
    gone = order.cancelled_units() + order.returned_units()
    if order.cancellation_reason:
        owed = purchase.total
    else:
        assert (order.by_sku(gone), gone - order.ordered_units()) == (trade.not_kept, Counter())
        assert not order.returned_units() - order.delivered_units()
        shares = (purchase.line_total(line) * gone[line.id] / line.quantity for line in purchase.lines)
        owed = sum(share // CENT * CENT for share in shares)
    gifts = sum(refund.amount for refund in order.outside_refunds if refund.goodwill)
    due, got = min(purchase.total, owed + gifts), sum(trade.at_gateway.values()) + trade.by_hand
    assert got == due or (got > due and trade.outside)
    assert order.balance.refunded == got
    assert order.waiting_for not in (Step.REFUND, Step.REFUND_OWED)
