"""A parcel of an order, and the reports about it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

# The source of the WMS's parcels. Every other source is a client's name, which is never empty.
WMS = ""
# The source of what staff say has become of an order.
STAFF = "a member of staff"


@dataclass(frozen=True, slots=True)
class Mention:
    """A report by one source, such as the WMS or a store, that a parcel has left, has arrived or never will."""

    source: str
    is_delivery: bool
    # The source's own id for the parcel.
    shipment_id: str | None
    is_failure: bool = False

    @property
    def is_dispatch(self) -> bool:
        return not self.is_delivery and not self.is_failure


@dataclass(frozen=True, slots=True)
class Notice:
    """What one event says of a parcel, apart from its units."""

    mention: Mention
    event_id: str
    carrier: str | None
    tracking_number: str | None
    at: datetime
    store_id: str | None = None

    @property
    def names_a_parcel(self) -> bool:
        return bool(self.mention.shipment_id or self.tracking_number)


class Failure(StrEnum):
    """Why a parcel will not arrive."""

    LOST = "LOST"
    RETURNED_TO_SENDER = "RETURNED_TO_SENDER"


@dataclass(frozen=True, slots=True)
class Shipment:
    id: str
    # The quantity of each line, by line id.
    units: dict[str, int]
    carrier: str | None
    tracking_number: str | None
    dispatched_at: datetime
    # When the source that first reported the parcel last changed it.
    revised_at: datetime
    # The reports about the parcel, oldest first. A stored parcel that has none came from the WMS.
    mentions: tuple[Mention, ...] = ()
    # Where it left from, if anybody has said.
    store_id: str | None = None
    # Why the parcel failed. Its units were refunded, so this is kept even if the parcel turns up later.
    failure: Failure | None = None
    failed_at: datetime | None = None

    def __post_init__(self) -> None:
        if not self.mentions:
            object.__setattr__(self, "mentions", (Mention(WMS, False, self.id),))

    @property
    def is_known_to_wms(self) -> bool:
        return any(mention.source == WMS for mention in self.mentions)

    @property
    def has_dispatch(self) -> bool:
        """False while only its delivery or its failure has been reported."""
        return any(mention.is_dispatch for mention in self.mentions)
