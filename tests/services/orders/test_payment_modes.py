"""The rules of each way to pay, with no database."""

from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from andes.services.orders import views
from andes.services.orders.admin import timeline
from andes.services.orders.domain import incoming_events, rules
from andes.services.orders.domain.decision import CommandRefused, Impossible
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.payments import attempts, deferred_payment
from andes.services.orders.domain.payments.payment import AttemptRecord
from andes.services.orders.domain.refunding import arrears, refund_audit
from andes.services.orders.domain.requests import change_rules, flow_commands
from andes.services.orders.domain.shipping import fulfillment
from andes.shared.channels import ChannelPolicy
from andes_contracts import events
from tests.support.orders import NOW, an_order, order_body, paid_as

LAPSE = NOW + timedelta(days=7)
CARD = {"attempt": 1, "gateway": "stripe", "method": "CARD", "reference": "pi_1"}
SHIPPING = [{"type": "SHIPPING", "amount": "15.00"}]
WAIT = {"onDecline": "WAIT"}


class Story:
    """Takes one order through the rules, as the saga does."""

    def __init__(self, mode, *lines, prepaid=(), charges=None, **payment):
        body = paid_as(order_body(*lines or [("A", 3)], charges=charges), mode, *prepaid, **payment)
        self.order, self.now, self.messages, self._numbers = an_order(body), NOW, [], iter(range(1, 99))
        self.do(lambda order, _: rules.on_accepted(order))

    def do(self, rule):
        decision = change_rules.follow_up(rule(self.order, self.now), self.now)
        decision = deferred_payment.follow_up(self.order, decision, self.now)
        self.order = decision.order
        self.messages += decision.messages
        assert list(refund_audit.faults(self.order)) == []
        assert all(entry.text for entry in timeline.entries(self.order, []))
        return self

    def hear(self, kind, **fields):
        return self.do(lambda order, now: incoming_events.apply(kind(order_id="ord_1", **fields), order, now))

    def authorized(self, **fields):
        return self.hear(events.PaymentAuthorized, **CARD | fields, capture_before=LAPSE)

    def approved(self, attempt=1):
        return self.hear(events.PaymentApproved, attempt=attempt, reference=f"pi_{attempt}")

    def declined(self, attempt=1):
        return self.hear(events.PaymentDeclined, attempt=attempt, reference=f"pi_{attempt}", decline_code="no")

    def captured(self, amount):
        return self.hear(events.PaymentCaptured, **CARD, amount=amount, occurred_at=self.now)

    def confirmed(self):
        self.do(lambda order, _: rules.on_stock_confirmed(order))
        return self.hear(events.OmsOrderRegistered, oms_order_id="SO-1")

    def another_card(self):
        assert attempts.why_not_another(self.order, self.now) is None
        return self.do(
            lambda order, _: attempts.start_another(
                order, AttemptRecord("CARD", "stripe"), b"y", order.reservation_expires_at
            )
        )

    def short_pick(self, quantity=1):
        lines = [events.LineQuantity(line_id="1", quantity=quantity)]
        self.hear(events.OmsLinesCancelled, cancellation_id=str(next(self._numbers)), lines=lines)
        return self.do(lambda order, _: fulfillment.on_lines_released(order, order.cancelled_units().total()))

    def cancelled(self):
        return self.hear(events.OmsOrderCancelled).do(lambda order, _: rules.on_stock_released(order))

    def ship(self, parcel, quantity):
        lines = [events.ShippedItem(sku="A", quantity=quantity)]
        return self.hear(events.DispatchStarted, shipment_id=parcel, lines=lines, occurred_at=NOW, posted_by=NOW)

    def deliver(self, parcel):
        return self.hear(events.DeliveryConfirmed, shipment_id=parcel, occurred_at=NOW)

    def refund(self, amount, returned=0):
        lines = [events.LineQuantity(line_id="1", quantity=returned)] if returned else []
        command = events.RefundOrder(
            command_id=f"req_{next(self._numbers)}_1", order_id="ord_1", partner_id="shop", amount=amount, lines=lines
        )
        return self.do(lambda order, now: flow_commands.execute(command, order, now))

    def settle(self, **options):
        return self.do(lambda order, now: arrears.settle(order, None, now, **options))

    def at_the_timer(self):
        self.now = rules.next_timer(self.order, self.now)
        return self.do(rules.on_timer)

    def sent(self, kind, field="amount"):
        return [getattr(message, field) for message in self.messages if isinstance(message, kind)]

    @property
    def payment(self):
        return views.whole(self.order).payment

    @property
    def refunds(self):
        return [(refund.amount, refund.status, refund.owed_by) for refund in views.whole(self.order).refunds]


