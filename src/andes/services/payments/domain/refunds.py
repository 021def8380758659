"""A refund, how the gateway's answers change it, and the events that tell the orders service."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from andes.services.payments.domain import results
from andes.services.payments.domain.payments import Attempt, Payment, Role
from andes.services.payments.domain.rules import IN_DOUBT_FOR
from andes.shared.frozen import replace
from andes.shared.payment_gateway import Dispute, DisputeStatus, ListedRefund, RefundOutcome
from andes.shared.payment_methods import Refunds
from andes_contracts import events
from andes_contracts.topics import PaymentResultsData

_SURPLUS = "rf_surplus_"


class RefundState(StrEnum):
    PENDING = "PENDING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    # The refund was never made, because its amount did not deduct an outside refund or a dispute.
    SUPERSEDED = "SUPERSEDED"
    # The gateway has no way to make it, so staff pay it by hand.
    OWED = "OWED"


_PROMISED = (RefundState.PENDING, RefundState.SUCCEEDED, RefundState.OWED)


@dataclass(frozen=True)
class Refund:
    order_id: str
    refund_id: str
    amount: Decimal
    status: RefundState = RefundState.PENDING
    failure_code: str | None = None
    key_round: int = 0
    # The gateway's ids of the outside refunds and the disputes that are already deducted from the amount. The disputes
    # are None if whoever asked for the refund did not say.
    known_outside: tuple[str, ...] = ()
    known_disputes: tuple[str, ...] | None = None
    # When we last began to send it to the gateway.
    sent_at: datetime | None = None
    # The gateway's id for it, and when it was made.
    reference: str | None = None
    made_at: datetime | None = None

    @property
    def idempotency_key(self) -> str:
        return f"{self.order_id}:refund:{self.refund_id}:{self.key_round}"

    @property
    def is_of_surplus(self) -> bool:
        return self.refund_id.startswith(_SURPLUS)


class MoneyBack(NamedTuple):
    """Everything that the gateway lists as having gone back to the customer from one attempt, or having failed to."""

    refunds: list[ListedRefund]
    disputes: list[Dispute]

    @property
    def outside_refunds(self) -> list[ListedRefund]:
        return [each for each in self.refunds if each.refund_id is None and not each.outcome.failure_code]

    def disputes_that_are(self, *statuses: DisputeStatus) -> list[Dispute]:
        return [each for each in self.disputes if each.status in statuses]


class RefundStep(Enum):
    SEND = auto()
    WAIT = auto()
    WAIT_FOR_DISPUTE = auto()


def new_refund(payment: Payment, command: events.RefundPayment, earlier: Iterable[Refund]) -> Refund:
    refund = Refund(
        command.order_id,
        command.refund_id,
        Decimal(command.amount),
        known_outside=tuple(command.known_outside_refunds or ()),
        known_disputes=None if command.known_disputes is None else tuple(command.known_disputes),
    )
    paid = (payment.payer.captured if payment.payer else None) or 0
    promised = sum(each.amount for each in earlier if each.status in _PROMISED and not each.is_of_surplus)
    if not 0 < refund.amount <= paid - promised:
        return replace(refund, status=RefundState.FAILED, failure_code="exceeds_payment")
    return refund


def surplus_refund_id(attempt: Attempt) -> str:
    return f"{_SURPLUS}{attempt.number}"


def of_surplus(attempt: Attempt) -> Refund:
    assert attempt.captured is not None
    return Refund(attempt.order_id, surplus_refund_id(attempt), attempt.captured, known_disputes=())


def attempt_of(refund: Refund, payment: Payment) -> Attempt:
    if refund.is_of_surplus:
        return payment.attempt(int(refund.refund_id.removeprefix(_SURPLUS)))
    return payment.payer or payment.latest


def claim_by_amount(listed: list[ListedRefund], ours: Collection[Refund]) -> list[ListedRefund]:
    """For a gateway that cannot keep our ids: a listed refund is ours if we sent one of that amount."""
    by_reference = {refund.reference: refund for refund in ours if refund.reference}
    unplaced = [
        refund
        for refund in ours
        if refund.sent_at and not refund.reference and refund.status in (RefundState.PENDING, RefundState.SUCCEEDED)
    ]
    claimed = []
    for each in listed:
        alike = (r for r in unplaced if r.amount == each.amount and each.reference not in r.known_outside)
        refund = by_reference.get(each.reference) or next(alike, None)
        if refund in unplaced:
            unplaced.remove(refund)
        claimed.append(replace(each, refund_id=refund.refund_id) if refund else each)
    return claimed


def next_step(refund: Refund, attempt: Attempt, found: MoneyBack, can: Refunds, now: datetime) -> RefundStep | Refund:
    """What to do about a pending refund, or the refund as it ends without being sent."""
    if any(each.refund_id == refund.refund_id for each in found.refunds):
        return RefundStep.WAIT
    if _is_outdated(refund, found):
        # An earlier request may still go through. Resending or giving up now could both lead to paying too much.
        if refund.sent_at and now < refund.sent_at + IN_DOUBT_FOR:
            return RefundStep.WAIT
        return (
            _rest_of_surplus(refund, attempt, found) if refund.is_of_surplus else _ended(refund, RefundState.SUPERSEDED)
        )
    if found.disputes_that_are(DisputeStatus.OPEN):
        return RefundStep.WAIT_FOR_DISPUTE
    if refund.known_disputes is None and found.disputes_that_are(DisputeStatus.LOST):
        return _ended(refund, RefundState.FAILED, "charge_disputed")
    if can is Refunds.NONE or (can is Refunds.WHOLE and refund.amount != attempt.captured):
        return _ended(refund, RefundState.OWED)
    return RefundStep.SEND


def _is_outdated(refund: Refund, found: MoneyBack) -> bool:
    """Whether the customer has got money back that was not deducted from this refund."""
    # A surplus has no order that could withhold a disputed amount and pay it later, so it waits for the outcome.
    counted = (DisputeStatus.LOST,) if refund.is_of_surplus else (DisputeStatus.OPEN, DisputeStatus.LOST)
    return any(each.reference not in refund.known_outside for each in found.outside_refunds) or (
        refund.known_disputes is not None
        and any(each.id not in refund.known_disputes for each in found.disputes_that_are(*counted))
    )


def _rest_of_surplus(refund: Refund, attempt: Attempt, found: MoneyBack) -> Refund:
    """Lowers a surplus's refund to what has not gone back another way. No order will recalculate it for us."""
    outside, lost = found.outside_refunds, found.disputes_that_are(DisputeStatus.LOST)
    rest = (attempt.captured or 0) - sum(each.amount for each in outside) - sum(each.amount for each in lost)
    if rest <= 0:
        made = (outside[-1].reference, outside[-1].outcome.made_at) if outside else (None, None)
        return replace(_ended(refund, RefundState.SUCCEEDED), reference=made[0], made_at=made[1])
    return replace(
        refund,
        amount=Decimal(rest),
        known_outside=tuple(each.reference for each in outside),
        known_disputes=tuple(each.id for each in lost),
        key_round=refund.key_round + 1,
    )


