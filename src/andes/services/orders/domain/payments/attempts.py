"""Keeps an order's list of attempts to pay, and starts another after a decline."""

from datetime import datetime

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import OPEN_STATUSES, AttemptRecord
from andes.shared.frozen import replace
from andes.shared.payment_methods import DEFAULT_GATEWAY
from andes.shared.phrases import Phrase, phrase
from andes_contracts.enums import OrderStatus, PaymentStatus

MOST_ATTEMPTS = 5


def why_not_another(order: Order, now: datetime) -> Phrase | None:
    """Why the order takes no further attempt, or None if it does."""
    if order.cancellation_reason:
        return phrase("the order is cancelled")
    if order.status is not OrderStatus.PENDING_PAYMENT:
        return phrase("the order is confirmed already")
    if not order.awaits_another_attempt:
        return (
            phrase("an earlier attempt is still under way")
            if order.payment_is_open
            else phrase("the order is paid already")
        )
    if len(order.attempts) >= MOST_ATTEMPTS:
        return phrase("the order has had its {most_attempts} attempts", most_attempts=MOST_ATTEMPTS)
    return phrase("the order's reservation has ended") if now >= order.reservation_expires_at else None


def start_another(order: Order, attempt: AttemptRecord, sealed_token: bytes, reserved_until: datetime) -> Decision:
    """Starts a new attempt. The caller must hold the order's lock, and must have checked `why_not_another`."""
    order = replace(
        _reopened(order),
        attempts=(*order.attempts, attempt),
        sealed_token=sealed_token,
        reservation_expires_at=reserved_until,
    )
    return Decision(order).send(messages.charge(order))


def record(
    order: Order,
    number: int | None,
    status: PaymentStatus,
    reference: str | None,
    *,
    decline_code: str | None = None,
    method: str | None = None,
    gateway: str | None = None,
) -> Order:
    """Records the status of one attempt. Once an attempt has ended, only an approval or an authorisation changes it."""
    index = (number or 1) - 1
    if lost := max(0, index + 1 - len(order.attempts)):
        # Payments reports an attempt that the order lost in a restore, so placeholders are added up to its number.
        unknown = AttemptRecord(None, order.attempts[-1].gateway if order.attempts else DEFAULT_GATEWAY)
        order = _reopened(order) if order.awaits_another_attempt else order
        order = replace(order, attempts=order.attempts + (unknown,) * lost)
    before = order.attempts[index]
    if before.status not in OPEN_STATUSES and status not in (PaymentStatus.APPROVED, PaymentStatus.AUTHORIZED):
        return order
    after = AttemptRecord(
        method=method or before.method,
        gateway=gateway or before.gateway,
        status=status,
        reference=reference or before.reference,
        decline_code=before.decline_code if decline_code is None else decline_code,
    )
    return replace(order, attempts=(*order.attempts[:index], after, *order.attempts[index + 1 :]))


def is_awaited(order: Order, number: int | None) -> bool:
    """Whether the order waits for the outcome of this attempt, and not of a later one."""
    return order.payment_is_open and (number or 1) == len(order.attempts)


def ended(order: Order, status: PaymentStatus, reference: str | None, decline_code: str | None = None) -> Order:
    """Closes the order's payment with this status, and drops the token, URL and voucher that could still pay it."""
    return replace(
        order,
        payment_status=status,
        payment_reference=reference or order.payment_reference,
        decline_code=decline_code,
        sealed_token=None,
        next_action_url=None,
        voucher=None,
    )


def _reopened(order: Order) -> Order:
    return replace(order, payment_status=PaymentStatus.PENDING, payment_reference=None, decline_code=None)
