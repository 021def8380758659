"""The events that tell the orders service where a payment stands."""

from datetime import datetime
from typing import TypedDict

from andes.services.payments.domain.payments import Attempt, Payment
from andes.shared.payment_gateway import State
from andes.shared.payment_methods import Method
from andes_contracts import events
from andes_contracts.topics import PaymentResultsData


def standing(payment: Payment, number: int | None = None) -> list[PaymentResultsData]:
    """The events for a payment's current state: of the attempt that pays, or else of this one or the latest."""
    if payment.payer:
        return _of_payer(payment.payer)
    return _of_unpaid(payment.attempt(number) if number else payment.latest)


def news(before: Payment, after: Payment) -> list[PaymentResultsData]:
    told = standing(before)
    return [event for event in standing(after) if event not in told]


def _of_unpaid(attempt: Attempt) -> list[PaymentResultsData]:
    order_id, number, reference = attempt.order_id, attempt.number, attempt.reference
    if attempt.state is State.DECLINED:
        code = attempt.detail or ""
        return [events.PaymentDeclined(order_id=order_id, attempt=number, reference=reference, decline_code=code)]
    if attempt.state is State.VOIDED or attempt.given_up:
        return [events.PaymentVoided(order_id=order_id, attempt=number, reference=reference)]
    if attempt.state is State.ACTION_REQUIRED and reference:
        action = _next_action(attempt)
        return [
            events.PaymentActionRequired(order_id=order_id, attempt=number, reference=reference, next_action=action)
        ]
    return []


def _next_action(attempt: Attempt) -> events.NextAction:
    if attempt.method is Method.WALLET and not attempt.detail:
        return events.NextAction(type="APPROVE_IN_APP", url="")
    if attempt.voucher_reference is None:
        return events.NextAction(type="REDIRECT", url=attempt.detail or "")
    voucher = events.Voucher(reference=attempt.voucher_reference, agreement=attempt.voucher_agreement)
    return events.NextAction(type="VOUCHER", url=attempt.detail or "", voucher=voucher)


def _of_payer(payer: Attempt) -> list[PaymentResultsData]:
    if payer.state is State.VOIDED:
        failure = payer.capture_failure or (
            "authorization_released" if payer.release_wanted else "authorization_expired"
        )
        failed = [events.CaptureFailed(order_id=payer.order_id, failure_code=failure)]
        return [*_of_unpaid(payer), *(failed if payer.amount_to_capture is not None else [])]
    if not payer.authorize_only:
        return [events.PaymentApproved(**header(payer), **money_taken(payer))]
    # It has no lapse time if it was already captured when we first saw it.
    lapse = payer.capture_before or payer.captured_at
    assert lapse is not None
    authorized = events.PaymentAuthorized(**header(payer), capture_before=lapse)
    if payer.state is State.APPROVED:
        return [authorized, events.PaymentCaptured(**header(payer), **money_taken(payer))]
    if payer.capture_failure:
        return [authorized, events.CaptureFailed(order_id=payer.order_id, failure_code=payer.capture_failure)]
    return [authorized]


class Header(TypedDict):
    order_id: str
    attempt: int
    gateway: str
    method: str
    reference: str


class MoneyTaken(TypedDict):
    amount: str
    occurred_at: datetime


def header(attempt: Attempt) -> Header:
    assert attempt.reference is not None
    return Header(
        order_id=attempt.order_id,
        attempt=attempt.number,
        gateway=attempt.gateway,
        method=attempt.method.value,
        reference=attempt.reference,
    )


def money_taken(attempt: Attempt) -> MoneyTaken:
    assert attempt.captured_at is not None
    return MoneyTaken(amount=f"{attempt.captured:f}", occurred_at=attempt.captured_at)
