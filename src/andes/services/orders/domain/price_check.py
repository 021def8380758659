"""Saga step 3: checks that each SKU of a new order is on sale, and that its price is accepted."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache

from andes.services.orders.domain.purchase import Line, ListPrice, Purchase, Sale
from andes.services.pricebook.domain import prices
from andes.shared import money
from andes.shared.channels import ChannelPolicy
from andes.shared.frozen import replace
from andes.shared.problems import FieldProblem, refuse_if_any
from andes_contracts.problems import Code, FieldCode


def check_prices(
    purchase: Purchase, versions: Mapping[str, Sequence[prices.Version]], policy: ChannelPolicy, now: datetime
) -> Purchase:
    """Returns the purchase with each line's price version filled in, or raises a 422."""
    current = _current(versions, now)
    refuse_if_any(
        (
            FieldProblem(f"lines[{index}].sku", FieldCode.UNKNOWN_SKU)
            for index, line in enumerate(purchase.lines)
            if line.sku not in current
        ),
        Code.UNKNOWN_SKU,
    )

    @cache
    def accepted(sku: str, unit_price: Decimal, version: str | None) -> prices.Price | None:
        since = now - policy.reservation_time
        return prices.accepted(versions[sku], unit_price, purchase.currency, version, since, now)

    lines, problems = [], []
    for index, line in enumerate(purchase.lines):
        if price := accepted(line.sku, line.unit_price, line.price_version):
            lines.append(replace(line, price_version=price.version))
        else:
            field = "priceVersion" if accepted(line.sku, line.unit_price, None) else "unitPrice"
            problems.append(_mismatch(f"lines[{index}].{field}", current[line.sku]))
        if _is_over_discounted(line, policy):
            limit = {"limit": str(policy.max_discount_percent)}
            problems.append(FieldProblem(f"lines[{index}].discount", FieldCode.DISCOUNT_NOT_ALLOWED, limit))
    refuse_if_any(problems, Code.PRICE_MISMATCH)
    return replace(purchase, lines=tuple(lines))


def accept_as_sold(
    purchase: Purchase,
    stores: Sequence[str],
    versions: Mapping[str, Sequence[prices.Version]],
    policy: ChannelPolicy,
    now: datetime,
) -> Purchase:
    """Accepts a sold order at its own prices. A line that `check_prices` would refuse also gets the list price."""
    current, since = _current(versions, now), now - policy.reservation_time

    def noted(line: Line) -> Line:
        if (listed := current.get(line.sku)) is None:
            return replace(line, price_version=None)
        price = prices.accepted(versions[line.sku], line.unit_price, purchase.currency, line.price_version, since, now)
        if price and not _is_over_discounted(line, policy):
            return replace(line, price_version=price.version)
        return replace(line, price_version=listed.version, list_price=ListPrice(listed.unit_price, listed.currency))

    sale = Sale(tuple(stores), tuple(sorted(purchase.units().keys() - current)))
    return replace(purchase, lines=tuple(map(noted, purchase.lines)), sale=sale)


def known_skus(versions: Mapping[str, Sequence[prices.Version]], now: datetime) -> set[str]:
    return set(_current(versions, now))


def _current(versions: Mapping[str, Sequence[prices.Version]], now: datetime) -> dict[str, prices.Price]:
    return {sku: price for sku in versions if (price := prices.current(versions[sku], now))}


def _is_over_discounted(line: Line, policy: ChannelPolicy) -> bool:
    return line.discount * 100 > line.gross * policy.max_discount_percent


def _mismatch(field: str, price: prices.Price) -> FieldProblem:
    unit_price = money.text(price.unit_price, price.currency)
    facts = {"unitPrice": unit_price, "currency": price.currency, "priceVersion": price.version}
    return FieldProblem(field, FieldCode.PRICE_MISMATCH, facts)
