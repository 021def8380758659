"""An order's refunds, and how much of what the customer is owed they have paid."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes.shared.payment_gateway import DisputeStatus
from andes_contracts.enums import RefundOrigin, RefundPayer, RefundStatus

ZERO = Decimal(0)


class RefundKind(StrEnum):
    """Why the money goes back."""

    # The whole order, or what was left of it, was cancelled.
    CANCELLATION = "CANCELLATION"
    CANCELLED_UNITS = "CANCELLED_UNITS"
    # A parcel that was to be paid on delivery was lost or returned to the sender, so its amount is waived.
    UNPAID_PARCEL = "UNPAID_PARCEL"
    # A flow granted the refund. It is for a return if it has units, and is a goodwill refund otherwise.
    REQUEST = "REQUEST"
    OVERPAYMENT = "OVERPAYMENT"
    # The refund pays what earlier refunds left unpaid, because they failed or were withheld.
    ARREARS = "ARREARS"
    WRITE_OFF = "WRITE_OFF"


@dataclass(frozen=True, slots=True)
class Refund:
    """Money that the customer gets back, or no longer has to pay.

    It goes to the prepaid part first, then lowers what is still to be collected. The rest goes back by the order's
    payment method.
    """

    id: str
    kind: RefundKind
    # The part that goes back by the order's payment method. It is 0 if, say, an outside refund has already paid it.
    amount: Decimal
    status: RefundStatus
    # The refunded quantity of each line, by line id.
    units: dict[str, int]
    created_at: datetime
    # How much this refund adds to what the customer is owed. It is 0 if it only pays an earlier debt, as a retry does.
    owed: Decimal
    origin: RefundOrigin = RefundOrigin.ANDES
    # The outside refunds that were already deducted from `amount`. If payments finds any other, it makes no refund and
    # sends `RefundSuperseded`.
    known_outside_refunds: tuple[str, ...] = ()
    # The disputes that were already deducted from `amount`. Payments checks them in the same way.
    known_disputes: tuple[str, ...] = ()
    # How often payments has declined to make this refund because it found another outside refund.
    times_superseded: int = 0
    failure_code: str | None = None
    # Staff have accepted it as it is, so the check no longer compares it with its units' price.
    accepted: bool = False
    # What goes back to gift cards and points, beside `amount`. It is always due from the partner.
    to_prepaid: Decimal = ZERO
    # The part that had not been collected yet, and now never will be. It is not included in `owed`.
    waived: Decimal = ZERO
    # Who pays `amount` if the status is DUE.
    payer: RefundPayer = RefundPayer.PARTNER
    # The gateway's id for the refund, when the money left, and when it came back if the refund failed after that.
    reference: str | None = None
    paid_at: datetime | None = None
    failed_at: datetime | None = None
    # Whether the OMS must still be told of this refund.
    is_news_to_oms: bool = False

    @property
    def value(self) -> Decimal:
        """The refund's whole value: what is paid back plus what is waived."""
        return self.owed + self.waived

    @property
    def prepaid_id(self) -> str:
        """The id under which partners see `to_prepaid`."""
        return f"{self.id[:56]}.prepaid"

    @property
    def is_due_from_staff(self) -> bool:
        return self.status is RefundStatus.DUE and self.payer is RefundPayer.RETAILER

    @property
    def was_requested(self) -> bool:
        return self.kind is RefundKind.REQUEST

    @property
    def payments_id(self) -> str:
        """The id sent to payments.

        Its answer to an id never changes, so a superseded refund is sent under a new one.
        """
        return f"{self.id[:58]}.{self.times_superseded}" if self.times_superseded else self.id


@dataclass(frozen=True, slots=True)
class OutsideRefund:
    """A refund that somebody made at the gateway without Andes, as from its dashboard."""

    reference: str
    amount: Decimal
    found_at: datetime
    failed: bool = False
    # Staff marked it as a gift, so it does not count toward what the customer is owed.
    goodwill: bool = False
    # When the gateway made it, if it says, and when we heard that it had failed.
    paid_at: datetime | None = None
    failed_at: datetime | None = None

    @property
    def id(self) -> str:
        return f"rf_{self.reference}"[:64]


