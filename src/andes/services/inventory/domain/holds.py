"""A checkout's hold on stock, and which order may take it over."""

from datetime import datetime
from typing import NamedTuple

from andes.services.inventory.domain.refusals import Cause


class Hold(NamedTuple):
    id: str
    partner_id: str
    channel: str
    # The location that the partner named. None if sourcing chooses.
    location_id: str | None
    # Its expiry. None once it has been deleted, or an order has taken it over.
    open_until: datetime | None
    # The externalOrderId of the order that took it over.
    used_by: str | None = None


class Takeover(NamedTuple):
    """An order's claim to a hold."""

    hold_id: str
    partner_id: str
    # The claim uses the partner's id because a retried order may get a new order id, but keeps this one.
    external_order_id: str


def why_refused(hold: Hold | None, takeover: Takeover) -> Cause | None:
    """Why the order may not take over the hold, or None. An expired or deleted hold is allowed, but gives no units."""
    if hold is None or hold.partner_id != takeover.partner_id:
        return Cause.UNKNOWN_HOLD
    return None if hold.used_by in (None, takeover.external_order_id) else Cause.HOLD_ALREADY_USED
