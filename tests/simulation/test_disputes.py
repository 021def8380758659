"""The order's rules and the real payments service, while a bank disputes the charge in the midst of refunds."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from typing import get_args

import pytest

from andes.services.orders.domain import incoming_events, messages, rules
from andes.services.orders.domain.accounting import ledger, movements
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.refunding.balance import Balance
from andes.shared.payment_gateway import Callback, Dispute, DisputeStatus, RefundOutcome
from andes_contracts import events
from andes_contracts.enums import RefundStatus
from andes_contracts.topics import PaymentCommandsData, PaymentResultsData
from tests.simulation.invariants import require
from tests.simulation.outside import Gateway
from tests.simulation.payments import Payments
from tests.simulation.world import HOUR, MINUTE, Broken, World
from tests.support.orders import NOW, an_order

ORDER = "ord_1"


class DisputingGateway(Gateway):
    dispute = None

    def kept(self):
        taken = self.dispute.amount if self.dispute and self.dispute.status is not DisputeStatus.WON else 0
        return sum(self.charges[ORDER]) - sum(self.refunded[ORDER].values()) - taken

    def open_dispute(self, reference):
        if amount := min(self.kept(), Decimal(self._world.random.choice([30, 200]))):
            self._change(Dispute("du_1", reference, amount, DisputeStatus.OPEN, NOW))
            outcome = self._world.random.choice([DisputeStatus.WON, DisputeStatus.LOST])
            self._world.after(self._world.within(HOUR), self._change, replace(self.dispute, status=outcome))

    def _change(self, dispute):
        self._world.note("the dispute is", dispute.status)
        self.dispute = dispute
        # The sweep, which is not simulated, would stand in for a lost callback.
        self._world.send(Callback(dispute.reference, True, self._asked[dispute.reference].id), may_be_lost=False)

    async def disputes(self, _reference):
        return [self.dispute] if self.dispute else []

    async def refund(self, reference, refund_id, amount, currency, key):
        if key not in self._refund_keys and self.dispute and self.dispute.status is DisputeStatus.OPEN:
            return RefundOutcome(failure_code="charge_disputed")
        return await super().refund(reference, refund_id, amount, currency, key)


class Seller:
    """Plays the saga for one order of 200, of which it grants two refunds of 50."""

    def __init__(self, world, gateway):
        self._world, self._gateway = world, gateway
        self.order, self.entries = an_order(sealed_token=b"approve"), []
        self._do(rules.on_accepted(self.order))
        self._chase()

    def _chase(self):
        if self.order.payment_is_open:
            self._world.send(messages.charge(self.order))
        pending = [refund for refund in self.order.refunds if refund.status is RefundStatus.PENDING]
        for refund in pending:
            self._world.send(messages.refund(self.order, refund))
        self._is_chasing = bool(pending or self.order.payment_is_open)
        if self._is_chasing:
            self._world.after(20 * MINUTE, self._chase)

    def _grant(self, refund_id):
        self._do(refunds.request(Decision(self.order), refund_id, Decimal(50), {}, NOW))

    def hear(self, event):
        was_paid = self.order.is_paid
        self._do(incoming_events.apply(event, self.order, NOW))
        if self.order.is_paid and not was_paid:
            self._world.after(self._world.within(HOUR), self._gateway.open_dispute, self.order.payment_reference)
            for refund_id in ("rf_1", "rf_2"):
                self._world.after(self._world.within(2 * HOUR), self._grant, refund_id)

    def _do(self, decision):
        self.order, entries = ledger.book(decision.order)
        self.entries += entries
        if any(isinstance(message, events.RefundPayment) for message in decision.messages) and not self._is_chasing:
            self._chase()


def play(seed):
    world = World(seed)
    # An order does not ask about disputes, so it relies on the log for news of them.
    send = world.send
    world.send = lambda m, may_be_lost=True: send(m, may_be_lost=may_be_lost and not isinstance(m, PaymentResultsData))
    gateway = DisputingGateway(world)
    payments = Payments(world, gateway)
    world.consumers = dict.fromkeys(get_args(PaymentCommandsData), (payments.hear,))
    seller = Seller(world, gateway)
    world.consumers |= dict.fromkeys(get_args(PaymentResultsData), (seller.hear,))
    world.consumers[Callback] = (payments.hear_callback,)
    try:
        world.run()
        lost = gateway.dispute.amount if gateway.dispute.status is DisputeStatus.LOST else 0
        require(gateway.kept() >= 0, "more went back than was paid", ORDER)
        require(200 - gateway.kept() >= max(100, lost), "the customer has had too little", ORDER)
        withheld = sum(refund.owed - refund.amount for refund in seller.order.refunds)
        require(bool(lost) or not withheld, "a won dispute still withholds money", ORDER)
        require(sum(entry.amount for entry in seller.entries) == gateway.kept(), "the ledger is wrong", ORDER)
    except Broken as error:
        raise Broken(f"seed {seed}: {error}\n{world.story()}") from None
    finally:
        payments.crash()
    superseded = any(refund.times_superseded for refund in seller.order.refunds)
    return {"withheld for good": withheld > 0, "superseded": superseded, "won": not lost}


def test_however_a_dispute_and_refunds_cross_the_customer_is_paid_once_and_the_ledger_agrees():
    seen = Counter()
    for seed in range(200):
        seen.update(play(seed))
    assert min(seen.values()) > 0


@pytest.mark.parametrize(
    ("owner", "name", "bug", "complaint"),
    [
        (Balance, "disputed", property(lambda _: Decimal(0)), "more went back than was paid"),
        (refunds, "of_arrears", lambda decision, *_: decision, "the customer has had too little"),
        (movements.Movement, "undone", lambda movement, _: movement, "the ledger is wrong"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, owner, name, bug, complaint):
    monkeypatch.setattr(owner, name, bug)
    with pytest.raises(Broken, match=complaint):
        list(map(play, range(200)))
