"""A reservation, and what each call does to its status and its stock."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from andes.services.inventory.domain.lines import NO_LINES, Line, Lines
from andes.shared.places import Place

# A checkout's hold is a reservation too. Its id starts with this, and stands where an order's id would.
HOLD_PREFIX = "hold_"


class Status(Enum):
    HELD = auto()
    CONFIRMED = auto()
    CONSUMED = auto()
    RELEASED = auto()
    EXPIRED = auto()


@dataclass(frozen=True)
class Reservation:
    order_id: str
    channel: str
    # None while the transaction of the order's first call has not yet decided it.
    status: Status | None
    expires_at: datetime

    @property
    def is_hold(self) -> bool:
        return self.order_id.startswith(HOLD_PREFIX)


class ReservationUpdate(NamedTuple):
    """A reservation before and after. Both sets of lines are empty where the change leaves the lines alone."""

    before: Reservation
    after: Reservation
    lines_before: Lines = NO_LINES
    lines_after: Lines = NO_LINES

    def changed_lines(self) -> Iterator[tuple[Place, Line, Line]]:
        """Each place whose line differs, with the line before and after. One that is absent has no units."""
        absent = Line(0)
        for place in {**self.lines_before, **self.lines_after}:
            before, after = self.lines_before.get(place, absent), self.lines_after.get(place, absent)
            if before != after:
                yield place, before, after


def freed_places(changes: Iterable[ReservationUpdate]) -> set[Place]:
    return {place for change in changes for place, old, new in change.changed_lines() if new.held < old.held}


class StockAction(Enum):
    KEEP = auto()
    # If the stock is not there, the reservation stays as it was.
    TAKE = auto()
    GIVE_BACK = auto()


class Move(NamedTuple):
    status: Status
    stock: StockAction = StockAction.KEEP


def on_reserve(status: Status | None) -> Move:
    return Move(Status.HELD, StockAction.TAKE) if status in (None, Status.EXPIRED) else Move(status)


def on_change(status: Status) -> Move:
    return Move(status, StockAction.TAKE if status is Status.HELD else StockAction.KEEP)


def on_confirm(status: Status) -> Move:
    if status is Status.EXPIRED:
        return Move(Status.CONFIRMED, StockAction.TAKE)
    return Move(Status.CONFIRMED if status is Status.HELD else status)


def may_be_backordered(status: Status | None, lines: Lines) -> bool:
    """Whether the reservation can become a backorder: not once it has ended, or has shipped or released any units."""
    if status is Status.CONFIRMED:
        return not any(line.shipped or line.released for line in lines.values())
    return status in (None, Status.HELD, Status.EXPIRED)


def on_release(status: Status | None) -> Move:
    if status in (Status.HELD, Status.CONFIRMED):
        return Move(Status.RELEASED, StockAction.GIVE_BACK)
    return Move(Status.CONSUMED if status is Status.CONSUMED else Status.RELEASED)


def after_release(lines: Lines, status: Status) -> Status:
    """Units that have shipped stay held until they are consumed."""
    if any(line.held for line in lines.values()):
        return status
    return Status.CONSUMED if any(line.consumed for line in lines.values()) else Status.RELEASED


def after_dispatch(lines: Lines, status: Status | None) -> Status | None:
    """A reservation that had ended is confirmed again if released units have left after all."""
    if status in (None, Status.HELD) or not any(line.shipped for line in lines.values()):
        return status
    return after_release(lines, Status.CONFIRMED)


def on_expiry(status: Status) -> Move:
    return Move(Status.EXPIRED, StockAction.GIVE_BACK) if status is Status.HELD else Move(status)
