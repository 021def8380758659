"""Orders go through any mix of what can follow a sale, in any order and repeated, and must all end right."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial
from itertools import count

import pytest

from andes.services.inventory.domain import lines as stock_rules
from andes.services.inventory.domain.lines import Departed, Line
from andes.services.orders.admin import actions
from andes.services.orders.domain import allocations, follow_ups, incoming_events, rules
from andes.services.orders.domain.accounting import ledger
from andes.services.orders.domain.decision import CommandRefused
from andes.services.orders.domain.model import MONEY_OWED, Step
from andes.services.orders.domain.refunding import arrears, refund_audit
from andes.services.orders.domain.requests import change_rules, flow_commands
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.services.orders.domain.shipping import fulfillment, incoming_reports
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.domain.shipping.shipment import STAFF
from andes.shared.places import Place, by_sku
from andes_contracts import events
from andes_contracts.enums import OmsSync, OrderStatus
from tests.support.orders import NOW, an_order, order_body, paid_as

STORE = "BOG-01"
OURS = {"order_id": "ord_1"}
CARD = {"attempt": 1, "gateway": "stripe", "method": "CARD", "reference": "pi_1"}
REPORTS = ("DISPATCHED", "DISPATCHED", "DELIVERED", "LOST", "RETURNED_TO_SENDER", "RETURN_RECEIVED")
AT_THE_COUNTER = ("READY_FOR_PICKUP", "READY_FOR_PICKUP", "NOT_COLLECTED", "NOT_COLLECTED", "COLLECTED")


class History:
    """One order, with a gateway, an OMS and inventory that answer late, twice and out of order."""

    def __init__(self, seed, mode):
        self.random, self.ids, self.now = random.Random(seed), count(), NOW
        self.is_pickup = self.random.random() < 0.4
        self.order, self.in_flight, self.told, self.entries = self._new_order(mode), [], [], []
        self.stock = {place: Line(units) for place, units in allocations.by_place(self.order).items()}
        # What the gateway really took, and gave back under each id.
        self.taken, self.given = Decimal(0), {}
        self.capture_fails = self.random.random() < 0.2
        self._confirm()

    def _new_order(self, mode):
        pick = self.random.choice
        lines = [(pick("AB"), pick((1, 2, 3)), price) for price in ("10.00", pick(("0.00", "25.00")))[: pick((1, 2))]]
        body = order_body(*lines, charges=pick(([], [{"type": "SHIPPING", "amount": "5.00"}])))
        if self.is_pickup:
            body["fulfillment"] = {"type": "PICKUP", "storeId": STORE}
        return an_order(paid_as(body, mode, *pick(((), (), ("7.00",)))))

    def _confirm(self):
        mode, amount = self.order.purchase.payment_mode, self.order.purchase.amount
        if mode == "CAPTURE":
            self.taken = amount
            self.hear(events.PaymentApproved(**OURS, reference="pi_1"))
        elif mode == "AUTHORIZE":
            self.hear(events.PaymentAuthorized(**OURS, **CARD, capture_before=NOW + timedelta(days=7)))
        else:
            self.order = rules.without_a_gateway(self.order)
        self.order = replace(self.order, status=OrderStatus.CONFIRMED, oms_sync=OmsSync.SYNCED, oms_order_id="SO-1")

    def decide(self, rule):
        self.now += timedelta(seconds=1)
        with suppress(CommandRefused, ReportRefused):
            decision = follow_ups.apply(self.order, rule(self.order, self.now), self.now)
            self.order, entries = ledger.book(replace(decision.order, updated_at=self.now))
            self.entries += entries
            self.told += decision.messages
            for message in decision.messages:
                self._answer(message)
        balance = self.order.balance
        assert self.order.refunded_units() <= self.order.ordered_units(), "a unit was refunded twice"
        assert balance.sent <= balance.paid, "more went back than was collected"

    def hear(self, event):
        self.decide(partial(incoming_events.apply, event))

    def later(self, event):
        self.in_flight += [partial(self.hear, event)] * self.random.choice((1, 1, 2))

    def _answer(self, message):
        match message:
            case events.RefundPayment():
                self.given[message.refund_id] = Decimal(message.amount)
                assert sum(self.given.values()) <= self.taken, "the gateway was asked for more than it took"
                self.later(events.RefundSucceeded(**OURS, refund_id=message.refund_id))
            case events.CapturePayment() if self.capture_fails:
                self.later(events.CaptureFailed(**OURS, failure_code="expired"))
            case events.CapturePayment():
                self.taken = Decimal(message.amount)
                self.later(events.PaymentCaptured(**OURS, **CARD, amount=message.amount, occurred_at=self.now))
            case events.VoidPayment():
                self.later(events.PaymentVoided(**OURS, reference="pi_1"))
            case events.ChangeAmountToCollect():
                self.later(events.OmsAmountChanged(**OURS, revision=message.revision))
            case events.CancelOmsOrder():
                agrees = self.random.random() < 0.8
                self.later((events.OmsOrderCancelled if agrees else events.OmsCancellationRefused)(**OURS))
            case events.ReportedStockChanged():
                left = Counter()
                for parcel in message.parcels:
                    left.update({Place(x.sku, STORE): x.quantity for x in parcel.lines})
                self.stock = stock_rules.ship(self.stock, {at: Departed(reported=n) for at, n in left.items()})

    def answer_change(self):
        if (change := self.order.open_change) and change.status is ChangeStatus.ASKED:
            if self.random.random() < 0.2:
                self.hear(events.OmsChangeRefused(**OURS, change_id=change.id_for_oms, refusal_code="LOCKED"))
            elif change.is_of_address:
                self.hear(events.OmsAddressChanged(**OURS, change_id=change.id_for_oms))
            else:
                lines = [events.LineQuantity(line_id=key, quantity=units) for key, units in change.units.items()]
                self.hear(events.OmsLinesCancelled(**OURS, cancellation_id=change.id, lines=lines))

    def release(self):
        if self.order.waiting_for is Step.RELEASE:
            self.stock = stock_rules.release_all(self.stock)
            self.decide(lambda order, _: rules.on_stock_released(order))
        elif self.order.waiting_for is Step.LINE_RELEASE:
            self.stock = stock_rules.release(self.stock, allocations.standing(self.order).cancelled)
            self.decide(lambda order, _: fulfillment.on_lines_released(order, order.cancelled_units().total()))

    def report(self, kind, client="store", **details):
        fields = {"client": client, "event_id": f"e{next(self.ids)}", "received_at": self.now}
        report = events.FulfillmentReported(**OURS, **fields, type=kind, **details)
        self.decide(partial(incoming_reports.apply, report, timedelta(days=7)))

    def some_report(self):
        pick, line = self.random.choice, self.random.choice(self.order.purchase.lines)
        details = {
            "lines": pick((None, [events.ShippedItem(sku=line.sku, quantity=pick((1, 1, line.quantity)))])),
            "shipment_id": pick((None, "P1", "P2", "P3")),
        }
        kind = pick(AT_THE_COUNTER * 3 + REPORTS if self.is_pickup else REPORTS)
        send = partial(self.report, kind, pick(("store", "store", "carrier")), **details)
        send()
        self.in_flight += [send] * pick((0, 0, 1))

    def some_request(self):
        pick, number = self.random.choice, next(self.ids)
        command = {**OURS, "command_id": f"req_{number}_0", "partner_id": "shop"}
        unit = [events.LineQuantity(line_id=pick(self.order.purchase.lines).id, quantity=1)]
        match pick(("lines", "address", "return", "return", "goodwill")):
            case "address":
                self.decide(lambda order, now: change_rules.request(order, OrderChange(f"req_{number}", now, {})))
            case "lines":
                self.decide(partial(flow_commands.execute, events.CancelOrderLines(**command, lines=unit)))
            case "return":
                self.decide(partial(flow_commands.execute, events.ReturnGoods(**command, lines=unit)))
            case "goodwill":
                self.decide(partial(flow_commands.execute, events.RefundOrder(**command, amount="3.00")))

    def deliver_a_message(self):
        if self.in_flight:
            self.in_flight.pop(self.random.randrange(len(self.in_flight)))()

    def play(self):
        steps = (*[self.some_report] * 3, self.some_request, self.answer_change, self.release, self.deliver_a_message)
        for _ in range(self.random.randint(0, 25)):
            self.random.choice(steps)()

    def finish(self):
        """Every message arrives, and staff do only what the order's page offers them."""
        for _ in range(20):
            while self.in_flight:
                self.deliver_a_message()
            self.answer_change()
            self.release()
            offered = actions.available(self.order, erased=False)
            if self.in_flight or self.order.waiting_for not in (None, Step.PARCEL_TASK, *MONEY_OWED):
                continue
            if "ERASE" in offered:
                return
            if "END" in offered:
                self.report(self.random.choice(("DELIVERED", "LOST")), STAFF)
            elif "SETTLE" in offered:
                self.decide(lambda order, now: arrears.settle(order, None, now))
            elif "CLOSE_TASKS" in offered:
                self.report("TASKS_CLOSED", STAFF)
        raise AssertionError(f"it cannot end: {self.order.status}, waiting for {self.order.waiting_for}")


