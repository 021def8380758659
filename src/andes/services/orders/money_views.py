"""An order's payment and refunds, as its partner sees them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal

from andes.services.orders.domain import messages
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.attempts import MOST_ATTEMPTS
from andes.services.orders.domain.payments.payment import Prepaid
from andes.services.orders.domain.refunding.balance import Refund
from andes.shared.payment_methods import Method
from andes_contracts import models
from andes_contracts.enums import PaymentMode, RefundOrigin, RefundPayer, RefundStatus


def payment(order: Order) -> models.Payment:
    text = order.purchase.text
    refunded = sum((r.amount for r in order.refunds if r.status is RefundStatus.SUCCEEDED), order.balance.outside)
    return models.Payment(
        mode=order.purchase.payment_mode,
        method=order.payment_method,
        status=order.payment_status,
        amount=text(order.amount_to_pay),
        collected=text(order.collected),
        reference=order.payment_reference,
        decline_code=order.decline_code,
        next_action=_next_action(order),
        refunded=text(refunded),
        owed=amount_if_any(order, order.owed_to_customer),
        owed_by_customer=amount_if_any(order, order.debt),
        takes_another_attempt=(order.awaits_another_attempt and len(order.attempts) < MOST_ATTEMPTS) or None,
        attempts=list(_attempts(order)) or None,
    )


def amount_if_any(order: Order, amount: Decimal) -> str | None:
    return order.purchase.text(amount) if amount else None


def prepaid(order: Order, parts: tuple[Prepaid, ...]) -> list[models.Prepaid] | None:
    text = order.purchase.text
    return [models.Prepaid(method=p.method, amount=text(p.amount), reference=p.reference) for p in parts] or None


def paid_units(order: Order) -> Counter[str]:
    if order.is_paid:
        return order.ordered_units() - _units_never_paid_for(order)
    return order.delivered_units() if order.purchase.payment_mode is PaymentMode.ON_DELIVERY else Counter()


def refunded_units(order: Order) -> Counter[str]:
    refunded = order.refunded_units() - _units_never_paid_for(order)
    if order.balance.unpaid:
        refunded -= sum((Counter(r.units) for r in order.refunds if r.status is RefundStatus.FAILED), Counter())
    return refunded


def refunds(order: Order) -> list[models.Refund]:
    ours = [shown for refund in order.refunds for shown in _parts(order, refund)]
    outside = [
        models.Refund(
            refund_id=refund.id,
            amount=order.purchase.text(refund.amount),
            status=RefundStatus.FAILED if refund.failed else RefundStatus.SUCCEEDED,
            lines=[],
            created_at=refund.found_at,
            origin=RefundOrigin.GATEWAY,
            goodwill=refund.goodwill,
        )
        for refund in order.outside_refunds
    ]
    return sorted(ours + outside, key=lambda refund: refund.created_at)


def disputes(order: Order) -> list[models.Dispute]:
    return [models.Dispute.model_validate(messages.dispute_of(order, each).model_dump()) for each in order.disputes]


def _parts(order: Order, refund: Refund) -> Iterator[models.Refund]:
    """What goes back to gift cards shows as a refund of its own. A part that moves no money does not show."""
    if refund.to_prepaid:
        yield models.Refund(
            refund_id=refund.prepaid_id,
            amount=order.purchase.text(refund.to_prepaid),
            status=RefundStatus.DUE,
            lines=[] if refund.amount else _quantities(refund.units),
            created_at=refund.created_at,
            origin=RefundOrigin.ANDES,
            owed_by=RefundPayer.PARTNER,
            prepaid=prepaid(order, order.prepaid_given_back_by(refund)),
        )
    if refund.amount:
        yield models.Refund(
            refund_id=refund.id,
            amount=order.purchase.text(refund.amount),
            status=refund.status,
            lines=_quantities(refund.units),
            created_at=refund.created_at,
            origin=refund.origin,
            owed_by=refund.payer if refund.status is RefundStatus.DUE else None,
        )


def _attempts(order: Order) -> Iterator[models.PaymentAttempt]:
    surplus = {each.attempt: each.status for each in order.surplus_payments}
    for number, attempt in enumerate(order.attempts, 1):
        yield models.PaymentAttempt(
            number=number,
            method=attempt.method,
            status=order.payment_status if attempt is order.current_attempt else attempt.status,
            reference=attempt.reference,
            decline_code=attempt.decline_code,
            surplus=surplus.get(number),
        )


def _next_action(order: Order) -> models.NextAction | None:
    if voucher := order.voucher:
        shown = models.Voucher(reference=voucher.reference, agreement=voucher.agreement)
        return models.NextAction(type="VOUCHER", url=order.next_action_url or "", voucher=shown)
    if order.next_action_url == "" and order.payment_method == Method.WALLET:
        return models.NextAction(type="APPROVE_IN_APP", url="")
    return models.NextAction(type="REDIRECT", url=order.next_action_url) if order.next_action_url else None


def _units_never_paid_for(order: Order) -> Counter[str]:
    """The waived units. Of a partly waived refund, only units that its paid-back part fully covers count as paid."""
    never_paid, lines = Counter[str](), {line.id: line for line in order.purchase.lines}
    for refund in (each for each in order.refunds if each.waived):
        left = refund.owed
        for line_id, count in refund.units.items():
            total, quantity = order.purchase.line_total(lines[line_id]), lines[line_id].quantity
            covered = min(count, int(left * quantity // total)) if total else 0
            left -= total * covered / quantity
            never_paid[line_id] += count - covered
    return +never_paid


def _quantities(units: Mapping[str, int]) -> list[models.LineQuantity]:
    return [models.LineQuantity(line_id=line_id, quantity=quantity) for line_id, quantity in units.items()]
