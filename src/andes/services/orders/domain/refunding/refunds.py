"""Rules for refunds. They run under the order's lock, so that refunds cannot add up to more than was paid."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import TypedDict

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import CommandRefused, Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.refunding.balance import ZERO, Refund, RefundKind
from andes.shared import money
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import PaymentMode, RefundOrigin, RefundPayer, RefundStatus

# The id of a cancellation's refund. Money that arrives later is refunded under this id with a number added.
CANCELLATION = "rf_cancellation"
OVERPAYMENT = "rf_overpayment"
# Id prefixes for refunds of cancelled units, of earlier debts, and of failed parcels that were to be paid on delivery.
CANCELLED_UNITS = "rf_lines_"
ARREARS = "rf_arrears_"
UNPAID_PARCEL = "rf_parcel_"


def request(decision: Decision, refund_id: str, amount: Decimal, units: Mapping[str, int], now: datetime) -> Decision:
    """Checks and grants a refund whose amount a flow has chosen, or raises CommandRefused."""
    order = decision.order
    if any(refund.id == refund_id for refund in order.refunds):
        return decision
    if code := why_not(order, amount):
        raise CommandRefused(code)
    if any(quantity <= 0 for quantity in units.values()) or Counter(units) - unrefunded_units(order):
        raise CommandRefused("MORE_UNITS_THAN_WERE_PAID")
    # The warehouse does not hear of a refund, so it would still send these units. Cancelling is what stops them.
    if Counter(units) - (order.shipped_units() - order.returned_units()):
        raise CommandRefused("NOT_DISPATCHED")
    return on_request(decision, refund_id, amount, units, now)


def on_request(
    decision: Decision, refund_id: str, amount: Decimal, units: Mapping[str, int], now: datetime
) -> Decision:
    """Grants a request's refund, which the caller has already checked. The amount may be 0, for free goods."""
    reducible = _reducible_on_request(decision.order)
    decision = _grant(decision, refund_id, RefundKind.REQUEST, amount, units, now, reducible)
    return put(decision, replace(decision.order.refunds[-1], is_news_to_oms=True))


def why_not(order: Order, amount: Decimal) -> str | None:
    """The code with which a refund of this amount is refused, or None if it is allowed."""
    if amount <= 0 or not money.fits(amount, order.purchase.currency):
        return "INVALID_AMOUNT"
    return "MORE_THAN_WAS_PAID" if amount > most_on_request(order) else None


def most_on_request(order: Order) -> Decimal:
    """The largest refund that a request can be granted."""
    return order.balance.refundable + _reducible_on_request(order)


def _reducible_on_request(order: Order) -> Decimal:
    """How much a request may waive: a debt or a capture under way, but not what a later parcel or capture collects."""
    is_capture_begun = order.payment_authorization is not None and not order.untouched_authorization
    return order.uncollected if is_capture_begun else ZERO


def of_cancelled_units(decision: Decision, name: str, units: Counter[str], now: datetime) -> Decision:
    """Refunds cancelled units. Call it before the order records the cancellation, which changes their worth."""
    order = decision.order
    units = units & unrefunded_units(order)
    value = min(worth(order, units), order.balance.paid - order.balance.owed + order.uncollected)
    refund_id = f"{CANCELLED_UNITS}{name}"[:64]
    if not value:
        return decision
    return _grant(decision, refund_id, RefundKind.CANCELLED_UNITS, value, units, now, order.uncollected)


def of_unpaid_parcel(decision: Decision, name: str, units: Counter[str], waived: Decimal, now: datetime) -> Decision:
    """Waives the amount that a failed parcel was to collect on delivery, and refunds the prepaid rest of its price."""
    order, refund_id = decision.order, f"{UNPAID_PARCEL}{name}"
    units = units & unrefunded_units(order)
    prepaid = max(ZERO, min(worth(order, units) - waived, order.balance.prepaid))
    owed = min(prepaid, order.balance.refundable)
    # Earlier refunds may have used the prepaid part up. The other parcels then collect that much less.
    waived = min(waived + prepaid - owed, order.uncollected)
    refund = Refund(
        refund_id, RefundKind.UNPAID_PARCEL, owed, RefundStatus.PENDING, dict(units), now, owed, waived=waived
    )
    decision = _pay(decision, refund)
    return announce_reduction(decision, refund_id) if waived else decision


