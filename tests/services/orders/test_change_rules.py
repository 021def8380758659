"""Cancelling lines, changing the address, returns and goodwill, with no database."""

from dataclasses import replace
from datetime import timedelta

import pytest

from andes.services.orders import views
from andes.services.orders.domain import allocations, restore, rules
from andes.services.orders.domain.decision import CommandRefused
from andes.services.orders.domain.model import Allocation
from andes.services.orders.domain.purchase import Sale
from andes.services.orders.domain.requests import change_rules, flow_commands, lookup
from andes.services.orders.domain.requests.order_change import OrderChange
from andes.services.orders.domain.shipping import fulfillment
from andes.shared.places import Place
from andes_contracts import events
from andes_contracts.enums import OrderStatus
from tests.services.orders.test_flow_commands import ABOUT, lines
from tests.services.orders.test_payment_modes import SHIPPING, Story
from tests.support.orders import NOW


class Sold(Story):
    def ready(self):
        mode = self.order.purchase.payment_mode
        return {"CAPTURE": self.approved, "AUTHORIZE": self.authorized}.get(mode, lambda: self)().confirmed()

    def obey(self, kind, **fields):
        self.command = kind(command_id=f"req_{next(self._numbers)}_0", **ABOUT, **fields)
        return self.do(lambda order, now: flow_commands.execute(self.command, order, now))

    def cancel(self, quantity, line="1"):
        return self.obey(events.CancelOrderLines, lines=lines((line, quantity)))

    def take_back(self, quantity=1, line="1", **limits):
        return self.obey(events.ReturnGoods, lines=lines((line, quantity)), limits=limits or None)

    def move(self, name):
        return self.do(lambda order, now: change_rules.request(order, OrderChange(name, now, {})))

    def oms_agrees(self):
        asked = [message for message in self.messages if isinstance(message, events.CancelOmsLines)][-1]
        units = lines(*((line.line_id, line.quantity) for line in asked.lines))
        return self.hear(events.OmsLinesCancelled, cancellation_id=asked.change_id, lines=units)

    def settled(self):
        self.do(lambda order, _: fulfillment.on_lines_released(order, order.cancelled_units().total()))
        self.do(lambda order, _: rules.on_stock_released(order))
        if self.order.amount_revision:
            self.hear(events.OmsAmountChanged, revision=self.order.amount_revision)
        for refund in self.order.refunds:
            self.hear(events.RefundSucceeded, refund_id=refund.payments_id)
        return self

    def days(self, *pairs):
        command = events.LookUpOrder(command_id="req_0_0", lines=lines(*pairs), with_facts=True, **ABOUT)
        return lookup.look_up(self.order, command, self.now).facts.days_since_delivery

    def arrive(self, parcel, quantity, day):
        self.now = NOW + timedelta(days=day)
        return self.ship(parcel, quantity).hear(events.DeliveryConfirmed, shipment_id=parcel, occurred_at=self.now)

    @property
    def answer(self):
        answer = flow_commands.answer(self.command, self.order)
        return answer.outcome, answer.refusal or answer.amount


@pytest.mark.parametrize(
    ("mode", "refunds", "to_pay", "paid"),
    [
        ("CAPTURE", [("50.00", "DUE"), ("150.00", "SUCCEEDED")], "265.00", 3),
        ("EXTERNAL", [("50.00", "DUE"), ("150.00", "DUE")], "265.00", 3),
        ("AUTHORIZE", [("50.00", "DUE")], "115.00", 1),
        ("ON_DELIVERY", [("50.00", "DUE")], "115.00", 1),
    ],
)
def test_cancelled_units_go_back_to_the_gift_card_first_and_only_once_the_oms_agrees(mode, refunds, to_pay, paid):
    story = Sold(mode, prepaid=["50"], charges=SHIPPING).ready().cancel(2)
    assert (story.answer, story.refunds, story.order.waiting_for) == (("PENDING", None), [], "OMS_CHANGE")
    assert story.oms_agrees().oms_agrees().answer == ("PENDING", None)
    assert story.settled().answer == ("DONE", "200.00")
    assert ([refund[:2] for refund in story.refunds], story.payment.amount) == (refunds, to_pay)
    story.ship("P1", 1).deliver("P1")
    (line,) = views.whole((story.captured(to_pay) if mode == "AUTHORIZE" else story).order).lines
    assert (line.paid, line.cancelled, line.paid - line.refunded) == (paid, 2, 1)


def test_cancelling_the_last_units_cancels_the_order_and_refunds_its_shipping():
    story = Sold("CAPTURE", charges=SHIPPING).ready().cancel(1).oms_agrees().cancel(2).oms_agrees().settled()
    assert (story.answer, story.order.status) == (("DONE", "215.00"), "CANCELLED")
    assert story.order.cancellation_reason == "CANCELLED_BY_PARTNER"


@pytest.mark.parametrize(
    ("line", "quantity", "code"),
    [("9", 1, "NO_SUCH_LINE"), ("1", 4, "MORE_THAN_WAS_ORDERED"), ("1", 3, "ALREADY_CANCELLED"), ("1", 2, "SHIPPED")],
)
def test_units_that_cannot_all_be_cancelled_are_refused_with_the_reason(line, quantity, code):
    with pytest.raises(CommandRefused, match=code):
        Sold("CAPTURE").ready().short_pick().ship("P1", 1).cancel(quantity, line)


