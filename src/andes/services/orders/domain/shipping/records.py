"""What an order keeps beside its parcels: its wait for the customer, goods that came back, and tasks for staff."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes.services.orders.domain.refunding.balance import ZERO
from andes.services.orders.domain.shipping.shipment import Failure, Notice


@dataclass(frozen=True, slots=True)
class Pickup:
    ready_at: datetime
    collect_by: datetime
    # When the order stopped waiting for the customer.
    overdue_at: datetime | None = None
    # If it was collected after it was cancelled: what staff have since got from the customer, and what they gave up.
    repaid: Decimal = ZERO
    written_off: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Receipt:
    """Goods that the customer sent back have arrived."""

    notice: Notice
    # By SKU. Empty if the report gave no lines.
    units: dict[str, int]


@dataclass(frozen=True, slots=True)
class FailureReport:
    """A report that a parcel was lost, or was returned to the sender."""

    failure: Failure
    notice: Notice
    # By SKU. Empty if the report gave no lines.
    units: dict[str, int] = field(default_factory=dict)


class TaskKind(StrEnum):
    # A failure was reported, and it could mean any of several parcels.
    WHICH_PARCEL = "WHICH_PARCEL"
    # A failure was reported of a parcel that is not known to have left. Its dispatch may still be reported.
    UNKNOWN_PARCEL = "UNKNOWN_PARCEL"
    FAILED_AFTER_DELIVERY = "FAILED_AFTER_DELIVERY"
    DELIVERED_AFTER_REFUND = "DELIVERED_AFTER_REFUND"
    CANCELLED_AFTER_SHIPPING = "CANCELLED_AFTER_SHIPPING"
    # The time to collect is over, but the order could not be cancelled.
    NOT_COLLECTED = "NOT_COLLECTED"


@dataclass(frozen=True, slots=True)
class ParcelTask:
    """Something about an order's goods that no rule can decide. The order cannot be erased while a task is open."""

    kind: TaskKind
    # What it is about, such as a parcel's id. Each kind is opened once for a subject, however often it is reported.
    subject: str
    opened_at: datetime
    report: FailureReport | None = None
    closed_at: datetime | None = None
