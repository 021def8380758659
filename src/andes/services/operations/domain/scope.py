"""Which orders one run of the check or of reconciliation reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ulid import ULID

from andes_contracts.rpc.andes.inspection.v1 import IdRange, OrderSelection, Period

# The orders that every run reads again, however old. Each maps its charges' references to their gateways.
Watched = Mapping[str, dict[str, str]]

_PREFIX = "ord_"
# The first characters of a ULID give its time.
_TIME_CHARACTERS = 10
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Scope:
    """A part of the orders. Where there is no scope, every order is read."""

    # Everything that Andes, the gateways and the OMS have from these periods is read, even if it has no order.
    periods: list[Period] = field(default_factory=list)
    # If this is set, so is each order that is open, or that has changed since then, here or at a gateway.
    changed_since: datetime | None = None
    watched: Watched = field(default_factory=dict)

    @property
    def selection(self) -> OrderSelection:
        """The ids that were issued in the periods."""
        return OrderSelection(
            [IdRange(id_at(x.start or _EPOCH), id_at(x.end) if x.end else f"{_PREFIX}~") for x in self.periods]
        )


def id_at(moment: datetime) -> str:
    """Text that sorts after the ids of all earlier orders, and before those of the rest."""
    return f"{_PREFIX}{ULID.from_datetime(moment)}"[: len(_PREFIX) + _TIME_CHARACTERS]


def time_of(order_id: str) -> datetime | None:
    """The second in which an id was issued, or None if Andes did not issue it."""
    try:
        return ULID.from_str(order_id.removeprefix(_PREFIX)).datetime.replace(microsecond=0)
    except ValueError:
        return None
