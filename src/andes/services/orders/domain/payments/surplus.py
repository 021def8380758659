"""Records surplus payments, which an attempt took after another had paid. Payments refunds them, or else staff must."""

from datetime import datetime
from decimal import Decimal

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import attempts
from andes.services.orders.domain.payments.payment import Collection, Collector, SurplusPayment, SurplusStatus
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import PaymentStatus


def on_found(order: Order, event: events.SurplusPaymentFound, now: datetime) -> Decision:
    by_attempt = {payment.attempt: payment for payment in order.surplus_payments}
    taken = Collection(
        Decimal(event.amount), event.occurred_at, Collector.GATEWAY, event.method, event.gateway, event.reference
    )
    known = by_attempt.get(event.attempt) or SurplusPayment(event.attempt, taken, SurplusStatus.REFUNDING)
    status = known.status if _is_old_news(known, event) else SurplusStatus(event.status)
    by_attempt[event.attempt] = replace(
        known,
        status=status,
        refund_reference=event.refund_reference or known.refund_reference,
        refunded_at=event.refunded_at or known.refunded_at,
        owed_since=known.owed_since or (now if status is SurplusStatus.OWED else None),
    )
    order = attempts.record(
        order, event.attempt, PaymentStatus.APPROVED, event.reference, method=event.method, gateway=event.gateway
    )
    return Decision(replace(order, surplus_payments=tuple(by_attempt.values())))


def _is_old_news(known: SurplusPayment, event: events.SurplusPaymentFound) -> bool:
    """Whether to ignore the event. A surplus that is owed is settled only by a new refund, not the one that failed."""
    if known.status is SurplusStatus.OWED and event.status == SurplusStatus.REFUNDED:
        return event.refund_reference is not None and event.refund_reference == known.refund_reference
    return known.status is SurplusStatus.PAID_BY_STAFF or event.status == SurplusStatus.REFUNDING


def paid_by_staff(order: Order, at: datetime) -> Order:
    return replace(
        order,
        surplus_payments=tuple(
            replace(each, status=SurplusStatus.PAID_BY_STAFF, paid_by_staff_at=at)
            if each.status is SurplusStatus.OWED
            else each
            for each in order.surplus_payments
        ),
    )
