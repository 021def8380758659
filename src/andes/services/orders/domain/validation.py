"""Reads an order request into a Purchase, and checks what the API's schema cannot express."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import count

from andes.services.orders.domain.payments.payment import GATEWAY_MODES, Prepaid
from andes.services.orders.domain.purchase import Charge, Line, Purchase
from andes.shared import money
from andes.shared.problems import FieldProblem, refuse_if_any
from andes_contracts.enums import PaymentMode
from andes_contracts.models import OrderRequest, PaymentRequest
from andes_contracts.problems import FieldCode

_DEFAULT_METHODS = {"CAPTURE": "CARD", "AUTHORIZE": "CARD", "ON_DELIVERY": "CASH"}


def read_purchase(request: OrderRequest, channel: str) -> Purchase:
    """Raises a 400 that names every field at fault."""
    purchase = purchase_of(request, channel)
    refuse_if_any([*_missing_or_misplaced(request), *_wrong_amounts(purchase)])
    return purchase


def purchase_of(request: OrderRequest, channel: str) -> Purchase:
    given_ids = {line.line_id for line in request.lines}
    spare_ids = (str(n) for n in count(len(request.lines) + 1) if str(n) not in given_ids)
    prepaid = tuple(Prepaid(part.method, Decimal(part.amount), part.reference) for part in request.prepaid or ())
    return Purchase(
        channel=channel,
        customer_id=request.customer.customer_id,
        fulfillment_type=request.fulfillment.type,
        store_id=request.fulfillment.store_id,
        payment_mode=PaymentMode(request.payment.mode),
        currency=request.payment.currency,
        total=sum((part.amount for part in prepaid), Decimal(request.payment.amount)),
        tax_included=request.tax_included,
        lines=tuple(
            Line(
                id=line.line_id or (next(spare_ids) if str(number) in given_ids else str(number)),
                sku=line.sku,
                quantity=line.quantity,
                unit_price=Decimal(line.unit_price),
                price_version=line.price_version,
                discount=Decimal(line.discount or 0),
                tax=Decimal(line.tax or 0),
            )
            for number, line in enumerate(request.lines, 1)
        ),
        charges=tuple(Charge(c.type, Decimal(c.amount), Decimal(c.tax or 0)) for c in request.charges or ()),
        payment_method=request.payment.method or _DEFAULT_METHODS.get(request.payment.mode),
        waits_after_decline=request.payment.on_decline == "WAIT",
        prepaid=prepaid,
    )


def _missing_or_misplaced(request: OrderRequest) -> Iterator[FieldProblem]:
    if request.fulfillment.type == "DELIVERY" and request.fulfillment.address is None:
        yield FieldProblem("fulfillment.address", FieldCode.REQUIRED)
    if request.fulfillment.type == "PICKUP" and request.fulfillment.store_id is None:
        yield FieldProblem("fulfillment.storeId", FieldCode.REQUIRED)
    if (address := request.fulfillment.address) and (address.latitude is None) != (address.longitude is None):
        missing = "latitude" if address.latitude is None else "longitude"
        yield FieldProblem(f"fulfillment.address.{missing}", FieldCode.REQUIRED)
    yield from _not_for_the_mode(request.payment)
    seen: Counter[str | None] = Counter()
    for index, line in enumerate(request.lines):
        seen[line.line_id] += 1
        if line.line_id and seen[line.line_id] > 1:
            yield FieldProblem(f"lines[{index}].lineId", FieldCode.REPEATED)


def _not_for_the_mode(payment: PaymentRequest) -> Iterator[FieldProblem]:
    """Yields the problems that hold for every gateway. `PaymentIntake` then checks each gateway's own limits."""
    if payment.mode not in GATEWAY_MODES:
        given = {"token": payment.token, "details": payment.details, "onDecline": payment.on_decline == "WAIT"}
        yield from (FieldProblem(f"payment.{name}", FieldCode.NOT_FOR_THIS_MODE) for name in given if given[name])
    elif payment.method in (None, "CARD"):
        if payment.token is None and Decimal(payment.amount) > 0:
            yield FieldProblem("payment.token", FieldCode.REQUIRED)
    elif payment.method == "OTHER" or payment.mode == "AUTHORIZE":
        yield FieldProblem("payment.method", FieldCode.NOT_FOR_THIS_MODE)


def _wrong_amounts(purchase: Purchase) -> Iterator[FieldProblem]:
    def check(field: str, amount: Decimal, part_of: Decimal | None = None) -> Iterator[FieldProblem]:
        if not money.fits(amount, purchase.currency):
            yield FieldProblem(field, FieldCode.TOO_MANY_DECIMALS, {"limit": money.DECIMALS[purchase.currency]})
        elif part_of is not None and amount > max(part_of, Decimal(0)):
            yield FieldProblem(field, FieldCode.MORE_THAN_THE_PRICE)

    included = purchase.tax_included
    for index, line in enumerate(purchase.lines):
        yield from check(f"lines[{index}].unitPrice", line.unit_price)
        yield from check(f"lines[{index}].discount", line.discount, line.gross)
        yield from check(f"lines[{index}].tax", line.tax, line.gross - line.discount if included else None)
    for index, charge in enumerate(purchase.charges):
        yield from check(f"charges[{index}].amount", charge.amount)
        yield from check(f"charges[{index}].tax", charge.tax, charge.amount if included else None)
    for index, part in enumerate(purchase.prepaid):
        yield from check(f"prepaid[{index}].amount", part.amount)
    yield from check("payment.amount", purchase.amount)
    if money.fits(purchase.total, purchase.currency) and purchase.total != purchase.sum_of_parts():
        yield FieldProblem("payment.amount", FieldCode.TOTAL_MISMATCH)