def authorized(*lines, **options):
    return Story("AUTHORIZE", *lines, **options).authorized().confirmed()


def in_debt():
    return authorized().ship("P1", 3).deliver("P1").hear(events.CaptureFailed, failure_code="expired")


def test_three_units_with_one_short_picked_are_captured_for_two_at_the_first_dispatch_with_no_refund():
    story = authorized().short_pick()
    assert (story.payment.status, story.sent(events.CapturePayment)) == ("AUTHORIZED", [])
    story.ship("P1", 1).ship("P2", 1).captured("200.00").captured("200.00")
    (line,) = views.whole(story.order).lines
    assert (story.sent(events.CapturePayment), story.refunds, line.paid, line.refunded) == (["200.00"], [], 2, 0)
    assert (story.payment.status, story.payment.collected, story.order.waiting_for) == ("APPROVED", "200.00", None)


def test_an_order_that_has_not_shipped_is_captured_a_day_before_the_lapse_and_asks_until_it_is_answered():
    story = authorized().at_the_timer()
    assert (story.now, story.order.waiting_for) == (LAPSE - timedelta(days=1), Step.CAPTURE)
    assert story.short_pick().at_the_timer().sent(events.CapturePayment) == ["300.00", "300.00"]


def test_units_that_are_cancelled_while_the_capture_is_under_way_are_refunded_only_if_it_succeeds():
    succeeds, fails = (authorized().ship("P1", 1).short_pick() for _ in range(2))
    assert succeeds.sent(events.RefundPayment) == []
    assert succeeds.captured("300.00").sent(events.RefundPayment) == ["100.00"]
    fails.hear(events.CaptureFailed, failure_code="expired")
    assert (fails.payment.owed_by_customer, fails.refunds, fails.order.waiting_for) == ("200.00", [], Step.DEBT)


def test_cancelling_before_the_capture_releases_the_money_and_refunds_nothing():
    story = authorized().cancelled()
    assert (story.sent(events.VoidPayment, "release_authorization"), story.order.waiting_for) == ([True], Step.VOID)
    story.hear(events.PaymentVoided, attempt=1)
    assert (story.payment.status, story.refunds, story.order.waiting_for) == ("VOIDED", [], None)


def test_cancelling_while_the_capture_is_under_way_refunds_what_it_takes():
    story = authorized().at_the_timer().short_pick().cancelled().captured("300.00")
    assert (story.sent(events.VoidPayment, "attempt"), story.sent(events.RefundPayment)) == ([], ["300.00"])


def test_an_authorisation_that_comes_after_the_order_was_cancelled_is_released():
    story = Story("AUTHORIZE").declined().authorized()
    assert story.sent(events.VoidPayment, "release_authorization") == [True]


def test_an_authorisation_that_ends_at_the_gateway_is_captured_at_once_so_that_staff_hear_of_it():
    story = authorized().hear(events.PaymentVoided, attempt=1).hear(events.CaptureFailed, failure_code="canceled")
    assert story.payment.owed_by_customer == "300.00"
    assert (story.cancelled().payment.status, story.order.waiting_for) == ("VOIDED", None)
    assert story.sent(events.VoidPayment, "release_authorization") == [True]


def test_money_that_is_only_held_or_is_due_on_delivery_cannot_be_refunded():
    for story in (authorized(), Story("ON_DELIVERY").confirmed().ship("P1", 3)):
        with pytest.raises(CommandRefused, match="MORE_THAN_WAS_PAID"):
            story.refund("1.00")


def test_a_return_lowers_a_debt_and_a_refund_of_what_staff_collected_falls_to_staff():
    story = in_debt().refund("100.00", returned=1)
    assert (story.payment.owed_by_customer, story.refunds) == ("200.00", [])
    assert (story.settle().payment.status, story.order.waiting_for) == ("APPROVED", None)
    assert story.refund("100.00", returned=1).refunds == [("100.00", "DUE", "RETAILER")]