def after_paid_by_hand(refund: Refund, attempt: Attempt, found: MoneyBack) -> Refund:
    """A surplus that staff owe is settled when they have refunded all of it in the gateway's dashboard."""
    if refund.is_of_surplus and refund.status in (RefundState.FAILED, RefundState.OWED):
        settled = _rest_of_surplus(refund, attempt, found)
        return settled if settled.status is RefundState.SUCCEEDED else refund
    return refund


def after_outcome(refund: Refund, outcome: RefundOutcome, now: datetime) -> Refund:
    """A refund that succeeded can still fail, when the customer's bank sends the money back. A failure is final."""
    if outcome.pending or refund.status not in (RefundState.PENDING, RefundState.SUCCEEDED):
        return refund
    if outcome.owed:
        return _ended(refund, RefundState.OWED)
    if outcome.failure_code:
        is_another = refund.reference not in (None, outcome.reference)
        return refund if is_another else _ended(refund, RefundState.FAILED, outcome.failure_code)
    return replace(
        _ended(refund, RefundState.SUCCEEDED),
        reference=refund.reference or outcome.reference,
        made_at=refund.made_at or outcome.made_at or now,
    )


def _ended(refund: Refund, status: RefundState, failure_code: str | None = None) -> Refund:
    return replace(refund, status=status, failure_code=failure_code)


def result_events(refund: Refund, payment: Payment) -> list[PaymentResultsData]:
    order_id, refund_id, amount = refund.order_id, refund.refund_id, f"{refund.amount:f}"
    if refund.is_of_surplus:
        return [_surplus_event(refund, attempt_of(refund, payment))]
    match refund.status:
        case RefundState.SUCCEEDED:
            made = events.RefundSucceeded(
                order_id=order_id,
                refund_id=refund_id,
                amount=amount,
                reference=refund.reference,
                occurred_at=refund.made_at,
            )
            return [made]
        case RefundState.FAILED if code := refund.failure_code:
            return [events.RefundFailed(order_id=order_id, refund_id=refund_id, failure_code=code)]
        case RefundState.SUPERSEDED:
            return [events.RefundSuperseded(order_id=order_id, refund_id=refund_id)]
        case RefundState.OWED:
            return [events.RefundOwed(order_id=order_id, refund_id=refund_id, amount=amount)]
        case _:
            return []


def _surplus_event(refund: Refund, attempt: Attempt) -> events.SurplusPaymentFound:
    status: Literal["REFUNDING", "REFUNDED", "OWED"] = "OWED"
    if refund.status in (RefundState.PENDING, RefundState.SUCCEEDED):
        status = "REFUNDING" if refund.status is RefundState.PENDING else "REFUNDED"
    return events.SurplusPaymentFound(
        **results.header(attempt),
        **results.money_taken(attempt),
        status=status,
        refund_reference=refund.reference,
        refunded_at=refund.made_at,
    )


def outside_refund_events(attempt: Attempt, listed: Iterable[ListedRefund]) -> list[PaymentResultsData]:
    """The events for refunds that Andes did not make. A surplus payment's are left out: it did not pay the order."""
    return [
        events.OutsideRefundFound(
            order_id=attempt.order_id,
            reference=each.reference,
            amount=f"{each.amount:f}",
            failed=bool(each.outcome.failure_code),
            occurred_at=each.outcome.made_at,
        )
        for each in listed
        if each.refund_id is None and attempt.role is Role.PAYS
    ]