def check_money(history):
    order, purchase = history.order, history.order.purchase
    kept = sum(entry.amount for entry in history.entries)
    at_gateway = sum(entry.amount for entry in history.entries if entry.movement.gateway)
    assert at_gateway == history.taken - sum(history.given.values())
    assert list(refund_audit.faults(order)) == []

    has = order.shipped_units() - order.failed_units() - order.returned_units()
    price = sum(line.unit_price * has[line.id] for line in purchase.lines)
    goodwill = sum(refund.value for refund in order.refunds if refund.was_requested and not refund.units)
    charges = purchase.charges_total()
    if order.status is OrderStatus.CANCELLED:
        assert kept == (price + charges if has else 0)
    elif purchase.payment_mode == "ON_DELIVERY" and order.failed_units():
        # The charges may have been on the parcel that failed, and so were never collected.
        assert price - goodwill <= kept <= price + charges
    else:
        assert kept == max(0, price + charges - goodwill)


def check_stock(history):
    order = history.order
    assert not order.open_units() or order.status is OrderStatus.CANCELLED
    held, shipped = by_sku(stock_rules.held(history.stock)), order.by_sku(order.shipped_units())
    assert held == shipped == +by_sku({place: line.shipped for place, line in history.stock.items()})


@pytest.mark.parametrize("mode", ["CAPTURE", "AUTHORIZE", "EXTERNAL", "ON_DELIVERY"])
def test_any_mix_of_events_and_requests_can_end_with_the_money_and_the_stock_right(mode):
    seen = defaultdict(int)
    for seed in range(200):
        history = History(seed, mode)
        try:
            history.play()
            history.finish()
            check_money(history)
            check_stock(history)
            endings = [each for each in history.told if isinstance(each, events.OrderDelivered | events.OrderCancelled)]
            assert [each.status for each in endings] == [history.order.status]
        except Exception as error:
            error.add_note(f"seed {seed}: {history.order}")
            raise
        order = history.order
        for name in (order.cancellation_reason or order.status, *(task.kind for task in order.parcel_tasks)):
            seen[name] += 1
        seen["collected late"] += order.left_after_cancelling
        seen["returned"] += bool(order.returned_units())
        seen["lines cancelled"] += bool(order.cancellations)

    # Histories in which nothing happened would end right too.
    expected = ("DELIVERED", "UNDELIVERED", "NOT_COLLECTED", "WHICH_PARCEL", "DELIVERED_AFTER_REFUND", "collected late")
    assert [name for name in (*expected, "returned", "lines cancelled") if not seen[name]] == []


def test_a_split_sku_is_freed_only_where_no_parcel_can_still_need_it():
    x, y, z = (Place("A", store_id) for store_id in "XYZ")
    split, unplaced = {x: Line(2), y: Line(2)}, {Place("A", ""): 1}

    cancelled = stock_rules.release(stock_rules.release(split, unplaced), unplaced)
    assert stock_rules.held(cancelled) == {x: 2, y: 2}
    assert stock_rules.held(stock_rules.ship(cancelled, {y: Departed(wms=2)})) == {x: 1, y: 2}

    moved = stock_rules.ship(split, {z: Departed(wms=2)})
    assert stock_rules.held(moved) == {x: 2, y: 2, z: 2}
    assert stock_rules.held(stock_rules.ship(moved, {z: Departed(wms=2), x: Departed(wms=2)})) == {x: 2, z: 2}