@dataclass(frozen=True, slots=True)
class Dispute:
    """A chargeback. The bank takes the money back when it is opened, and returns it only if the retailer wins."""

    id: str
    amount: Decimal
    status: DisputeStatus
    reason: str | None
    opened_at: datetime
    # When payments first saw it in this status.
    changed_at: datetime
    method: str
    gateway: str
    attempt: int
    # Whether it disputes a surplus payment, which is not part of the balance.
    is_surplus: bool = False

    @property
    def taken(self) -> Decimal:
        return ZERO if self.status is DisputeStatus.WON else self.amount


@dataclass(frozen=True, slots=True)
class Balance:
    # All that has been collected from the customer, and how much of that was in gift cards and points.
    paid: Decimal
    prepaid: Decimal
    refunds: tuple[Refund, ...]
    outside_refunds: tuple[OutsideRefund, ...]
    disputes: tuple[Dispute, ...] = ()

    @property
    def owed(self) -> Decimal:
        """All that cancellations and requests have granted, whether or not it has been paid."""
        return _sum(refund.owed for refund in self.refunds)

    @property
    def sent(self) -> Decimal:
        """The total of Andes's own refunds that have not failed, including pending ones and those to gift cards."""
        standing = (refund.amount for refund in self.refunds if refund.status is not RefundStatus.FAILED)
        return _sum(standing) + self.prepaid - self.prepaid_left

    @property
    def prepaid_left(self) -> Decimal:
        return self.prepaid - _sum(refund.to_prepaid for refund in self.refunds)

    @property
    def waived(self) -> Decimal:
        return _sum(refund.waived for refund in self.refunds)

    @property
    def due_from_staff(self) -> Decimal:
        """The part of `sent` that no gateway can pay, and that staff have not yet paid by hand."""
        return _sum(refund.amount for refund in self.refunds if refund.is_due_from_staff)

    @property
    def outside(self) -> Decimal:
        return _sum(refund.amount for refund in self.outside_refunds if not refund.failed)

    @property
    def disputed(self) -> Decimal:
        """What open and lost disputes have taken back."""
        return _sum(dispute.taken for dispute in self.disputes if not dispute.is_surplus)

    @property
    def given_back(self) -> Decimal:
        """All that the customer has got back or is getting, by any route. Later refunds deduct any excess in it."""
        return self.outside + self.sent + self.disputed

    @property
    def goodwill(self) -> Decimal:
        return _sum(refund.amount for refund in self.outside_refunds if refund.goodwill and not refund.failed)

    @property
    def due_to_customer(self) -> Decimal:
        """The total that the customer should get back, including through outside refunds.

        It is at most what they paid.
        """
        return min(self.paid, self.owed + self.goodwill)

    @property
    def unpaid(self) -> Decimal:
        """What the customer is owed beyond all refunds made or pending. It is 0 unless a refund has failed."""
        return max(ZERO, self.due_to_customer - self.given_back)

    @property
    def excess(self) -> Decimal:
        """What the customer has had, or is about to have, beyond what they are due."""
        return max(ZERO, self.given_back - self.due_to_customer)

    @property
    def refunded_in_excess(self) -> Decimal:
        """The part of `excess` that comes from refunds and not from disputes."""
        return max(ZERO, self.outside + self.sent - self.due_to_customer)

    @property
    def refunded(self) -> Decimal:
        """All that the customer has had back, or is still to get. A dispute is no refund, and adds nothing."""
        return max(self.outside + self.sent, self.due_to_customer)

    @property
    def refundable(self) -> Decimal:
        """The most that can still be granted."""
        return self.paid - self.due_to_customer

    def refunded_after(self, amount: Decimal) -> Decimal:
        """What `refunded` would be if this much more were granted."""
        return max(self.refunded, self.due_to_customer + amount)

    def total(self, status: RefundStatus, *, origin: RefundOrigin) -> Decimal:
        return _sum(refund.amount for refund in self.refunds if refund.status is status and refund.origin is origin)


def _sum(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)
