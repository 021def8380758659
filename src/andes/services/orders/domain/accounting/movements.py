"""Lists the money that has moved for an order, from the order's state alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import Collection, SurplusPayment, SurplusStatus
from andes.services.orders.domain.refunding.balance import ZERO, Refund
from andes.shared.frozen import replace
from andes.shared.payment_gateway import DisputeStatus
from andes_contracts.enums import RefundOrigin, RefundPayer, RefundStatus


class Kind(StrEnum):
    PAYMENT = "PAYMENT"
    REFUND = "REFUND"
    DISPUTE = "DISPUTE"


@dataclass(frozen=True, slots=True)
class Movement:
    # Identifies the movement within its order. Keys are stored, so their format must not change.
    key: str
    kind: Kind
    # Negative if the retailer paid out, and 0 if no money has moved.
    amount: Decimal
    at: datetime
    method: str | None = None
    gateway: str | None = None
    reference: str | None = None
    # A surplus payment buys nothing, so neither it nor its refund carries tax.
    is_surplus: bool = False
    # The id of the refund that this movement pays, and the key of the movement that it reverses.
    refund_id: str | None = None
    undoes: str | None = None

    def undone(self, at: datetime) -> "Movement":
        return replace(self, key=f"{self.key} undone", amount=-self.amount, at=at, undoes=self.key)


def of(order: Order) -> Iterator[Movement]:
    """Payments come first, and a movement comes before the one that undoes it."""
    for number, part in enumerate(order.purchase.prepaid):
        # A gift card's reference can name the customer, and the ledger is never erased.
        yield Movement(f"prepaid {number}", Kind.PAYMENT, part.amount, order.created_at, part.method)
    for number, collection in enumerate(order.collections):
        yield _payment(f"payment {number}", collection)
    for surplus in order.surplus_payments:
        yield from _of_surplus(order, surplus)
    for refund in order.refunds:
        yield from _of_refund(order, refund)
    for outside in order.outside_refunds:
        # A refund that had failed before we heard of it has no `failed_at`, and counts as having moved no money.
        amount = ZERO if outside.failed and not outside.failed_at else -outside.amount
        made = Movement(f"outside {outside.reference}", Kind.REFUND, amount, outside.paid_at or outside.found_at)
        yield (made := _through_gateway(order, made, outside.reference))
        if outside.failed_at:
            yield made.undone(outside.failed_at)
    for each in order.disputes:
        opened = Movement(f"dispute {each.id}", Kind.DISPUTE, -each.amount, each.opened_at, each.method, each.gateway)
        yield (opened := replace(opened, reference=each.id, is_surplus=each.is_surplus))
        if each.status is DisputeStatus.WON:
            yield opened.undone(each.changed_at)


def _payment(key: str, taken: Collection) -> Movement:
    return Movement(key, Kind.PAYMENT, taken.amount, taken.at, taken.method, taken.gateway, taken.reference)


def _through_gateway(order: Order, movement: Movement, reference: str | None) -> Movement:
    attempt = order.current_attempt
    return replace(
        movement, method=order.payment_method, gateway=attempt.gateway if attempt else None, reference=reference
    )


def _of_refund(order: Order, refund: Refund) -> Iterator[Movement]:
    made = Movement(f"refund {refund.id}", Kind.REFUND, -refund.amount, refund.created_at, refund_id=refund.id)
    for number, part in enumerate(order.prepaid_given_back_by(refund) if refund.to_prepaid else ()):
        key = f"{made.key} prepaid {number}"
        yield replace(made, key=key, amount=-part.amount, method=part.method, reference=refund.prepaid_id)
    made = replace(made, at=refund.paid_at or refund.created_at, reference=refund.id)
    if refund.status is RefundStatus.DUE:
        # A partner does not say when it has paid, so its refund counts from when it fell due.
        if refund.payer is RefundPayer.PARTNER:
            yield replace(made, method=order.payment_method)
    elif refund.origin is RefundOrigin.STAFF:
        yield made
    else:
        # A refund that was stored before the `paid_at` field existed shows only by its status that it was paid.
        was_paid = refund.paid_at or refund.status is RefundStatus.SUCCEEDED
        made = replace(made, amount=made.amount if was_paid else ZERO)
        yield (made := _through_gateway(order, made, refund.reference or refund.id))
        if refund.failed_at:
            yield made.undone(refund.failed_at)


def _of_surplus(order: Order, surplus: SurplusPayment) -> Iterator[Movement]:
    taken = replace(_payment(f"surplus {surplus.attempt}", surplus.taken), is_surplus=True)
    yield taken
    disputed = sum((each.taken for each in order.disputes if each.attempt == surplus.attempt), ZERO)
    back = replace(taken, kind=Kind.REFUND, amount=min(ZERO, disputed - taken.amount))
    if surplus.refunded_at:
        amount = back.amount if surplus.status is SurplusStatus.REFUNDED else ZERO
        key = f"{taken.key} refund"
        yield replace(back, key=key, amount=amount, at=surplus.refunded_at, reference=surplus.refund_reference)
    if at := surplus.paid_by_staff_at:
        yield Movement(f"{taken.key} by staff", Kind.REFUND, -taken.amount, at, is_surplus=True)
