"""The rules for disputes and for the ledger's entries, with no database."""

from datetime import timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from andes.services.orders.domain.accounting import ledger
from andes_contracts import events
from tests.services.orders.test_payment_modes import CARD, Story
from tests.support.orders import NOW, an_order, order_body, paid_as


class Books(Story):
    """An order of 3 units of A with this tax, and an untaxed B. Each costs 100."""

    def __init__(self, mode="CAPTURE", tax="47.90", prepaid=()):
        body = paid_as(order_body(("A", 3), ("B", 1), taxIncluded=True), mode, *prepaid)
        body["lines"][0]["tax"] = tax
        self.entries = []
        super().__init__(mode)
        self.order, self.entries = an_order(body), []

    def do(self, rule):
        self.order, entries = ledger.book(super().do(rule).order)
        self.entries += entries
        return self

    def dispute(self, status, amount="400", day=0):
        at = {"opened_at": NOW, "occurred_at": NOW + timedelta(days=day)}
        return self.hear(
            events.DisputeChanged, **CARD, **at, dispute_id="du_1", amount=amount, status=status, is_surplus=False
        )

    def pay_refunds(self):
        for refund in self.order.refunds:
            self.hear(events.RefundSucceeded, refund_id=refund.payments_id)
        return self

    @property
    def rows(self):
        return [(entry.movement.kind, f"{entry.amount:.2f}", f"{entry.tax:.2f}") for entry in self.entries]


def test_a_dispute_withholds_a_refund_until_it_is_won_and_old_news_changes_nothing():
    books = Books().approved().confirmed().dispute("OPEN").short_pick()
    assert books.sent(events.RefundPayment) == []
    books.dispute("LOST", day=2).dispute("OPEN").dispute("WON", day=3).dispute("LOST", day=4)
    assert [dispute.status for dispute in books.sent(events.OrderDisputed, "dispute")] == ["OPEN", "LOST", "WON"]
    assert books.sent(events.RefundPayment) == ["100.00"]
    assert books.sent(events.RefundPayment, "known_disputes") == [["du_1"]]
    assert books.rows[1:] == [("DISPUTE", "-400.00", "-47.90"), ("DISPUTE", "400.00", "47.90")]


def test_a_dispute_withholds_only_the_cards_share_of_a_refund_and_not_the_gift_cards():
    books = Books(prepaid=["150"]).approved().confirmed().dispute("OPEN", "250").short_pick().short_pick()
    assert [(amount, status) for amount, status, _ in books.refunds] == [("100.00", "DUE"), ("50.00", "DUE")]
    assert books.dispute("WON", "250", day=1).sent(events.RefundPayment) == ["50.00"]


def test_returned_units_carry_their_own_tax_and_together_all_of_it():
    books = Books().approved().confirmed().ship("1", 3)
    for _ in range(3):
        books.refund("100.00", returned=1).pay_refunds()
    assert [tax for _, _, tax in books.rows] == ["47.90", "-15.97", "-15.96", "-15.97"]


def test_a_refund_that_fails_later_is_undone_by_a_new_row():
    books = Books().approved().confirmed().short_pick().pay_refunds()
    books.hear(events.RefundFailed, refund_id=books.order.refunds[0].id, failure_code="card_closed").settle()
    assert books.rows[1:] == [("REFUND", f"{sign}100.00", f"{sign}15.97") for sign in ("-", "", "-")]
    assert [entry.movement.gateway for entry in books.entries] == ["stripe", "stripe", "stripe", None]


def test_a_smaller_capture_carries_only_the_tax_of_what_is_kept():
    books = Books("AUTHORIZE").authorized().confirmed().short_pick().ship("1", 2).captured("300.00")
    assert books.rows == [("PAYMENT", "300.00", "31.93")]


@given(st.integers(0, 9999), st.lists(st.integers(1, 5000), max_size=4), st.sampled_from([(), ("33.33",)]))
def test_whatever_goes_back_first_a_cancelled_order_ends_with_no_money_and_no_tax(tax, amounts, prepaid):
    books = Books(tax=str(Decimal(tax) / 100), prepaid=prepaid).approved().confirmed()
    assert sum(entry.tax for entry in books.entries) * 100 == tax
    for cents in amounts:
        books.refund(str(Decimal(cents) / 100)).pay_refunds()
    books.short_pick().cancelled().pay_refunds()
    assert (sum(entry.amount for entry in books.entries), sum(entry.tax for entry in books.entries)) == (0, 0)
