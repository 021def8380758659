"""A change that a request asks for: cancelling some of an order's units, or changing its address."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes.services.orders.domain.refunding.balance import ZERO


class ChangeStatus(StrEnum):
    # The OMS has not been asked yet, because it does not have the order, or must first answer an earlier question.
    QUEUED = "QUEUED"
    ASKED = "ASKED"
    DONE = "DONE"
    REFUSED = "REFUSED"


@dataclass(frozen=True, slots=True)
class OrderChange:
    id: str
    requested_at: datetime
    # The units to cancel, by line id. A change of address has none. Its address is with the order's personal data.
    units: dict[str, int]
    by_retailer: bool = False
    # For a split order: which of those units the OMS was asked to stop at each location, by location and line id.
    at_stores: dict[str, dict[str, int]] = field(default_factory=dict)
    status: ChangeStatus = ChangeStatus.QUEUED
    decided_at: datetime | None = None
    # What the OMS said. None if it has not answered, or was never asked.
    oms_agreed: bool | None = None
    oms_refusal: str | None = None
    # The OMS accepted the new address after a parcel had left, and is being asked to restore the old one.
    is_being_undone: bool = False
    # Why the change was refused, as the code that flows gets.
    refusal: str | None = None
    # The amount that was refunded or waived for the units, and the id of that refund, if there is one.
    amount: Decimal = ZERO
    refund_id: str | None = None

    @property
    def id_for_oms(self) -> str:
        """The id sent to the OMS. Its answer to an id never changes, so undoing a change needs a new one."""
        return f"{self.id}.undo" if self.is_being_undone else self.id

    @property
    def is_open(self) -> bool:
        return self.status in (ChangeStatus.QUEUED, ChangeStatus.ASKED)

    @property
    def is_of_address(self) -> bool:
        return not self.units