def test_a_debt_that_is_written_off_leaves_nothing_to_refund():
    story = in_debt().settle(write_off=True)
    assert (story.payment.status, story.order.waiting_for, story.order.balance.refundable) == ("VOIDED", None, 0)
    with pytest.raises(Impossible, match="they owe nothing"):
        story.settle(write_off=True)


def test_a_capture_that_succeeds_after_staff_collected_the_debt_is_given_back():
    assert in_debt().settle().captured("300.00").sent(events.RefundPayment) == ["300.00"]


def test_each_parcel_collects_for_its_units_and_the_first_for_the_charges_too():
    story = Story("ON_DELIVERY", charges=SHIPPING).confirmed().ship("P1", 1).short_pick().ship("P2", 1)
    assert story.sent(events.RegisterOrder, "payment")[0].amount_to_collect == "315.00"
    assert [parcel.amount_to_collect for parcel in views.whole(story.order).shipments] == ["115.00", "100.00"]
    story.deliver("P2").deliver("P2")
    assert (story.payment.status, story.payment.collected, views.whole(story.order).lines[0].paid) == (
        "DUE",
        "100.00",
        1,
    )
    assert (story.deliver("P1").payment.status, story.payment.collected, story.refunds) == ("APPROVED", "215.00", [])


def test_the_oms_is_told_a_new_amount_until_it_has_the_latest():
    story = Story("ON_DELIVERY").confirmed().short_pick().short_pick().hear(events.OmsAmountChanged, revision=1)
    assert story.at_the_timer().sent(events.ChangeAmountToCollect, "amount_to_collect") == [
        "200.00",
        "100.00",
        "100.00",
    ]
    assert story.hear(events.OmsAmountChanged, revision=2).order.waiting_for is None


def test_a_return_of_what_was_paid_on_delivery_is_due_from_staff_and_leaves_the_next_parcel_as_it_was():
    story = Story("ON_DELIVERY").confirmed().ship("P1", 1).ship("P2", 2).deliver("P1").refund("100.00", returned=1)
    assert (story.refunds, story.payment.owed) == ([("100.00", "DUE", "RETAILER")], "100.00")
    assert story.settle().deliver("P2").refunds == [("100.00", "SUCCEEDED", None)]
    assert (story.payment.collected, story.payment.refunded, story.order.waiting_for) == ("300.00", "100.00", None)


@given(
    mode=st.sampled_from(["CAPTURE", "AUTHORIZE", "ON_DELIVERY"]),
    prepaid=st.sampled_from([(), ("0.01",), ("7.00", "20.00"), ("69.99",)]),
    fates=st.lists(st.sampled_from(["ship", "ship", "short"]), min_size=7, max_size=7).filter(lambda f: "ship" in f),
)
def test_in_every_mode_the_customer_ends_up_paying_for_exactly_what_shipped(mode, prepaid, fates):
    story = Story(mode, ("A", 7, "10.00"), prepaid=prepaid)
    {"CAPTURE": story.approved, "AUTHORIZE": story.authorized, "ON_DELIVERY": lambda: story}[mode]().confirmed()
    for number, fate in enumerate(fates):
        story.short_pick() if fate == "short" else story.ship(f"P{number}", 1).deliver(f"P{number}")
    for amount in story.sent(events.CapturePayment):
        story.captured(amount)
    to_prepaid = sum(refund.to_prepaid for refund in story.order.refunds)
    kept = sum(map(Decimal, prepaid)) + story.order.collected - sum(Decimal(amount) for amount, *_ in story.refunds)
    assert (kept, story.payment.status) == (10 * fates.count("ship"), "APPROVED")
    assert to_prepaid == min(10 * fates.count("short"), sum(map(Decimal, prepaid)))


def test_a_refund_fills_each_prepaid_part_before_any_goes_to_the_card():
    story = Story("CAPTURE", prepaid=("60.00", "70.00")).approved().confirmed().short_pick().short_pick()
    assert (story.sent(events.ChargePayment), story.sent(events.RefundPayment)) == (["170.00"], ["70.00"])
    shares = [[(part.reference, part.amount) for part in r.prepaid or ()] for r in views.whole(story.order).refunds]
    assert shares == [[("gift-0", "60.00"), ("gift-1", "40.00")], [("gift-1", "30.00")], []]


