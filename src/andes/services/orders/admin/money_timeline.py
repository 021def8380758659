"""The entries of an order's timeline that tell how it was paid, and what went back."""

from collections.abc import Iterator
from functools import partial

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import Collector, SurplusPayment
from andes.services.orders.domain.refunding.balance import Dispute, Refund, RefundKind
from andes.shared.payment_gateway import DisputeStatus
from andes.shared.phrase_wire import timeline_entry
from andes.shared.phrases import Amount, Name, Phrase, joined, phrase, units
from andes_contracts.enums import PaymentMode, RefundOrigin, RefundPayer, RefundStatus
from andes_contracts.rpc.andes.inspection.v1 import TimelineEntry


def entries(order: Order) -> Iterator[TimelineEntry]:
    """Leaves out the gateway's answers, which are saga steps and so get their entries in `timeline.py`."""
    money = partial(Amount, currency=order.purchase.currency)
    if (held := order.payment_authorization) and held.capture_amount and held.capture_requested_at:
        amount = money(held.capture_amount)
        if held.capture_requested_at >= held.capture_by:
            said = phrase("The gateway was asked to capture {amount}, before the authorisation lapsed.", amount=amount)
        else:
            said = phrase("The gateway was asked to capture {amount}.", amount=amount)
        yield timeline_entry(held.capture_requested_at, "PAYMENT", said, reference=order.payment_reference)
    for each in order.collections:
        if each.collector is Collector.COURIER:
            said = phrase("{amount} was paid on delivery.", amount=money(each.amount))
            yield timeline_entry(each.at, "PAYMENT", said, reference=each.reference)
        elif each.collector is Collector.STAFF:
            said = phrase("Staff collected the {amount} that the customer owed.", amount=money(each.amount))
            yield timeline_entry(each.at, "PAYMENT", said)
    for payment in order.surplus_payments:
        yield from _of_surplus(order, payment)
    for refund in order.refunds:
        yield timeline_entry(refund.created_at, "REFUND", joined(_of_refund(order, refund)), reference=refund.id)
        if refund.origin is RefundOrigin.STAFF and refund.paid_at and refund.paid_at != refund.created_at:
            said = phrase("Staff paid the customer {amount} by hand.", amount=money(refund.amount))
            yield timeline_entry(refund.paid_at, "REFUND", said, reference=refund.id)
    for outside in order.outside_refunds:
        made = phrase("A refund of {amount} was made at the gateway, outside Andes.", amount=money(outside.amount))
        fate = phrase("It failed.") if outside.failed else phrase("It counts toward what the customer is owed.")
        fate = phrase("Staff marked it as goodwill.") if outside.goodwill else fate
        yield timeline_entry(outside.found_at, "REFUND", joined([made, fate]), outside.failed, outside.id)
    for dispute in order.disputes:
        yield from _of_dispute(order, dispute)


def at_acceptance(order: Order) -> Iterator[Phrase]:
    purchase, money = order.purchase, partial(Amount, currency=order.purchase.currency)
    for part in purchase.prepaid:
        yield phrase(
            "The partner had collected {amount} as {method}.", amount=money(part.amount), method=Name(part.method)
        )
    if purchase.payment_mode is PaymentMode.EXTERNAL:
        yield phrase("The partner had taken the money, so nothing was charged.")
    elif purchase.payment_mode is PaymentMode.ON_DELIVERY:
        yield phrase("{amount} was to be collected on delivery.", amount=money(purchase.amount))


def _of_surplus(order: Order, payment: SurplusPayment) -> Iterator[TimelineEntry]:
    amount, reference = Amount(payment.taken.amount, order.purchase.currency), payment.taken.reference
    taken = phrase(
        "Attempt {number} took {amount} as well, which must all go back.", number=payment.attempt, amount=amount
    )
    yield timeline_entry(payment.taken.at, "PAYMENT", taken, True, reference)
    for at, said in (
        (payment.refunded_at, phrase("The gateway gave the extra {amount} back.", amount=amount)),
        (
            payment.owed_since,
            phrase("The gateway could not give the extra {amount} back, so staff must.", amount=amount),
        ),
        (payment.paid_by_staff_at, phrase("Staff paid the extra {amount} back by hand.", amount=amount)),
    ):
        if at:
            yield timeline_entry(at, "REFUND", said, reference=reference)


def _of_dispute(order: Order, dispute: Dispute) -> Iterator[TimelineEntry]:
    amount = Amount(dispute.amount, order.purchase.currency)
    if why := dispute.reason:
        opened = phrase(
            "The customer disputed {amount} ({reason}), and their bank took it back.", amount=amount, reason=Name(why)
        )
    else:
        opened = phrase("The customer disputed {amount}, and their bank took it back.", amount=amount)
    yield timeline_entry(dispute.opened_at, "PAYMENT", opened, True, dispute.id)
    if dispute.status is DisputeStatus.WON:
        won = phrase("The dispute was won, so the {amount} came back.", amount=amount)
        yield timeline_entry(dispute.changed_at, "PAYMENT", won, False, dispute.id)
    elif dispute.status is DisputeStatus.LOST:
        lost = phrase("The dispute was lost, so the customer keeps the {amount}.", amount=amount)
        yield timeline_entry(dispute.changed_at, "PAYMENT", lost, True, dispute.id)


def _of_refund(order: Order, refund: Refund) -> Iterator[Phrase]:
    money = partial(Amount, currency=order.purchase.currency)
    amount, owed = money(refund.amount), money(refund.owed)
    if refund.was_requested and not refund.value:
        yield phrase(
            "A return of {units} was accepted, with nothing to refund.", units=units(sum(refund.units.values()))
        )
    if refund.kind is RefundKind.WRITE_OFF:
        yield phrase("Staff wrote off the {amount} that the customer owed.", amount=money(refund.waived))
    elif refund.waived:
        yield phrase("{amount} came off what was still to be collected.", amount=money(refund.waived))
    if (given := refund.amount + refund.to_prepaid) < refund.owed:
        if given:
            yield phrase("The customer was owed {amount}, and had already had part of it.", amount=owed)
        else:
            yield phrase("The customer was owed {amount}, and had already had all of it.", amount=owed)
    if refund.to_prepaid:
        yield phrase(
            "A refund of {amount} to the prepaid part is due from the partner.", amount=money(refund.to_prepaid)
        )
    if not refund.amount:
        return
    if refund.payer is RefundPayer.RETAILER:
        yield phrase("A refund of {amount} fell to staff, since no gateway can make it.", amount=amount)
    elif refund.origin is RefundOrigin.STAFF:
        yield phrase("Staff paid the customer {amount} another way.", amount=amount)
    elif refund.status is RefundStatus.DUE:
        yield phrase("A refund of {amount} is due from the partner, who took the money.", amount=amount)
    else:
        yield phrase("A refund of {amount} was asked for.", amount=amount)
