"""A chargeback as we have recorded it, and the event that tells the orders service."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from andes.services.payments.domain import results
from andes.services.payments.domain.payments import Attempt, Role
from andes.shared.payment_gateway import Dispute, DisputeStatus
from andes_contracts import events


@dataclass(frozen=True)
class RecordedDispute:
    order_id: str
    dispute_id: str
    attempt: int
    amount: Decimal
    status: DisputeStatus
    reason: str | None
    opened_at: datetime
    changed_at: datetime


def after_look_up(before: RecordedDispute | None, attempt: Attempt, seen: Dispute, now: datetime) -> RecordedDispute:
    """Updates a dispute from what the gateway says. A lost one can still change on appeal, but a win is final."""
    if before and before.status in (seen.status, DisputeStatus.WON):
        return before
    return RecordedDispute(
        attempt.order_id, seen.id, attempt.number, seen.amount, seen.status, seen.reason, seen.opened_at, now
    )


def result_event(dispute: RecordedDispute, attempt: Attempt) -> events.DisputeChanged:
    return events.DisputeChanged(
        **results.header(attempt),
        dispute_id=dispute.dispute_id,
        amount=f"{dispute.amount:f}",
        status=dispute.status.value,
        reason=dispute.reason,
        is_surplus=attempt.role is Role.SURPLUS,
        opened_at=dispute.opened_at,
        occurred_at=dispute.changed_at,
    )