def of_the_rest(decision: Decision, now: datetime) -> Decision:
    """Refunds everything that the customer paid and that no earlier refund covers."""
    order = decision.order
    owed = order.balance.paid - order.balance.owed
    is_first = all(refund.id != CANCELLATION for refund in order.refunds)
    refund_id = CANCELLATION if is_first else next_id(order, f"{CANCELLATION}_")
    if owed <= 0:
        return decision
    return _grant(decision, refund_id, RefundKind.CANCELLATION, owed, unrefunded_units(order), now)


def of_overpayment(decision: Decision, now: datetime) -> Decision:
    """Refunds what a capture took in excess. Amounts that were waived while it was under way become real refunds."""
    too_much = decision.order.collected - decision.order.amount_to_pay
    for refund in reversed(decision.order.refunds):
        if (share := min(refund.waived, too_much)) > 0 and not refund.amount:
            too_much, amount = too_much - share, _less_what_was_had(decision.order, share)
            refund = replace(refund, waived=refund.waived - share, owed=refund.owed + share, amount=amount)
            decision = _send(decision, replace(refund, origin=RefundOrigin.ANDES))
    if too_much <= 0:
        return decision
    # The rest was paid twice, since staff had collected it as a debt. It goes to the card, not to a prepaid part.
    amount = _less_what_was_had(decision.order, too_much)
    return _send(decision, Refund(OVERPAYMENT, RefundKind.OVERPAYMENT, amount, RefundStatus.PENDING, {}, now, too_much))


def of_arrears(decision: Decision, amount: Decimal, now: datetime) -> Decision:
    """Pays money that the customer was owed already."""
    if amount <= 0:
        return decision
    refund_id = next_id(decision.order, ARREARS)
    return _pay(decision, Refund(refund_id, RefundKind.ARREARS, amount, RefundStatus.PENDING, {}, now, ZERO))


def next_id(order: Order, prefix: str) -> str:
    taken = {refund.id for refund in order.refunds}
    return next(name for number in count(1) if (name := f"{prefix}{number}") not in taken)


def _grant(
    decision: Decision,
    refund_id: str,
    kind: RefundKind,
    value: Decimal,
    units: Mapping[str, int],
    now: datetime,
    reducible: Decimal = ZERO,
) -> Decision:
    """Grants a refund of `value`: first to the prepaid part, then by waiving up to `reducible`, then as money back."""
    waived = min(max(ZERO, value - decision.order.balance.prepaid_left), reducible)
    amount = max(_less_what_was_had(decision.order, value - waived), _prepaid_share(decision.order, value - waived))
    refund = Refund(refund_id, kind, amount, RefundStatus.PENDING, dict(units), now, value - waived, waived=waived)
    decision = _pay(decision, refund)
    return announce_reduction(decision, refund_id) if waived else decision


def _less_what_was_had(order: Order, owed: Decimal) -> Decimal:
    """How much of `owed` to pay, after deducting what the customer has already got back in excess, as by a dispute."""
    return max(ZERO, min(owed, order.balance.refundable) - order.balance.excess)


def _prepaid_share(order: Order, owed: Decimal) -> Decimal:
    """How much of `owed` goes to the prepaid part. Disputes do not lower it, since they take back only card money."""
    balance = order.balance
    return min(balance.prepaid_left, min(owed, balance.refundable) - balance.refunded_in_excess)


def _pay(decision: Decision, refund: Refund) -> Decision:
    """The prepaid part is paid back first, so that a gift card is never turned into cash."""
    to_prepaid = min(refund.amount, decision.order.balance.prepaid_left)
    decision = _send(decision, replace(refund, amount=refund.amount - to_prepaid, to_prepaid=to_prepaid))
    if not to_prepaid:
        return decision
    parts = decision.order.prepaid_given_back_by(decision.order.refunds[-1])
    prepaid = messages.prepaid_of(decision.order, parts)
    fields = _refund_fields(decision.order, refund.prepaid_id, to_prepaid)
    due = events.OrderRefundDue(**decision.next_header(), **fields, owed_by=RefundPayer.PARTNER, prepaid=prepaid)
    return decision.announce(due)


