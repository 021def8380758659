"""Why stock was not reserved."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from andes.shared.channels import ChannelPolicy
from andes.shared.places import Place

# Used in place of a location id when the whole pool is short.
POOL = ""


class Cause(Enum):
    INSUFFICIENT_STOCK = auto()
    UNKNOWN_STORE = auto()
    UNKNOWN_HOLD = auto()
    HOLD_ALREADY_USED = auto()


class Refusal(NamedTuple):
    cause: Cause
    # For each place that has too little, what the channel may be told is there.
    shortages: Mapping[Place, int] = {}


def for_stock(short: Mapping[Place, int], policy: ChannelPolicy) -> Refusal | None:
    """`short` has the units that can be had at each place that has too little."""
    shortages = {place: policy.visible(units) for place, units in short.items()}
    return Refusal(Cause.INSUFFICIENT_STOCK, shortages) if short else None


def over_the_cap(wanted: Mapping[Place, int], policy: ChannelPolicy) -> dict[Place, int]:
    """The channel's visible cap, for each place of which more than that cap is wanted."""
    cap = policy.visible_cap
    return {place: cap for place, quantity in wanted.items() if cap is not None and quantity > cap}
