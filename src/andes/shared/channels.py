"""Each channel's policy, which is configuration."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from andes.shared.payment_methods import DEFAULT_GATEWAY, Method

LONGEST_RESERVATION = timedelta(days=1)
LONGEST_METHOD_RESERVATION = timedelta(days=7)
# A customer needs longer to sign in to their bank, and far longer to walk to a counter, than to type a card's number.
_METHOD_SECONDS = {Method.TRANSFER: 1800, Method.CASH: 86400}
_OLDEST_COUNT_SECONDS = 3600
_MISSED_READS = 3


class ChannelPolicy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    reservation_seconds: float = Field(default=900, gt=0, le=LONGEST_RESERVATION.total_seconds())
    # For the payment methods that need another time than reservation_seconds.
    method_reservation_seconds: Mapping[
        Method, Annotated[float, Field(gt=0, le=LONGEST_METHOD_RESERVATION.total_seconds())]
    ] = {}
    stale_seconds: float = Field(default=60, gt=0)
    # Past this age, a count that a feed should keep fresh is not sold. None for the default: see oldest_count.
    oldest_count_seconds: float | None = Field(default=None, gt=0)
    visible_cap: NonNegativeInt | None = None
    safety_buffer: NonNegativeInt = 0
    # Buffers for single SKUs in this channel. They override a SKU's overall buffer, which overrides safety_buffer.
    sku_buffers: Mapping[str, NonNegativeInt] = {}
    # The most locations that sourcing may split an order over.
    max_parcels: PositiveInt | None = None
    # Its EXTERNAL orders are already sold, so they are never refused for their prices, their SKUs or stock.
    accepts_sold_orders: bool = False
    max_open_holds: NonNegativeInt = 1000
    max_discount_percent: Decimal = Field(default=Decimal(0), ge=0, le=100)
    ship_within_days: float = Field(default=3, gt=0, le=3650)
    # How long an order that is ready for pickup waits for its customer before it is cancelled.
    pickup_days: float = Field(default=7, gt=0, le=3650)
    gateway: str = DEFAULT_GATEWAY
    # Its checkout shows the gateway's terms, so its orders need not prove that the customer accepted them.
    shows_gateway_terms: bool = False

    @property
    def reservation_time(self) -> timedelta:
        return timedelta(seconds=self.reservation_seconds)

    def reservation_time_for(self, method: str | None) -> timedelta:
        """The reservation time for a payment method. Setting `reservation_seconds` turns off the methods' defaults."""
        defaults = {} if "reservation_seconds" in self.model_fields_set else _METHOD_SECONDS
        by_method = {str(name): seconds for name, seconds in {**defaults, **self.method_reservation_seconds}.items()}
        return timedelta(seconds=by_method.get(method or "", self.reservation_seconds))

    def is_stale(self, as_of: datetime, now: datetime) -> bool:
        return (now - as_of).total_seconds() > self.stale_seconds

    def oldest_count(self, feed_interval_seconds: float) -> float:
        """The age in seconds past which a count is not sold, for a feed that reads its source at this interval."""
        return self.oldest_count_seconds or max(_OLDEST_COUNT_SECONDS, _MISSED_READS * feed_interval_seconds)

    def visible(self, free: int) -> int:
        return max(0, free if self.visible_cap is None else min(free, self.visible_cap))


class Channels(dict[str, ChannelPolicy]):
    """A channel that has no policy of its own has the default one."""

    def __missing__(self, channel: str) -> ChannelPolicy:
        return _DEFAULT

    @property
    def stale_after(self) -> timedelta:
        """The age at which a feed is stale for the strictest channel."""
        return timedelta(seconds=min(policy.stale_seconds for policy in self.values() or [_DEFAULT]))

    def oldest_counts(self, feed_interval_seconds: float) -> list[float]:
        """Each age at which some channel stops selling that feed's counts, highest first."""
        return sorted(
            {policy.oldest_count(feed_interval_seconds) for policy in (_DEFAULT, *self.values())}, reverse=True
        )


_DEFAULT = ChannelPolicy()
