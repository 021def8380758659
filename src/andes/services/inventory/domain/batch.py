"""Decides a batch of calls one after another, over the reservations and levels that the caller has locked."""

from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from andes.services.inventory.domain import availability, holds, refusals, sourcing
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain import reservations as rules
from andes.services.inventory.domain.availability import Level
from andes.services.inventory.domain.holds import Hold, Takeover
from andes.services.inventory.domain.lines import NO_LINES, Lines
from andes.services.inventory.domain.refusals import POOL, Cause, Refusal
from andes.services.inventory.domain.reservations import Move, Reservation, Status, StockAction
from andes.services.inventory.domain.sourcing import Basket, Rank
from andes.shared.channels import ChannelPolicy, Channels
from andes.shared.places import Place


class NoReservation(Exception):
    """The order has no reservation."""


class Action(Enum):
    RESERVE = auto()
    CONFIRM = auto()
    # Replaces the lines of a reservation that is held, and keeps its expiry.
    CHANGE = auto()


class Search(NamedTuple):
    """A basket whose locations are to be chosen among these places, once they are locked."""

    basket: Basket
    ranks: Mapping[str, Rank]
    places: Collection[Place]


class Request(NamedTuple):
    order_id: str
    action: Action
    channel: str = ""
    # What to reserve. A Refusal here is returned as the answer, unless the request turns out to be a repeat.
    wanted: Lines | Search | Refusal = NO_LINES
    takeover: Takeover | None = None
    payment_method: str = ""

    @property
    def donor_id(self) -> str | None:
        """The reservation whose units the request takes over."""
        if self.action is Action.CHANGE:
            return self.order_id
        return self.takeover.hold_id if self.takeover else None


class Reserved(NamedTuple):
    reservation: Reservation
    # Empty when a HELD reservation is confirmed, since its lines have not changed.
    lines: Lines


Outcome = Reserved | Refusal


@dataclass
class Batch:
    channels: Channels
    reservations: dict[str, Reservation]
    # Only the reservations that `needs_lines` names have an entry at first.
    lines: dict[str, Lines]
    holds: dict[str, Hold]
    levels: dict[Place, Level] = field(default_factory=dict)
    unknown_locations: Collection[str] = ()

    def places_to_lock(self, request: Request) -> set[Place]:
        if move(request, self.reservations[request.order_id]).stock is not StockAction.TAKE:
            return set()
        wanted = self._wanted(request)
        places = () if isinstance(wanted, Refusal) else wanted.places if isinstance(wanted, Search) else wanted
        return {*places, *self._held_for(request)}

    def decide(self, request: Request, now: datetime) -> Generator[int, None, Outcome]:
        """A request gets all of its units or none. While it searches, it yields as `sourcing.choose` does."""
        before = self.reservations[request.order_id]
        policy, (status, stock) = self.channels[before.channel], move(request, before)
        if stock is StockAction.TAKE:
            takeover = request.takeover
            if takeover and (cause := holds.why_refused(self.holds.get(takeover.hold_id), takeover)):
                return Refusal(cause)
            lines = yield from self._lines_to_take(request, policy, now)
            if isinstance(lines, Refusal):
                return lines
            if takeover:
                self._end_hold(takeover)
            self._set_lines(request.order_id, lines)
        is_renewed = status is Status.HELD and request.action is Action.RESERVE
        expires_at = now + policy.reservation_time_for(request.payment_method) if is_renewed else before.expires_at
        after = self.reservations[request.order_id] = Reservation(request.order_id, before.channel, status, expires_at)
        return Reserved(after, self.lines.get(request.order_id, {}))

    def _wanted(self, request: Request) -> Lines | Search | Refusal:
        """What to reserve. An expired reservation takes its old lines again, since its order may already show them.

        Only a confirmation may ask for other lines, because orders then updates its allocations from the answer.
        """
        is_sourced_again = request.action is Action.CONFIRM and request.wanted
        if self.reservations[request.order_id].status is Status.EXPIRED and not is_sourced_again:
            return line_rules.taken_again(self.lines[request.order_id])
        return request.wanted

    def _held_for(self, request: Request) -> Mapping[Place, int]:
        return line_rules.held(self.lines.get(request.donor_id, {})) if request.donor_id else {}

    def _lines_to_take(
        self, request: Request, policy: ChannelPolicy, now: datetime
    ) -> Generator[int, None, Lines | Refusal]:
        wanted, held = self._wanted(request), self._held_for(request)

        def takeable(place: Place) -> int:
            level = self.levels.get(place)
            return availability.takeable(place.sku, level, policy, now, held.get(place, 0)) if level else 0

        if isinstance(wanted, Refusal):
            return wanted
        if isinstance(wanted, Search):
            supply: dict[str, dict[str, int]] = {}
            for place in wanted.places:
                if units := takeable(place):
                    supply.setdefault(place.sku, {})[place.location_id] = units
                yield 1
            choice = yield from sourcing.choose(wanted.basket, wanted.ranks, supply, held)
            return refusals.for_stock({Place(sku, POOL): n for sku, n in choice.short.items()}, policy) or choice.lines
        if any(place.location_id in self.unknown_locations for place in wanted):
            return Refusal(Cause.UNKNOWN_STORE)
        quantities = {place: line.quantity for place, line in wanted.items()}
        # The cap limits what a channel may ask for. It is no reason to lose an order that is paid already.
        short = {} if request.action is Action.CONFIRM else refusals.over_the_cap(quantities, policy)
        short |= {place: units for place, quantity in quantities.items() if (units := takeable(place)) < quantity}
        return refusals.for_stock(short, policy) or wanted

    def _end_hold(self, takeover: Takeover) -> None:
        hold_id = takeover.hold_id
        self.holds[hold_id] = self.holds[hold_id]._replace(open_until=None, used_by=takeover.external_order_id)
        self.reservations[hold_id] = replace(self.reservations[hold_id], status=Status.RELEASED)
        self._set_lines(hold_id, line_rules.release_all(self.lines[hold_id]))

    def _set_lines(self, order_id: str, lines: Lines) -> None:
        freed = line_rules.held(self.lines.get(order_id, {}))
        freed.subtract(line_rules.held(lines))
        for place, units in freed.items():
            self.levels[place] = self.levels[place]._replace(unreserved=self.levels[place].unreserved + units)
        self.lines[order_id] = lines


def move(request: Request, reservation: Reservation) -> Move:
    if request.action is Action.RESERVE:
        return rules.on_reserve(reservation.status)
    if reservation.status is None:
        raise NoReservation
    return (rules.on_change if request.action is Action.CHANGE else rules.on_confirm)(reservation.status)


def needs_lines(request: Request, reservation: Reservation) -> bool:
    """Whether the stored lines must be read. A first reservation and an ordinary confirmation do not need them."""
    if request.action is Action.CONFIRM:
        return reservation.status is not Status.HELD
    return reservation.status is not None