def test_a_parcel_that_the_oms_had_not_heard_of_beats_the_cancellation_whole():
    story = Sold("CAPTURE").ready().cancel(2).ship("P1", 2).oms_agrees().oms_agrees()
    assert (story.answer, story.refunds, story.order.cancellations) == (("REFUSED", "ALREADY_SHIPPED"), [], {})
    assert [task.kind for task in story.order.open_tasks()] == ["CANCELLED_AFTER_SHIPPING"]
    assert not Sold("CAPTURE").ready().cancel(2).ship("P1", 3).oms_agrees().order.open_tasks()


def test_of_two_requests_for_the_same_units_the_second_is_refused_without_asking_the_oms():
    story = Sold("CAPTURE").ready().cancel(2).cancel(2).oms_agrees()
    assert (story.answer, len(story.sent(events.CancelOmsLines, "lines"))) == (("REFUSED", "ALREADY_CANCELLED"), 1)


def test_a_cancellation_of_lines_waits_for_the_payment_and_the_oms_and_is_asked_again_until_it_is_answered():
    story = Sold("CAPTURE").cancel(1)
    assert (story.answer, story.sent(events.CancelOmsLines, "lines")) == (("PENDING", None), [])
    first, again = story.ready().at_the_timer().sent(events.CancelOmsLines, "change_id")
    assert first == again
    assert story.hear(events.OmsChangeRefused, change_id=first, refusal_code="X").answer == ("REFUSED", "OMS_REFUSED")
    assert Sold("CAPTURE").cancel(1).declined().answer == ("REFUSED", "ALREADY_CANCELLED")


def test_a_split_order_releases_the_units_where_the_oms_was_told_to_stop_them():
    story = Sold("CAPTURE", ("A", 2), ("A", 1)).ready()
    parts = Allocation("1", "X", 1), Allocation("1", "Y", 1), Allocation("2", "Z", 1)
    story.order = replace(story.order, allocations=parts)
    ((asked,),) = story.cancel(1).oms_agrees().sent(events.CancelOmsLines, "lines")
    assert (asked.store_id, +allocations.standing(story.order).cancelled) == ("Y", {Place("A", "Y"): 1})


def test_a_sold_order_that_waits_gives_up_units_that_the_oms_never_hears_of_and_a_restore_does_so_once():
    story = Sold("EXTERNAL")
    purchase = replace(story.order.purchase, sale=Sale(("*",)))
    story.order = backup = replace(story.order, purchase=purchase, status=OrderStatus.AWAITING_STOCK, allocations=())
    story.cancel(1)
    assert [line.quantity for line in story.order.to_serve.lines] == [2]
    history = restore.History(changes=[each for each in story.messages if isinstance(each, events.OrderChanged)])
    restored = restore.with_early_cancellations(history, backup, NOW).order
    assert flow_commands.execute(story.command, restored, NOW).order.refunds == story.order.refunds != ()


def test_the_oms_is_asked_for_one_address_at_a_time_and_its_answer_decides():
    story = Sold("CAPTURE").move("early").ready().move("a").move("b")
    assert story.sent(events.ChangeOmsAddress, "change_id") == ["a"]
    story.hear(events.OmsAddressChanged, change_id="a").ship("P1", 1).hear(events.OmsAddressChanged, change_id="b")
    assert story.sent(events.OrderChanged, "change_id") == ["early", "a", "b"]
    with pytest.raises(CommandRefused, match="ALREADY_SHIPPED"):
        story.move("late")
    history = restore.History(changes=[each for each in story.messages if isinstance(each, events.OrderChanged)])
    assert not restore.has_lost_its_new_address(history, story.order)
    assert restore.has_lost_its_new_address(history, replace(story.order, changes=story.order.changes[:2]))


def test_returns_and_goodwill_share_one_limit_in_the_orders_currency_and_the_oms_hears_of_each():
    story = Sold("CAPTURE", ("A", 3), charges=SHIPPING).ready().arrive("P1", 3, day=0)
    story.obey(events.RefundOrder, amount="15.00", limits={"COP": "215"}).take_back(COP="215")
    for limits in ({"COP": "215"}, {"USD": "900"}):
        with pytest.raises(CommandRefused, match="OVER_LIMIT"):
            story.take_back(**limits)
    with pytest.raises(CommandRefused, match="OVER_LIMIT"):
        story.obey(events.RefundOrder, amount="100.00", limits={"COP": "215"})
    assert story.take_back(2).settled().answer == ("DONE", "200.00")
    assert [money.amount for money in story.sent(events.RecordOmsRefund, "refund")] == ["15.00", "100.00", "200.00"]


def test_goods_that_cost_nothing_are_returned_once_whatever_the_limit():
    story = Sold("CAPTURE", ("A", 1, "0.00"), ("A", 1)).ready().arrive("P1", 2, day=0).take_back(USD="0")
    assert (story.answer, story.sent(events.RefundPayment)) == (("DONE", "0.00"), [])
    with pytest.raises(CommandRefused, match="ALREADY_RETURNED"):
        story.take_back()


def test_days_since_delivery_are_those_of_the_units_that_would_be_returned():
    story = Sold("CAPTURE", ("A", 3), ("B", 1)).ready()
    assert story.days() is None
    story.arrive("P1", 2, day=0).take_back().arrive("P2", 1, day=20).now += timedelta(days=15, hours=23)
    assert (story.days(), story.days(("1", 1)), story.days(("1", 2))) == (15, 15, 35)
    assert story.take_back().days(("1", 1)) == 35
