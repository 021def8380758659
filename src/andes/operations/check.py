"""`andes check`: proves the invariants on live data."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import timedelta

from andes.operations import invariants
from andes.operations.inspector import Inspector
from andes.rpc.client import calling
from andes.runtime.faults import Unavailable
from andes_contracts.rpc.andes.inspection import v1

PATIENCE = timedelta(minutes=5)
_SECOND_LOOK_SECONDS = 1


@dataclass(frozen=True)
class Verdict:
    name: str
    claim: str
    violations: list[str]
    # Why it could not be judged, which also fails the check.
    unknown: str | None = None

    @property
    def holds(self) -> bool:
        return not self.violations and not self.unknown


@dataclass(frozen=True)
class Report:
    orders: int
    verdicts: list[Verdict]
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(verdict.holds for verdict in self.verdicts)


async def check(inspector: Inspector, patience: timedelta = PATIENCE) -> Report:
    """Services are read one after another, so only what a second look also finds is reported."""
    first = await _look(inspector, patience)
    if not any(verdict.violations for verdict in first.verdicts):
        return first
    await asyncio.sleep(_SECOND_LOOK_SECONDS)
    second = await _look(inspector, patience)
    # Figures move under load, so findings are matched by what they are about.
    subjects = {(v.name, _subject(text)) for v in first.verdicts for text in v.violations}
    lasting = [
        replace(v, violations=[text for text in v.violations if (v.name, _subject(text)) in subjects])
        for v in second.verdicts
    ]
    return replace(second, verdicts=lasting)


def _subject(violation: str) -> str:
    return violation.partition(" ")[0]


async def _look(inspector: Inspector, patience: timedelta) -> Report:
    # Orders first: whatever an order's status says has happened is then there to be found.
    orders = await inspector.all_orders()
    with calling("inventory"):
        pages = inspector.inventory.list_reservations(v1.ListReservationsRequest())
        reservations = {r.order_id: r async for page in pages for r in page.reservations}
        levels = [x async for x in inspector.inventory.list_unbalanced_levels(v1.ListUnbalancedLevelsRequest())]
    with calling("flows"):
        requests = [request async for request in inspector.flows.list_stuck_requests(v1.ListStuckRequestsRequest())]
    backlogs = await inspector.backlogs(v1.ListBacklogsRequest(patience))
    letters = await inspector.dead_letters()
    try:
        charges, no_ledger = await inspector.ledger(), None
    except Unavailable as error:
        charges, no_ledger = {}, f"the ledger could not be read ({error})"
    charged = [] if no_ledger else orders
    verdicts = [
        Verdict(
            "reservations",
            "Reserved stock equals the live reservations",
            list(invariants.unmatched_stock(levels, orders, reservations)),
        ),
        Verdict(
            "no-oversell",
            "Nothing was promised beyond stock",
            list(invariants.oversold(levels, orders, reservations, patience)),
        ),
        Verdict(
            "one-charge",
            "Each confirmed order has exactly one charge of its total",
            list(invariants.wrong_charges(charged, charges)),
            no_ledger,
        ),
        Verdict(
            "cancelled-refunded",
            "No cancelled order has a net charge",
            list(invariants.unrefunded(charged, charges)),
            no_ledger,
        ),
        Verdict(
            "refunds",
            "Refunds stay within what was paid, and match the gateway's",
            list(invariants.wrong_refunds(charged, charges)),
            no_ledger,
        ),
        Verdict(
            "no-lost-order",
            "Every charge and confirmed reservation has its order",
            list(invariants.lost(orders, reservations, charges)),
        ),
        Verdict(
            "nothing-stuck",
            "No order, request, event or dead letter is stuck",
            [*invariants.stuck(orders, backlogs, letters, patience), *invariants.stuck_requests(requests)],
        ),
    ]
    notes = [invariants.describe_shortfall(x) for x in levels if invariants.is_being_recounted(x, patience)]
    return Report(len(orders), verdicts, notes)
