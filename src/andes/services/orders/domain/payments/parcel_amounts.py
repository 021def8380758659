"""Works out how much each parcel collects, for an order that is paid on delivery."""

from collections import Counter
from decimal import Decimal

from andes.services.orders.domain.model import Order
from andes_contracts.enums import PaymentMode


def to_collect(order: Order) -> dict[str, Decimal]:
    """The amount for each parcel, by shipment id: the price of its units, plus the order's charges on the first.

    What was prepaid comes off the last parcels, because a later cancellation gives the prepaid part back first. A
    failed parcel is left out. Its amount is waived, so the other parcels' amounts do not change.
    """
    purchase = order.purchase
    if purchase.payment_mode is not PaymentMode.ON_DELIVERY or not order.shipments or order.cancellation_reason:
        return {}
    lines, shipped, amounts = {line.id: line for line in purchase.lines}, Counter[str](), {}
    left, charges = order.amount_to_pay, purchase.charges_total()
    for parcel in order.shipments:
        # Parcels take a line's units from its end, and refunds from its start, so that their rounding adds up.
        worth = sum(
            purchase.worth_of_units(lines[key], after=lines[key].quantity - shipped[key] - count, count=count)
            for key, count in parcel.units.items()
        )
        shipped.update(parcel.units)
        if not parcel.failure:
            amounts[parcel.id] = min(worth + charges, left)
            left -= amounts[parcel.id]
        charges = Decimal(0)
    if amounts and not order.open_units():
        # A return between two parcels can move the rounding by a cent.
        amounts[next(reversed(amounts))] += left
    return amounts
