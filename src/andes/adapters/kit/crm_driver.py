"""The interface between the CRM adapter and one CRM's API."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from andes.adapters.kit.driver import Changes, DriverContext, PollingSettings


class CrmSettings(PollingSettings):
    """The keys of `[adapters.crm]` that hold for every driver."""

    # From the CRM's tier codes to segments; "" for none. Without it, a code is the segment's name.
    segments: dict[str, str] | None = None
    # The longest that a purchase takes to show in a lookup, counted from the end of our call that sends it.
    settle_seconds: float = Field(default=15, ge=0, le=86_400)


class Member(NamedTuple):
    """All of a member that enters Andes. Their name, address and birthday do not."""

    customer_id: str | None
    tier: str | None


class Purchase(NamedTuple):
    order_id: str
    customer_id: str
    amount: str
    currency: str


class Reversal(NamedTuple):
    """All that is to be taken off a purchase. One with a higher revision replaces it."""

    revision: int
    is_cancelled: bool
    refunded: Decimal


class NotAMember(Exception):
    """The CRM does not know this customer, so it keeps no purchase for them."""


class CrmDriver(ABC):
    """What an entry point in the group `andes.drivers.crm` names."""

    settings_class: ClassVar[type[CrmSettings]] = CrmSettings
    # The CRM's own names for the fields of a Member, which raw rows and dead letters then show.
    field_names: Mapping[str, str] = {}
    # False if `add_purchase` relies on a lookup to avoid a repeat. It is then not called again until the last call
    # has had `settle_seconds` to show.
    is_idempotent = True

    def __init__(self, settings: Any, context: DriverContext) -> None:
        """It must not connect, since the adapter has to start while the CRM is down."""
        self.settings = settings
        self.context = context
        # When this name changes, the stored cursor is dropped, and changes are read from the start.
        self.log_name = type(self).__name__

    @abstractmethod
    async def members(self, cursor: Any) -> Changes[Member]:
        """The members who have changed since the cursor, which is None at first."""

    @abstractmethod
    async def add_purchase(self, purchase: Purchase) -> None:
        """A repeat must earn no second points. It may raise NotAMember or Refused."""

    @abstractmethod
    async def reverse(self, order_id: str, reversal: Reversal) -> None:
        """A repeat must take nothing more off. If it raises Refused, it is called again a day later."""
