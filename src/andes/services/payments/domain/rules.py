"""How commands and the gateway's answers change a payment, and what is to be done next.

Any command or answer may come late, twice or out of order.
"""

from base64 import b64decode
from datetime import datetime, timedelta
from decimal import Decimal

from andes.services.payments.domain.payments import Attempt, Payment, Role, attempt_at
from andes.shared.frozen import replace
from andes.shared.payment_gateway import AttemptId, Charge, Intent, State
from andes.shared.payment_methods import DEFAULT_GATEWAY, Method
from andes_contracts import events

# A request that got no clear answer may still go through. It gets this long to show up at the gateway.
IN_DOUBT_FOR = timedelta(minutes=30)
# Assumed of an authorisation whose gateway does not say when it lapses. Card networks allow about five days or more.
SHORTEST_AUTHORIZATION = timedelta(days=4)
# Attempts and disputes that can stay open for days are polled at this multiple of the usual interval.
SLOW_POLLING = 10
_FIRST_POLL = timedelta(seconds=1)
_SLOW_AFTER = timedelta(hours=1)


def new_attempt(command: events.ChargePayment | events.VoidPayment, now: datetime) -> Attempt:
    """If a void arrives before its charge, we store a voided attempt, which the later charge cannot replace."""
    number = command.attempt or 1
    if isinstance(command, events.VoidPayment):
        return Attempt(command.order_id, number, now, State.VOIDED)
    charge = Charge(
        AttemptId(command.order_id, number),
        Decimal(command.amount),
        command.currency,
        Method(command.method or Method.CARD),
        bool(command.authorize_only),
        command.external_order_id,
        command.partner_id,
    )
    return attempt_at(command.gateway or DEFAULT_GATEWAY, charge, now, b64decode(command.sealed_token))


def on_void(payment: Payment, command: events.VoidPayment) -> Payment:
    for attempt in payment.attempts:
        if attempt.is_open or attempt.state is State.AUTHORIZED:
            release = attempt.release_wanted or (bool(command.release_authorization) and not attempt.awaits_capture)
            payment = payment.changed(replace(attempt, void_wanted=True, release_wanted=release))
    return payment


def on_capture(payment: Payment, command: events.CapturePayment) -> Payment:
    payer, amount = payment.payer, Decimal(command.amount)
    if payer is None or not payer.authorize_only or payer.amount_to_capture is not None:
        return payment
    failure = None if 0 < amount <= payer.charge.amount else "invalid_amount"
    return payment.changed(replace(payer, amount_to_capture=amount, capture_failure=failure))


def after_intent(payment: Payment, now: datetime, number: int, intent: Intent) -> Payment:
    """Applies what the gateway says of an attempt. The first to take or hold money pays, and any other is surplus."""
    attempt = payment.attempt(number)
    if attempt.reference not in (None, intent.reference):
        # Another run stored its intent first. Only the stored one is ever submitted.
        return payment
    if not _can_become(attempt, intent.state):
        return payment
    attempt = replace(attempt, reference=intent.reference)
    if intent.state is State.NEW:
        return payment.changed(attempt if intent.reference else replace(attempt, submitted_at=now))
    voucher = intent.voucher
    attempt = replace(
        attempt,
        state=intent.state,
        detail=intent.detail,
        voucher_reference=voucher.reference if voucher else None,
        voucher_agreement=voucher.agreement if voucher else None,
        sealed_token=None,
    )
    if intent.state is State.AUTHORIZED:
        attempt = replace(attempt, capture_before=intent.capture_before or now + SHORTEST_AUTHORIZATION)
    elif intent.state is State.APPROVED:
        captured = intent.captured or attempt.amount_to_capture or attempt.amount
        attempt = replace(attempt, captured=captured, captured_at=intent.captured_at or now)
    else:
        return payment.changed(attempt)
    return payment.changed(replace(attempt, role=attempt.role or (Role.SURPLUS if payment.payer else Role.PAYS)))


def _can_become(attempt: Attempt, state: State) -> bool:
    """An approval wins over any earlier or later answer, because money moved."""
    match attempt.state:
        case State.APPROVED:
            return False
        case State.AUTHORIZED:
            return state in (State.APPROVED, State.VOIDED)
        case State.VOIDED if attempt.reference:
            return state is State.APPROVED
        case State.VOIDED:
            # We voided it before the gateway had any record of it, but an unanswered request may have arrived since.
            return state is not State.NEW and attempt.amount is not None
        case State.DECLINED:
            return state in (State.APPROVED, State.AUTHORIZED)
        case _:
            return True


def after_void(payment: Payment, now: datetime, number: int, intent: Intent) -> Payment:
    """Applies the result of a void. An attempt that stays open is given up if it waits for the customer.

    A card that is still being processed is waited for, since its answer comes soon.
    """
    payment = after_intent(payment, now, number, intent)
    attempt = payment.attempt(number)
    if attempt.is_open and attempt.reference == intent.reference and _waits_for_customer(attempt):
        return payment.changed(replace(attempt, given_up=True))
    return payment


def _waits_for_customer(attempt: Attempt) -> bool:
    return attempt.state is State.ACTION_REQUIRED or attempt.method is not Method.CARD


def after_refused_capture(payment: Payment, _now: datetime, number: int, code: str) -> Payment:
    return payment.changed(replace(payment.attempt(number), capture_failure=code))


def may_submit(payment: Payment, attempt: Attempt) -> bool:
    """An attempt goes to the gateway only when every earlier one has ended without taking money."""
    earlier_is_open = any(each.is_open for each in payment.attempts if each.number < attempt.number)
    is_ready = attempt.state is State.NEW and attempt.sealed_token is not None
    return is_ready and not earlier_is_open and not must_stop(payment, attempt)


def must_stop(payment: Payment, attempt: Attempt) -> bool:
    if attempt.state is State.AUTHORIZED:
        return attempt.release_wanted or attempt.role is Role.SURPLUS
    is_unwanted = attempt.void_wanted or payment.payer is not None or attempt.number < payment.latest.number
    return attempt.is_open and is_unwanted and not attempt.given_up


def has_work(payment: Payment) -> bool:
    return any(each.is_open or each.awaits_capture or must_stop(payment, each) for each in payment.attempts)


def next_look(payment: Payment, now: datetime, poll_interval: timedelta) -> datetime | None:
    """Callbacks can be lost, so whatever can still change by itself is looked up again."""
    waits = (_wait(payment, attempt, now, poll_interval) for attempt in payment.attempts)
    return min((now + wait for wait in waits if wait), default=None)


def _wait(payment: Payment, attempt: Attempt, now: datetime, poll_interval: timedelta) -> timedelta | None:
    # If the clock has been set back, the attempt must not look new, and be polled every second, until it catches up.
    age = abs(now - attempt.created_at)
    match attempt.state:
        case State.PROCESSING | State.ACTION_REQUIRED if age > _SLOW_AFTER:
            return poll_interval * SLOW_POLLING
        case State.PROCESSING:
            # The customer is waiting at the checkout, and no callback announces a bank's page or a voucher.
            return max(_FIRST_POLL, min(age / 2, poll_interval))
        case State.ACTION_REQUIRED:
            return poll_interval
        case State.AUTHORIZED if attempt.awaits_capture or must_stop(payment, attempt):
            return poll_interval
        case State.AUTHORIZED if attempt.capture_before:
            return max(attempt.capture_before - now, poll_interval * SLOW_POLLING)
        case State.VOIDED if not attempt.reference and attempt.submitted_at:
            return poll_interval if now < attempt.submitted_at + IN_DOUBT_FOR else None
        case _:
            return None
