"""What an order buys: its lines, its charges and its total. It never changes once the order is accepted."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal

from andes.services.orders.domain.payments.payment import (
    GATEWAY_MODES,
    Prepaid,
)
from andes.services.orders.domain.refunding.balance import ZERO
from andes.shared import money
from andes_contracts.enums import (
    PaymentMode,
)


@dataclass(frozen=True, slots=True)
class ListPrice:
    amount: Decimal
    currency: str


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    sku: str
    quantity: int
    unit_price: Decimal
    price_version: str | None
    discount: Decimal
    tax: Decimal
    # The retailer's price, if the line was already sold at one that would have been refused.
    list_price: ListPrice | None = None

    @property
    def gross(self) -> Decimal:
        return self.quantity * self.unit_price


@dataclass(frozen=True, slots=True)
class Charge:
    type: str
    amount: Decimal
    tax: Decimal


@dataclass(frozen=True, slots=True)
class Sale:
    """The terms of an order that was sold before Andes heard of it, and so waits for stock instead of being refused."""

    # The stores that the partner's token allows.
    stores: tuple[str, ...]
    # The SKUs that had no price when the order was accepted.
    unknown_skus: tuple[str, ...] = ()
    # Whether the order came from `andes import orders`, in which case the OMS already has it.
    is_imported: bool = False


@dataclass(frozen=True, slots=True)
class Purchase:
    channel: str
    customer_id: str | None
    fulfillment_type: str
    # The store that the request named. None if it left the choice to sourcing.
    store_id: str | None
    payment_mode: PaymentMode
    currency: str
    total: Decimal
    tax_included: bool
    lines: tuple[Line, ...]
    charges: tuple[Charge, ...]
    # The method of the first attempt. A later attempt may use another.
    payment_method: str | None = None
    waits_after_decline: bool = False
    prepaid: tuple[Prepaid, ...] = ()
    sale: Sale | None = None
    # For an order that named no store: the stores of its partner's token, among which it may be sourced again.
    allowed_stores: tuple[str, ...] = ()

    @property
    def prepaid_total(self) -> Decimal:
        return sum((part.amount for part in self.prepaid), ZERO)

    @property
    def amount(self) -> Decimal:
        """The part of the total that is paid in the payment mode."""
        return self.total - self.prepaid_total

    @property
    def uses_gateway(self) -> bool:
        return self.payment_mode in GATEWAY_MODES and self.amount > 0

    def line_total(self, line: Line) -> Decimal:
        return line.gross - line.discount + (0 if self.tax_included else line.tax)

    def worth_of_units(self, line: Line, *, after: int, count: int) -> Decimal:
        """What `count` of a line's units cost, if `after` of them come before.

        The running total is what is rounded, so that all of a line's units come to exactly the line's total.
        """
        total, cent = self.line_total(line), money.smallest_unit(self.currency)
        start, end = ((total * n / line.quantity).quantize(cent, ROUND_DOWN) for n in (after, after + count))
        return end - start

    def charges_total(self) -> Decimal:
        return sum((charge.amount + (0 if self.tax_included else charge.tax) for charge in self.charges), ZERO)

    def price_with_charges(self, units: Mapping[str, int]) -> Decimal:
        """What the order would have cost with only these units, which are by line id."""
        prices = (self.worth_of_units(line, after=0, count=units.get(line.id, 0)) for line in self.lines)
        return sum(prices, self.charges_total()) if units else ZERO

    def sum_of_parts(self) -> Decimal:
        return sum(map(self.line_total, self.lines), self.charges_total())

    def units(self) -> Counter[str]:
        units: Counter[str] = Counter()
        for line in self.lines:
            units[line.sku] += line.quantity
        return units

    def fingerprint(self) -> bytes:
        """Equal for two requests that mean the same order, however their lines are split or sorted."""
        essence = (self.channel, self.store_id, sorted(self.units().items()), self.text(self.total), self.currency)
        return hashlib.sha256(repr(essence).encode()).digest()

    def text(self, amount: Decimal) -> str:
        return money.text(amount, self.currency)