def _send(decision: Decision, refund: Refund) -> Decision:
    """Has the refund's `amount` paid by whoever has the money: the gateway, the partner or staff."""
    order = decision.order
    if not refund.amount:
        return put(decision, replace(refund, status=RefundStatus.SUCCEEDED))
    if order.purchase.payment_mode is PaymentMode.EXTERNAL:
        return _make_due(decision, refund, RefundPayer.PARTNER)
    if _was_not_charged(order, refund):
        return _make_due(decision, refund, RefundPayer.RETAILER)
    known = tuple(outside.reference for outside in order.outside_refunds)
    disputes = tuple(dispute.id for dispute in order.disputes)
    refund = replace(refund, status=RefundStatus.PENDING, known_outside_refunds=known, known_disputes=disputes)
    return put(decision, refund).send(messages.refund(order, refund))


def _was_not_charged(order: Order, refund: Refund) -> bool:
    """Whether the refund needs money that a courier or staff collected, which no gateway can give back."""
    at_gateway = (RefundStatus.PENDING, RefundStatus.SUCCEEDED)
    others = (r for r in order.refunds if r.id != refund.id and r.origin is RefundOrigin.ANDES)
    refunded = sum((r.amount for r in others if r.status in at_gateway), order.balance.outside)
    return order.charged < order.collected and refund.amount > order.charged - refunded


def _make_due(decision: Decision, refund: Refund, payer: RefundPayer) -> Decision:
    decision = put(decision, replace(refund, status=RefundStatus.DUE, payer=payer))
    fields = _refund_fields(decision.order, refund.id, refund.amount)
    return decision.announce(events.OrderRefundDue(**decision.next_header(), **fields, owed_by=payer))


def _less_what_staff_need_not_pay(decision: Decision) -> Decision:
    """Lowers the refunds due from staff by any excess, as from the gateway's dashboard, so that none is paid twice."""
    for refund in decision.order.refunds:
        if refund.is_due_from_staff and (had := min(refund.amount, decision.order.balance.excess)):
            status = refund.status if had < refund.amount else RefundStatus.SUCCEEDED
            decision = put(decision, replace(refund, amount=refund.amount - had, status=status))
    return decision


def rebalance(before: Order, after: Order, now: datetime) -> Decision:
    """Adjusts the refunds after an outside refund or a dispute has changed what the customer has got back.

    If they have got more, less is due from staff. If they have got less, what was withheld is paid now.
    """
    decision = _less_what_staff_need_not_pay(Decision(after))
    return of_arrears(decision, decision.order.balance.unpaid - before.balance.unpaid, now)


def put(decision: Decision, refund: Refund) -> Decision:
    """Adds the refund, or replaces the one with its id."""
    by_id = {each.id: each for each in (*decision.order.refunds, refund)}
    return decision.with_order(replace(decision.order, refunds=tuple(by_id.values())))


class _RefundFields(TypedDict):
    """The fields that every event about a refund has."""

    refund_id: str
    refund: events.Money
    refunded_total: str
    waived_total: str | None


def _refund_fields(order: Order, refund_id: str, amount: Decimal) -> _RefundFields:
    refunded, waived = _totals(order)
    refund = messages.money_of(order, amount)
    return _RefundFields(refund_id=refund_id, refund=refund, refunded_total=refunded, waived_total=waived)


def announce(
    decision: Decision, event: type[events.OrderRefunded | events.OrderRefundFailed], refund_id: str, amount: Decimal
) -> Decision:
    return decision.announce(event(**decision.next_header(), **_refund_fields(decision.order, refund_id, amount)))


def announce_reduction(decision: Decision, refund_id: str) -> Decision:
    refunded, waived = _totals(decision.order)
    amount = messages.money_of(decision.order, decision.order.amount_to_pay)
    return decision.announce(
        events.OrderAmountReduced(
            **decision.next_header(), refund_id=refund_id, amount=amount, refunded_total=refunded, waived_total=waived
        )
    )


