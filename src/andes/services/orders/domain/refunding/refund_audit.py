"""Judges an order's refunds for `andes check`. It shares no arithmetic with the rules that made them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.refunding.balance import RefundKind
from andes.shared import money
from andes.shared.phrases import Amount, Phrase, phrase


def faults(order: Order) -> Iterator[Phrase]:
    """Describes each fault in words that complete a sentence which starts with the order's id."""
    purchase, currency = order.purchase, order.purchase.currency
    lines = {line.id: line for line in purchase.lines}

    def price(units: Mapping[str, int]) -> Decimal:
        shares = (purchase.line_total(lines[key]) * count / lines[key].quantity for key, count in units.items())
        return sum(shares, Decimal(0))

    def differs(amount: Decimal, exact: Decimal, units: Mapping[str, int]) -> bool:
        # Rounding moves each line's share by less than the currency's smallest unit.
        return abs(amount - exact) >= money.smallest_unit(purchase.currency) * max(len(units), 1)

    left, unrefunded = purchase.total, order.ordered_units()
    # A cancellation has two refunds if the charge arrives after the prepaid part was refunded. The last is checked.
    closing = next((refund for refund in reversed(order.refunds) if refund.kind is RefundKind.CANCELLATION), None)
    unreturned = order.balance.paid - (order.pickup.repaid if order.pickup else 0)
    for refund in order.refunds:
        value = refund.owed + refund.waived
        if refund.accepted:
            pass
        elif twice := Counter(refund.units) - unrefunded:
            yield phrase("has had a unit of line {line} refunded twice, by {refund}", line=min(twice), refund=refund.id)
        elif refund.kind is RefundKind.CANCELLED_UNITS:
            if differs(value, right := min(price(refund.units), left), refund.units):
                yield phrase(
                    "has {refund} of {amount}, but its units come to {right}",
                    refund=refund.id,
                    amount=Amount(value, currency),
                    right=Amount(right, currency),
                )
        elif refund is closing and refund.owed != unreturned:
            yield phrase(
                "has {refund} of {amount}, but {left} was left to refund",
                refund=refund.id,
                amount=Amount(refund.owed, currency),
                left=Amount(unreturned, currency),
            )
        left -= 0 if refund.kind is RefundKind.OVERPAYMENT else value
        unreturned -= refund.owed
        unrefunded -= Counter(refund.units)
    gone, refunded = order.cancelled_units() + order.returned_units(), order.refunded_units()
    if not order.cancellation_reason:
        gone += order.failed_units()
    # A refund may name another line of the same SKU. Units that are worth less than the smallest coin get none.
    missed = order.by_sku(gone) - order.by_sku(refunded)
    forgotten = {key: 1 for key in gone - refunded if missed[lines[key].sku]}
    if left > 0 and differs(Decimal(0), price(forgotten), forgotten) and not any(r.accepted for r in order.refunds):
        yield phrase("has cancelled units of line {line} that were never refunded", line=min(forgotten))
