"""Works out the ledger entries that an order lacks. An entry is never changed: a difference becomes a new one."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from andes.services.orders.domain.accounting import movements, tax_shares
from andes.services.orders.domain.accounting.movements import Kind, Movement
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import Booked
from andes.services.orders.domain.refunding.balance import ZERO
from andes.shared.frozen import replace

_NOTHING = Booked()


class Entry(NamedTuple):
    movement: Movement
    at: datetime
    amount: Decimal
    tax: Decimal


def book(order: Order) -> tuple[Order, list[Entry]]:
    """Returns the order with `booked` updated, and the new entries. Save both together, or an entry is made twice."""
    moved, booked, entries = list(movements.of(order)), dict(order.booked), list[Entry]()
    for movement in moved:
        known = booked.get(movement.key, _NOTHING)
        if not (amount := movement.amount - known.amount):
            continue
        tax = _tax(order, movement, amount, moved, booked)
        booked[movement.key] = Booked(movement.amount, known.tax + tax)
        # Other systems' clocks may be ahead or behind, but no money moves in the future, or leaves before it came.
        at = movement.at if movement.kind is Kind.PAYMENT else max(movement.at, moved[0].at)
        entries.append(Entry(movement, order.updated_at if known.amount else min(at, order.updated_at), amount, tax))
    return replace(order, booked=booked) if entries else order, entries


def _tax(
    order: Order, movement: Movement, amount: Decimal, moved: list[Movement], booked: Mapping[str, Booked]
) -> Decimal:
    if movement.is_surplus:
        return ZERO
    if (corrected := booked.get(movement.undoes or movement.key, _NOTHING)).amount:
        return tax_shares.share(order, amount, corrected)
    if movement.kind is Kind.PAYMENT:
        return tax_shares.of_payment(order, amount, _sum((each for each in moved if each.kind is Kind.PAYMENT), booked))
    return -tax_shares.of_money_back(order, -amount, movement.refund_id, _sum(moved, booked))


def _sum(moved: Iterable[Movement], booked: Mapping[str, Booked]) -> Booked:
    parts = [booked.get(each.key, _NOTHING) for each in moved if not each.is_surplus]
    return Booked(sum((part.amount for part in parts), ZERO), sum((part.tax for part in parts), ZERO))