def _totals(order: Order) -> tuple[str, str]:
    """The order's refunded and waived totals, which the CRM subtracts from the customer's purchase."""
    balance, text = order.balance, order.purchase.text
    # Leave out what an outside refund may yet replace of a pending one, since no later event would lower the total.
    pending = balance.total(RefundStatus.PENDING, origin=RefundOrigin.ANDES)
    replaced = min(balance.refunded - balance.due_to_customer, pending)
    overpaid = sum(refund.owed for refund in order.refunds if refund.kind is RefundKind.OVERPAYMENT)
    refunded = min(balance.refunded - replaced - overpaid, order.purchase.total - balance.waived)
    return text(refunded), text(balance.waived)


def unrefunded_units(order: Order) -> Counter[str]:
    return order.ordered_units() - order.refunded_units()


def worth(order: Order, units: Mapping[str, int]) -> Decimal:
    """What these units cost."""
    purchase, gone = order.purchase, order.cancelled_units() + order.returned_units() + order.failed_units()
    named = (line for line in purchase.lines if line.id in units)
    return sum((purchase.worth_of_units(line, after=gone[line.id], count=units[line.id]) for line in named), ZERO)


def on_succeeded(order: Order, outcome: events.RefundSucceeded, now: datetime) -> Decision:
    refund = _answered(order, outcome.refund_id)
    # After a restore, the order may have forgotten a retry by staff, or have worked a refund out differently.
    # What the gateway really paid is what counts.
    if refund is None and outcome.amount and outcome.refund_id.startswith(ARREARS):
        refund_id, _, times = outcome.refund_id.partition(".")
        refund = Refund(
            refund_id, RefundKind.ARREARS, ZERO, RefundStatus.PENDING, {}, now, ZERO, times_superseded=int(times or 0)
        )
    if refund is None or (refund.status is not RefundStatus.PENDING and refund.amount):
        return Decision(order)
    refund = replace(
        refund,
        status=RefundStatus.SUCCEEDED,
        amount=Decimal(outcome.amount or refund.amount),
        reference=outcome.reference,
        paid_at=outcome.occurred_at or now,
    )
    return announce(put(Decision(order), refund), events.OrderRefunded, refund.id, refund.amount)


def on_failed(order: Order, outcome: events.RefundFailed, now: datetime) -> Decision:
    """A gateway can fail a refund days after it reported success. Either way, the customer is still owed it."""
    refund = _answered(order, outcome.refund_id)
    if refund is None or refund.status is RefundStatus.FAILED or not refund.amount:
        return Decision(order)
    failed = replace(refund, status=RefundStatus.FAILED, failure_code=outcome.failure_code, failed_at=now)
    return announce(put(Decision(order), failed), events.OrderRefundFailed, refund.id, refund.amount)


def on_owed(order: Order, outcome: events.RefundOwed) -> Decision:
    """The gateway has no way to make this refund, as for some bank transfers. So staff must pay it by hand."""
    refund = _answered(order, outcome.refund_id)
    if refund is None or refund.status is not RefundStatus.PENDING:
        return Decision(order)
    refund = replace(refund, amount=max(ZERO, refund.amount - order.balance.excess))
    return _make_due(Decision(order), refund, RefundPayer.RETAILER) if refund.amount else _send(Decision(order), refund)


def on_superseded(order: Order, outcome: events.RefundSuperseded) -> Decision:
    """Requests a refund again for what is left, after payments skipped it for a new outside refund or dispute."""
    refund = _answered(order, outcome.refund_id)
    if refund is None or refund.status is not RefundStatus.PENDING:
        return Decision(order)
    amount = max(ZERO, refund.amount - order.balance.excess)
    return _send(Decision(order), replace(refund, amount=amount, times_superseded=refund.times_superseded + 1))


def _answered(order: Order, payments_id: str) -> Refund | None:
    return next((refund for refund in order.refunds if refund.payments_id == payments_id), None)
