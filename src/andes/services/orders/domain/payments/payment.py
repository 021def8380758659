"""The parts of an order's payment: what was prepaid, the attempts, an authorisation, and the money that came in."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes_contracts.enums import PaymentMode, PaymentStatus

GATEWAY_MODES = (PaymentMode.CAPTURE, PaymentMode.AUTHORIZE)
OPEN_STATUSES = (PaymentStatus.PENDING, PaymentStatus.ACTION_REQUIRED)


@dataclass(frozen=True, slots=True)
class Prepaid:
    """A part of the total that the partner collected before the order was placed, as from a gift card."""

    method: str
    amount: Decimal
    reference: str | None = None


@dataclass(frozen=True, slots=True)
class AttemptRecord:
    """One try at paying through a gateway. Its number is its place among the order's attempts, from 1."""

    # The payment method, or None if it was lost in a restore.
    method: str | None
    gateway: str
    status: PaymentStatus = PaymentStatus.PENDING
    reference: str | None = None
    decline_code: str | None = None


@dataclass(frozen=True, slots=True)
class Authorization:
    """Money that the bank holds for the order."""

    authorized_at: datetime
    # The time at which to capture the money, even if nothing has shipped.
    capture_by: datetime
    # It can be captured only once, so this amount stands even if more units are cancelled before the answer comes.
    capture_amount: Decimal | None = None
    capture_requested_at: datetime | None = None
    release_requested: bool = False
    failure_code: str | None = None


class Collector(StrEnum):
    GATEWAY = "GATEWAY"
    PARTNER = "PARTNER"
    # The courier or the store that handed a parcel over.
    COURIER = "COURIER"
    # Staff, who collected a debt.
    STAFF = "STAFF"


@dataclass(frozen=True, slots=True)
class Collection:
    """Money that came in for the order, apart from what was prepaid."""

    amount: Decimal
    at: datetime
    collector: Collector
    method: str | None = None
    gateway: str | None = None
    # The gateway's id for the charge, or the id of the parcel that collected it.
    reference: str | None = None


@dataclass(frozen=True, slots=True)
class Booked:
    """The sums of the ledger's entries for one movement of money."""

    amount: Decimal = Decimal(0)
    tax: Decimal = Decimal(0)


class SurplusStatus(StrEnum):
    REFUNDING = "REFUNDING"
    REFUNDED = "REFUNDED"
    OWED = "OWED"
    PAID_BY_STAFF = "PAID_BY_STAFF"


@dataclass(frozen=True, slots=True)
class SurplusPayment:
    """Money that an attempt took after another had paid the order. It is all refunded, and is not in the balance."""

    attempt: int
    taken: Collection
    status: SurplusStatus
    # The gateway's id for the refund of this payment. If the status is OWED or PAID_BY_STAFF, that refund failed.
    refund_reference: str | None = None
    refunded_at: datetime | None = None
    owed_since: datetime | None = None
    paid_by_staff_at: datetime | None = None
