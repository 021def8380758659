"""Each test breaks one real rule, and the simulation must notice."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pytest

from andes.services.inventory import dispatches
from andes.services.inventory.domain import counts as count_rules
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain import reservations as reservation_rules
from andes.services.inventory.domain.batch import Batch
from andes.services.inventory.domain.reservations import Move, Status
from andes.services.orders.domain import allocations, messages, rules
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.payments import attempts
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.refunding.balance import Balance
from andes.services.orders.domain.requests import change_rules
from andes.services.orders.domain.shipping import failed_parcels, fulfillment
from andes.services.payments.domain import rules as payment_rules
from andes.shared.payment_gateway import State
from andes.shared.places import likeliest_origins
from andes_contracts import events
from andes_contracts.enums import OrderStatus, RefundPayer
from tests.simulation.history import SEED_VARIABLE, HistoryFailed, play


def caught_as(complaint):
    """The first seed that fails in this way, and its failure. One bug may break several invariants."""
    for seed in range(2000):
        try:
            play(seed)
        except HistoryFailed as failure:
            if complaint in str(failure.__cause__):
                return seed, failure
    return None


def test_confirming_an_expired_reservation_without_taking_the_stock_is_caught(monkeypatch):
    monkeypatch.setattr(reservation_rules, "on_confirm", lambda _: Move(Status.CONFIRMED))

    assert caught_as("more is promised than is on hand")


def test_an_expiry_that_keeps_the_stock_is_caught(monkeypatch):
    monkeypatch.setattr(reservation_rules, "on_expiry", lambda _: Move(Status.EXPIRED))

    assert caught_as("reserved differs from the live reservations")


def test_an_old_count_that_overwrites_a_newer_one_is_caught(monkeypatch):
    real = count_rules.after_count
    monkeypatch.setattr(count_rules, "after_count", lambda _, level, now: real(None, level, now))

    assert caught_as("the count differs from the shelf")


def test_an_order_that_leaves_its_holds_units_with_the_hold_is_caught(monkeypatch):
    monkeypatch.setattr(Batch, "_end_hold", lambda *_: None)

    assert caught_as("more is promised than is on hand")


def test_a_short_pick_that_is_released_at_the_wrong_location_is_caught(monkeypatch):
    real = allocations.with_short_pick
    monkeypatch.setattr(allocations, "with_short_pick", lambda order, _, units: real(order, order.store_id, units))

    assert caught_as("units left a location that had released them")


def test_consuming_a_parcel_where_it_was_reserved_and_not_where_it_left_is_caught(monkeypatch):
    monkeypatch.setattr(dispatches, "_origins", lambda units, _, unshipped: likeliest_origins(units, unshipped))

    assert caught_as("units were consumed where they did not leave")


def test_freeing_a_guessed_location_of_a_split_sku_is_caught(monkeypatch):
    real = line_rules.release

    def guesses_the_last_location(lines, totals):
        last = {place.sku: place for place in lines}
        return real(
            lines, sum((Counter({x if x.location_id else last[x.sku]: n}) for x, n in totals.items()), Counter())
        )

    monkeypatch.setattr(line_rules, "release", guesses_the_last_location)

    assert caught_as("units left a location that had released them")


def test_a_lost_parcel_that_is_not_refunded_is_caught(monkeypatch):
    monkeypatch.setattr(failed_parcels, "_refund", lambda decision, *_: decision)

    assert caught_as("refunds do not match what never arrived")


def test_keeping_a_late_approval_is_caught(monkeypatch):
    real = rules.on_payment_approved

    def never_refunds(order, payment, now):
        decision = real(replace(order, cancellation_reason=None), payment, now)
        return decision.with_order(replace(decision.order, cancellation_reason=order.cancellation_reason))

    monkeypatch.setattr(rules, "on_payment_approved", never_refunds)

    assert caught_as("a cancelled order keeps money")


def test_paying_through_a_second_intent_is_caught(monkeypatch):
    real = payment_rules.after_intent

    def takes_any_intent(payment, now, number, intent):
        attempt = payment.attempt(number)
        if attempt.reference not in (None, intent.reference):
            afresh = replace(attempt, reference=None, state=State.NEW, role=None, sealed_token=b"approve")
            payment = payment.changed(afresh)
        return real(payment, now, number, intent)

    monkeypatch.setattr(payment_rules, "after_intent", takes_any_intent)

    assert caught_as("charged twice")


def test_capturing_the_whole_authorisation_after_a_short_pick_and_keeping_it_is_caught(monkeypatch):
    real = messages.capture
    monkeypatch.setattr(messages, "capture", lambda o: real(o).model_copy(update={"amount": str(o.purchase.amount)}))
    monkeypatch.setattr(refunds, "of_overpayment", lambda decision, _: decision)

    assert caught_as("the money kept is not what shipped")


def test_telling_the_oms_the_old_amount_to_collect_is_caught(monkeypatch):
    real = messages.change_amount
    monkeypatch.setattr(
        messages, "change_amount", lambda o: real(o).model_copy(update={"amount_to_collect": str(o.purchase.amount)})
    )

    assert caught_as("the couriers collect another amount")


def test_asking_the_retailer_to_refund_what_the_partner_collected_is_caught(monkeypatch):
    real = refunds._make_due
    monkeypatch.setattr(refunds, "_make_due", lambda decision, refund, _: real(decision, refund, RefundPayer.RETAILER))

    assert caught_as("staff paid back money that the partner has")


def test_refunding_the_card_before_the_gift_card_is_caught(monkeypatch):
    monkeypatch.setattr(Balance, "prepaid_left", property(lambda _: Decimal(0)))
    monkeypatch.setattr(Balance, "sent", property(lambda balance: sum(refund.amount for refund in balance.refunds)))

    assert caught_as("a gift card was turned into cash")


def test_taking_the_decline_of_an_earlier_attempt_for_the_latest_is_caught(monkeypatch):
    monkeypatch.setattr(attempts, "is_awaited", lambda order, _: order.payment_is_open)

    assert caught_as("a decline was announced that the bank never gave")


def test_refunding_the_whole_order_for_a_short_pick_is_caught(monkeypatch):
    monkeypatch.setattr(refunds, "worth", lambda order, _: order.purchase.total)

    assert caught_as("the money kept is not what shipped")


def test_never_asking_again_for_a_refund_is_caught(monkeypatch):
    real = rules.next_timer
    monkeypatch.setattr(rules, "next_timer", lambda o, now: None if o.waiting_for is Step.REFUND else real(o, now))

    assert caught_as("the order still waits for REFUND")


def test_a_repeated_dispatch_that_undoes_a_delivery_is_caught(monkeypatch):
    real = fulfillment.on_dispatch

    def always_dispatched(order, dispatch):
        decision = real(order, dispatch)
        return decision.with_order(replace(decision.order, status=OrderStatus.DISPATCHED))

    monkeypatch.setattr(fulfillment, "on_dispatch", always_dispatched)

    assert caught_as("the status moved backwards")


def test_an_event_that_is_numbered_but_not_published_is_caught(monkeypatch):
    real = refunds.on_succeeded
    monkeypatch.setattr(refunds, "on_succeeded", lambda *given: replace(real(*given), messages=()))

    assert caught_as("the sequence has a gap")


def test_giving_up_on_a_change_that_the_oms_may_have_made_is_caught(monkeypatch):
    real = change_rules.on_address_changed

    def refused_once_shipped(order, event, now):
        if order.shipments:
            return change_rules.on_refused(order, events.OmsChangeRefused(**dict(event), refusal_code="SHIPPED"), now)
        return real(order, event, now)

    monkeypatch.setattr(change_rules, "on_address_changed", refused_once_shipped)

    assert caught_as("the order and the OMS made different changes")


def test_a_failure_names_its_seed_and_replays_step_for_step(monkeypatch):
    monkeypatch.setattr(reservation_rules, "on_expiry", lambda _: Move(Status.EXPIRED))
    seed, failure = caught_as("reserved differs")

    with pytest.raises(HistoryFailed) as again:
        play(seed)

    assert str(again.value) == str(failure)
    assert f"{SEED_VARIABLE}={seed} pytest" in str(failure)
    assert "a partner places ord_" in str(failure)