def test_a_decline_makes_the_prepaid_part_due_and_a_late_approval_then_goes_back_to_the_card():
    story = Story("CAPTURE", prepaid=("60.00",)).declined()
    assert story.refunds == [("60.00", "DUE", "PARTNER")]
    assert story.approved().refunds == [("60.00", "DUE", "PARTNER"), ("240.00", "PENDING", None)]


def test_a_refund_that_the_gateway_cannot_make_is_due_from_staff_less_what_they_refund_in_its_dashboard():
    story = Story("CAPTURE").approved().confirmed().short_pick()
    story.hear(events.RefundOwed, refund_id="rf_lines_1", amount="100.00")
    assert (story.payment.owed, story.order.waiting_for) == ("100.00", Step.REFUND_DUE)
    assert story.hear(events.OutsideRefundFound, reference="re_1", amount="30.00", failed=False).payment.owed == "70.00"
    assert (story.settle().payment.refunded, story.order.waiting_for) == ("100.00", None)


def test_a_declined_order_waits_for_at_most_five_attempts_and_ends_with_its_reservation():
    story = Story("CAPTURE", **WAIT)
    assert str(attempts.why_not_another(story.order, NOW)) == "an earlier attempt is still under way"
    for number in range(1, 5):
        assert story.declined(number).another_card().declined(number).payment.status == "PENDING"
    assert str(attempts.why_not_another(story.declined(5).order, NOW)) == "the order has had its 5 attempts"
    assert (story.sent(events.ChargePayment, "attempt"), story.order.cancellation_reason) == ([1, 2, 3, 4, 5], None)
    assert (story.at_the_timer().order.cancellation_reason, story.now) == (
        "RESERVATION_EXPIRED",
        story.order.reservation_expires_at,
    )


def test_an_earlier_attempt_that_is_approved_late_pays_the_order_and_the_end_of_the_later_one_changes_nothing():
    story = Story("CAPTURE", **WAIT).declined().another_card().approved(1).hear(events.PaymentVoided, attempt=2)
    assert [attempt.status for attempt in story.payment.attempts] == ["APPROVED", "VOIDED"]
    assert (story.payment.reference, story.order.waiting_for) == ("pi_1", Step.CONFIRMATION)


def test_a_surplus_payment_whose_refund_failed_is_owed_until_staff_pay_it_by_hand_or_in_the_dashboard():
    def hear(story, status, refund="re_1"):
        news = CARD | {"amount": "300.00", "occurred_at": NOW, "refund_reference": refund}
        return story.hear(events.SurplusPaymentFound, **news, status=status)

    by_hand, in_dashboard = (Story("CAPTURE", **WAIT).declined().another_card().approved(2).confirmed() for _ in "12")
    for story in (by_hand, in_dashboard):
        for status in ("REFUNDED", "OWED", "REFUNDING", "REFUNDED"):
            hear(story, status)
        assert story.payment.owed == "300.00"
    for story in (hear(by_hand.settle(), "OWED"), hear(in_dashboard, "REFUNDED", "re_2")):
        assert (story.payment.owed, story.payment.collected, story.order.waiting_for) == (None, "300.00", None)


def test_an_attempt_that_a_restore_has_lost_is_taken_up_from_its_answer():
    story = Story("CAPTURE", **WAIT).declined()
    action = events.NextAction(type="VOUCHER", url="", voucher=events.Voucher(reference="77"))
    story.hear(events.PaymentActionRequired, attempt=2, reference="pi_2", next_action=action).at_the_timer()
    assert (story.payment.next_action.voucher.reference, len(story.payment.attempts)) == ("77", 2)
    assert str(attempts.why_not_another(story.order, NOW)) == "an earlier attempt is still under way"


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ({}, [900, 1800, 86400]),
        ({"reservation_seconds": 5}, [5, 5, 5]),
        ({"reservation_seconds": 5, "method_reservation_seconds": {"CASH": 60}}, [5, 5, 60]),
    ],
)
def test_each_method_has_its_reservation_time(settings, seconds):
    policy = ChannelPolicy(**settings)
    assert [policy.reservation_time_for(method).total_seconds() for method in ("CARD", "TRANSFER", "CASH")] == seconds
