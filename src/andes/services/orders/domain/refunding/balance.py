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

    # Of the whole order, or of what is left of it.
    CANCELLATION = "CANCELLATION"
    CANCELLED_UNITS = "CANCELLED_UNITS"
    # Of a parcel that failed before it could collect its money.
    UNPAID_PARCEL = "UNPAID_PARCEL"
    # A request's flow granted it: a return if it has units, and otherwise goodwill.
    REQUEST = "REQUEST"
    OVERPAYMENT = "OVERPAYMENT"
    # It pays what earlier refunds have left owing.
    ARREARS = "ARREARS"
    WRITE_OFF = "WRITE_OFF"


@dataclass(frozen=True, slots=True)
class Refund:
    """Money that the customer is let off or gets back. It goes to the prepaid part first, then comes off what is
    still to be collected, and only then goes back the way that it came.
    """

    id: str
    kind: RefundKind
    # What goes back the way that it came. It can be 0, as when an outside refund has already paid all that is owed.
    amount: Decimal
    status: RefundStatus
    # The refunded quantity of each line, by line id.
    units: dict[str, int]
    created_at: datetime
    # What the customer became owed with it. That is 0 for one which only pays an earlier debt, such as a retry.
    owed: Decimal
    origin: RefundOrigin = RefundOrigin.ANDES
    # The outside refunds that `amount` allows for. If payments finds another, it makes no refund and tells us.
    known_outside_refunds: tuple[str, ...] = ()
    # The same for disputes.
    known_disputes: tuple[str, ...] = ()
    # How often payments has declined to make this refund because it found another outside refund.
    times_superseded: int = 0
    failure_code: str | None = None
    # Staff have accepted it as it is, so the check no longer compares it with its units' price.
    accepted: bool = False
    # What goes back to gift cards and points, beside `amount`. It is always due from the partner.
    to_prepaid: Decimal = ZERO
    # What had not been collected yet, and now never will be. It is no part of `owed`.
    waived: Decimal = ZERO
    # Who pays `amount` if the status is DUE.
    payer: RefundPayer = RefundPayer.PARTNER
    # The gateway's id for the refund, when the money left, and when it came back if the refund failed after that.
    reference: str | None = None
    paid_at: datetime | None = None
    failed_at: datetime | None = None
    # The OMS has yet to be told of it.
    is_news_to_oms: bool = False

    @property
    def value(self) -> Decimal:
        """All that it grants, whether that goes back or is never collected."""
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
        """Payments answers each id once and for good, so a superseded refund is asked for under a new one."""
        return f"{self.id[:58]}.{self.times_superseded}" if self.times_superseded else self.id


@dataclass(frozen=True, slots=True)
class OutsideRefund:
    """A refund that somebody made at the gateway without Andes, as from its dashboard."""

    reference: str
    amount: Decimal
    found_at: datetime
    failed: bool = False
    # It was a gift, so it pays none of what the customer is owed.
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
    # It is about a surplus payment, and so is no part of the balance.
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
        """Our own refunds, with those that are still on their way."""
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
        """The part of `sent` that no gateway can pay, and that staff have yet to."""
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
        """All that the customer has had or is getting, by any route. A later refund withholds what this covers."""
        return self.outside + self.sent + self.disputed

    @property
    def goodwill(self) -> Decimal:
        return _sum(refund.amount for refund in self.outside_refunds if refund.goodwill and not refund.failed)

    @property
    def due_to_customer(self) -> Decimal:
        """What the customer should end with. Outside refunds count toward it, and it never passes what was paid."""
        return min(self.paid, self.owed + self.goodwill)

    @property
    def unpaid(self) -> Decimal:
        """What the customer is owed and no refund is bringing. Only a failed refund leaves any."""
        return max(ZERO, self.due_to_customer - self.given_back)

    @property
    def excess(self) -> Decimal:
        """What the customer has had, or is about to have, beyond what they are due."""
        return max(ZERO, self.given_back - self.due_to_customer)

    @property
    def refunded_in_excess(self) -> Decimal:
        """The part of `excess` that is not owed to disputes."""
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
