"""The rules for what only some gateways do: vouchers, requests in doubt, and refunds that cannot be made."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from andes.services.payments.domain import refunds, results, rules
from andes.services.payments.domain.payments import Attempt, Payment, Role
from andes.services.payments.domain.refunds import MoneyBack, Refund, RefundState, RefundStep
from andes.shared.payment_gateway import Dispute, DisputeStatus, Intent, ListedRefund, RefundOutcome, State, Voucher
from andes.shared.payment_methods import Method, Refunds
from andes_contracts import events
from tests.support.orders import NOW

POLL = timedelta(minutes=2)
NEW = Attempt("ord_1", 1, NOW, amount=Decimal(100), currency="COP", sealed_token=b"sealed")
PAID = replace(NEW, state=State.APPROVED, role=Role.PAYS, reference="t1", captured=Decimal(100), captured_at=NOW)
SURPLUS = replace(PAID, role=Role.SURPLUS)


def kinds(told):
    return [type(event) for event in told]


def outside(amount, reference="re_1"):
    return ListedRefund(reference, None, Decimal(amount), RefundOutcome(made_at=NOW))


def test_a_voucher_that_cannot_be_withdrawn_is_given_up_at_once_but_still_watched():
    unpaid = Intent("t1", State.ACTION_REQUIRED, voucher=Voucher("6500", "12345"))
    waiting = rules.after_intent(Payment((replace(NEW, method=Method.CASH),)), NOW, 1, unpaid)
    (action,) = results.standing(waiting)
    assert action.next_action.model_dump() == {
        "type": "VOUCHER",
        "url": "",
        "voucher": {"reference": "6500", "agreement": "12345"},
    }

    given_up = rules.after_void(rules.on_void(waiting, events.VoidPayment(order_id="ord_1")), NOW, 1, unpaid)
    assert kinds(results.news(waiting, given_up)) == [events.PaymentVoided]
    assert rules.next_look(given_up, NOW + timedelta(days=3), POLL) == NOW + timedelta(days=3, minutes=20)
    paid = rules.after_intent(given_up, NOW, 1, Intent("t1", State.APPROVED))
    assert (kinds(results.news(given_up, paid)), rules.next_look(paid, NOW, POLL)) == ([events.PaymentApproved], None)


def test_a_card_that_is_being_processed_is_not_given_up():
    after = rules.after_void(Payment((replace(NEW, void_wanted=True),)), NOW, 1, Intent("t1", State.PROCESSING))
    assert (results.standing(after), rules.next_look(after, NOW, POLL)) == ([], NOW + timedelta(seconds=1))


def test_a_voided_attempt_whose_request_is_in_doubt_is_looked_for_until_the_doubt_is_over():
    submitted = rules.after_intent(Payment((NEW,)), NOW, 1, Intent(None, State.NEW))
    unwanted = rules.on_void(submitted, events.VoidPayment(order_id="ord_1"))
    voided = rules.after_void(unwanted, NOW, 1, Intent(None, State.VOIDED))
    looks = [rules.next_look(voided, NOW + timedelta(minutes=minutes), POLL) for minutes in (29, 30)]
    assert looks == [NOW + timedelta(minutes=31), None]
    arrived = rules.after_intent(voided, NOW, 1, Intent("t1", State.PROCESSING))
    assert (arrived.latest.reference, rules.must_stop(arrived, arrived.latest)) == ("t1", True)


def test_a_second_card_is_not_submitted_while_the_first_is_open_or_once_it_has_paid():
    second = replace(NEW, number=2)
    firsts = (replace(NEW, state=State.DECLINED), replace(NEW, state=State.PROCESSING), PAID)
    assert [rules.may_submit(Payment((first, second)), second) for first in firsts] == [True, False, False]


@pytest.mark.parametrize(
    ("can", "amount", "is_sent"),
    [(Refunds.PARTIAL, 40, True), (Refunds.WHOLE, 100, True), (Refunds.WHOLE, 40, False), (Refunds.NONE, 100, False)],
)
def test_a_refund_that_the_gateway_cannot_make_is_owed(can, amount, is_sent):
    refund = Refund("ord_1", "rf_1", Decimal(amount))
    expected = RefundStep.SEND if is_sent else replace(refund, status=RefundState.OWED)
    assert refunds.next_step(refund, PAID, MoneyBack([], []), can, NOW) == expected


def test_an_owed_refund_counts_against_what_is_left_to_refund():
    owed = Refund("ord_1", "rf_1", Decimal(70), RefundState.OWED)
    command = events.RefundPayment(order_id="ord_1", refund_id="rf_2", amount="31")
    assert refunds.new_refund(Payment((PAID,)), command, [owed]).failure_code == "exceeds_payment"


def test_the_refund_of_a_surplus_shrinks_by_what_has_gone_back_another_way():
    def step(listed, *statuses):
        disputes = [Dispute("du_1", "t1", Decimal(70), status, NOW) for status in statuses]
        return refunds.next_step(
            refunds.of_surplus(SURPLUS), SURPLUS, MoneyBack(listed, disputes), Refunds.PARTIAL, NOW
        )

    assert (step([outside(30)]).amount, step([outside(30)]).status) == (70, RefundState.PENDING)
    assert step([], DisputeStatus.OPEN) is RefundStep.WAIT_FOR_DISPUTE
    assert step([outside(30)], DisputeStatus.LOST).status is RefundState.SUCCEEDED


def test_an_owed_surplus_is_settled_when_staff_refund_all_of_it_at_the_gateway():
    owed = replace(refunds.of_surplus(SURPLUS), status=RefundState.FAILED, failure_code="expired_or_canceled_card")
    lists = ([outside(30)], [outside(30), outside(70, "re_2")])
    ends = [refunds.after_paid_by_hand(owed, SURPLUS, MoneyBack(listed, [])) for listed in lists]
    assert [refunds.result_events(end, Payment((SURPLUS,)))[0].status for end in ends] == ["OWED", "REFUNDED"]


def test_a_refund_with_no_id_is_ours_only_if_we_sent_one_of_that_amount():
    unsent = Refund("ord_1", "rf_1", Decimal(100))
    ours = (unsent, replace(unsent, sent_at=NOW), replace(unsent, sent_at=NOW, amount=Decimal(40)))
    claims = [
        [each.refund_id for each in refunds.claim_by_amount([outside(100), outside(100, "re_2")], [r])] for r in ours
    ]
    assert claims == [[None, None], ["rf_1", None], [None, None]]
