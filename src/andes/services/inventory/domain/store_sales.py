"""A sale at a till, and how long its units stay subtracted from the count."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from andes.services.inventory.domain.availability import Place

# A sale that is still subtracted after this long is reported to staff.
REPORTED_AFTER = timedelta(days=2)
# A repeat of a sale is recognised for this long.
REMEMBERED_FOR = timedelta(days=90)


class SaleKey(NamedTuple):
    location_id: str
    sale_id: str


class Sale(NamedTuple):
    key: SaleKey
    sold_at: datetime
    # By SKU.
    units: Mapping[str, int]


class SaleStatus(Enum):
    # The sale is subtracted from the count until a newer count includes it.
    AWAITS_COUNT = auto()
    # The sale is still subtracted. The count is newer, but is trusted only once its feed's progress passes `posted_by`.
    AWAITS_FEED = auto()
    SHOWN = auto()
    # Staff have said to stop subtracting it.
    CLEARED = auto()


class SaleLine(NamedTuple):
    key: SaleKey
    sku: str
    quantity: int
    sold_at: datetime
    # The till has surely posted the sale to the WMS by then.
    posted_by: datetime
    status: SaleStatus = SaleStatus.AWAITS_COUNT

    @property
    def place(self) -> Place:
        return Place(self.sku, self.key.location_id)


class CountTimes(NamedTuple):
    taken_at: datetime
    # The latest moment at which the source is known to have held this figure.
    known_as_of: datetime
    has_feed: bool


def lines_of(sale: Sale, lag: timedelta) -> list[SaleLine]:
    return [SaleLine(sale.key, sku, units, sale.sold_at, sale.sold_at + lag) for sku, units in sale.units.items()]


def status_under(count: CountTimes | None, line: SaleLine) -> SaleStatus:
    """Decides whether the current count includes a sale, whatever order the two arrived in.

    A sale that was shown is subtracted again if an older count takes over, as when a feed's replaces a file's.
    """
    if count is None or count.taken_at <= line.sold_at:
        return SaleStatus.AWAITS_COUNT
    # A newer count is not enough. It may have been taken for another reason, before the till posted this sale.
    if count.known_as_of >= line.posted_by:
        return SaleStatus.SHOWN
    return SaleStatus.AWAITS_FEED if count.has_feed else SaleStatus.AWAITS_COUNT
