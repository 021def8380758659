"""Shares an order's tax among its movements of money. The last share takes what is left, so they add up exactly."""

from collections import Counter
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import Booked
from andes.services.orders.domain.refunding.balance import ZERO, Refund, RefundKind
from andes.services.orders.domain.refunding.refunds import OVERPAYMENT
from andes.shared import money


def of_payment(order: Order, amount: Decimal, paid: Booked) -> Decimal:
    """The tax within a payment. `paid` sums the earlier payments. Waived amounts, and their tax, are never paid."""
    purchase = order.purchase
    whole = Booked(purchase.total, sum((x.tax for x in purchase.lines), ZERO) + sum(x.tax for x in purchase.charges))
    if order.left_after_cancelling:
        # The earlier payments were refunded with their tax, so this payment is taxed as a new purchase.
        return share(order, amount, whole)
    left = Booked(whole.amount - paid.amount, whole.tax - paid.tax)
    for refund, units in _priced_refunds(order):
        left = Booked(left.amount - refund.waived, left.tax - share(order, refund.waived, units or whole))
    return share(order, min(amount, left.amount), left) if left.amount > 0 else ZERO


def of_money_back(order: Order, amount: Decimal, refund_id: str | None, held: Booked) -> Decimal:
    """The tax within a refund or a dispute: its units' tax, or else a share of `held`, the sum of earlier movements."""
    if held.amount <= 0 or refund_id == OVERPAYMENT:
        return ZERO
    if amount >= held.amount:
        return held.tax
    units = next((units for refund, units in _priced_refunds(order) if refund.id == refund_id), None)
    return min(share(order, amount, units or held), held.tax)


def share(order: Order, amount: Decimal, whole: Booked) -> Decimal:
    """The part of the whole's tax that goes with this much of its amount."""
    return _rounded(order, whole.tax * amount / whole.amount) if whole.amount else ZERO


def _priced_refunds(order: Order) -> Iterator[tuple[Refund, Booked | None]]:
    """Yields each refund with the price and tax of its units, or None if it is not for units alone.

    A refund that pays an earlier debt takes the units of the earlier refunds that failed or were withheld.
    """
    unpaid = Booked()
    lines, gone = {line.id: line for line in order.purchase.lines}, Counter[str]()
    for refund in order.refunds:
        worth = tax = ZERO
        for key, count in refund.units.items():
            line = lines[key]
            worth += order.purchase.worth_of_units(line, after=gone[key], count=count)
            # The running total is what is rounded, so that all of a line's units carry exactly the line's tax.
            start, end = (_rounded(order, line.tax * n / line.quantity) for n in (gone[key], gone[key] + count))
            tax += end - start
        gone.update(refund.units)
        units = Booked(worth, tax) if refund.owed or refund.waived else unpaid
        yield refund, units if units.amount and refund.kind is not RefundKind.CANCELLATION else None
        if refund.failed_at or refund.amount + refund.to_prepaid < refund.owed:
            unpaid = Booked(unpaid.amount + worth, unpaid.tax + tax)


def _rounded(order: Order, amount: Decimal) -> Decimal:
    return amount.quantize(money.smallest_unit(order.purchase.currency), ROUND_HALF_UP)
