"""`andes check`: proves the invariants on live data."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from datetime import timedelta

from andes.platform.rpc.client import calling
from andes.platform.rpc.conversions import to_model
from andes.services.operations import runs
from andes.services.operations.attention import attention_list, gather_concerns
from andes.services.operations.domain import invariants
from andes.services.operations.domain.check_report import Report, Verdict
from andes.services.operations.domain.invariants import Violation
from andes.services.operations.domain.scope import Scope, Watched
from andes.services.operations.fan_out import FanOut
from andes.services.operations.inspector import Inspector
from andes.services.operations.spool import OrderBatch, open_spool
from andes.shared.attention import STUCK_AFTER
from andes.shared.errors import Unavailable
from andes.shared.phrases import Phrase, phrase, phrase_of
from andes_contracts.enums import AttentionKind
from andes_contracts.models import AttentionItem, Coverage
from andes_contracts.rpc.andes.inspection import v1

_SECOND_LOOK_SECONDS = 1
_CLAIMS = {
    "reservations": phrase("Reserved stock equals the live reservations"),
    "no-oversell": phrase("Nothing was promised beyond stock"),
    "one-charge": phrase("Each confirmed order has exactly the one charge that its payment calls for"),
    "cancelled-refunded": phrase("No cancelled order has a net charge"),
    "refunds": phrase("Refunds stay within what was paid, and match the gateway's"),
    "refund-amounts": phrase("No unit is refunded twice, and cancelled units are refunded at the price paid"),
    "money-owed": phrase("No money is owed since a refund or a capture failed"),
    "no-lost-order": phrase("Every charge and confirmed reservation has its order"),
    "nothing-stuck": phrase("No order, request, event or dead letter is stuck"),
}
_NEED_THE_LEDGER = ("one-charge", "cancelled-refunded", "refunds", "no-lost-order")


@dataclass(frozen=True)
class _Findings:
    """What one look at the services found. The dictionaries are keyed by the invariant's name."""

    orders: int
    violations: dict[str, list[Violation]]
    unknown: dict[str, Phrase]
    notes: list[str]
    watched: Watched


async def check(inspector: Inspector, patience: timedelta = STUCK_AFTER, *, full: bool = False) -> Report:
    """Reports only the violations that two looks both find.

    The services are read one after another, so an order that moves on meanwhile can look wrong for a moment.
    """
    run = await runs.plan(inspector, "check", inspector.payments.get_ledger_support, full=full)
    found = first = await _look(inspector, patience, run.scope)
    # Figures move under load, so the two looks are matched by what each violation is about.
    suspects = {(name, each.subject) for name, violations in first.violations.items() for each in violations}
    if suspects:
        await asyncio.sleep(_SECOND_LOOK_SECONDS)
        found = await _look(inspector, patience, run.scope and Scope(watched=first.watched))
    unknown = first.unknown | found.unknown
    if unknown.keys().isdisjoint(_NEED_THE_LEDGER):
        await runs.finish(inspector, run, found.watched)
    else:
        await runs.finish(inspector, run, {**found.watched, **first.watched}, is_complete=False)
    verdicts = []
    for name, claim in _CLAIMS.items():
        lasting = [each for each in found.violations[name] if (name, each.subject) in suspects]
        verdicts.append(Verdict(name, claim, lasting, unknown.get(name)))
    partial = to_model(Coverage, run.coverage) if run.coverage else None
    return Report(max(first.orders, found.orders), verdicts, found.notes, await _attention(inspector), partial)


async def _look(inspector: Inspector, patience: timedelta, scope: Scope | None) -> _Findings:
    found: dict[str, list[Violation]] = {name: [] for name in _CLAIMS}
    unknown: dict[str, Phrase] = {}
    watched: dict[str, dict[str, str]] = {}
    with open_spool(inspector, scope) as spool:
        # Orders are read first, so that any reservation or charge that a status implies exists when we read the rest.
        await spool.read_orders()
        await spool.read_reservations()
        with calling("inventory"):
            levels = [x async for x in inspector.inventory.list_unbalanced_levels(v1.ListUnbalancedLevelsRequest())]
        unknown |= await _unknown_unless(spool.read_ledger())
        found["reservations"] += invariants.unmatched_stock(levels, [], {})
        found["no-oversell"] += invariants.oversold(levels, [], {}, patience)
        notes = [str(invariants.shortfall(x)) for x in levels if invariants.is_being_recounted(x, patience)]
        async for part in spool.batches():
            await spool.complete_reservations(part)
            if not unknown:
                unknown |= await _unknown_unless(spool.complete_ledger(part))
            wrong = _violations(part, patience, has_ledger=not unknown)
            for name, violation in wrong:
                found[name].append(violation)
            watched |= part.to_watch(violation.subject for _, violation in wrong)
    try:
        found["nothing-stuck"] += await _stuck_work(inspector, patience)
    except Unavailable as error:
        unknown["nothing-stuck"] = phrase("a service did not answer ({reason})", reason=phrase_of(error))
    return _Findings(spool.counts["orders"], found, unknown, notes, watched)


async def _unknown_unless(ledger_is_read: Awaitable[None]) -> dict[str, Phrase]:
    """Awaits a read of the gateways' ledgers. If it fails, returns the invariants that cannot be judged, and why."""
    try:
        await ledger_is_read
    except Unavailable as error:
        why = phrase("the ledger could not be read ({reason})", reason=phrase_of(error))
        return dict.fromkeys(_NEED_THE_LEDGER, why)
    return {}


def _violations(part: OrderBatch, patience: timedelta, *, has_ledger: bool) -> list[tuple[str, Violation]]:
    """What is wrong with these orders, each with its invariant's name."""
    charged = part.orders if has_ledger else []
    by_name = {
        "reservations": invariants.unmatched_stock([], part.orders, part.reservations),
        "no-oversell": invariants.oversold([], part.orders, part.reservations, patience),
        "one-charge": invariants.wrong_charges(charged, part.charges),
        "cancelled-refunded": invariants.unrefunded(charged, part.charges),
        "refunds": invariants.wrong_refunds(charged, part.charges),
        "refund-amounts": invariants.mispriced_refunds(part.orders),
        "money-owed": invariants.money_owed(part.orders),
        "no-lost-order": invariants.lost(part.orders, part.reservations, part.charges),
        "nothing-stuck": invariants.stuck(part.orders, [], [], patience),
    }
    return [(name, violation) for name, violations in by_name.items() for violation in violations]


async def _stuck_work(inspector: Inspector, patience: timedelta) -> list[Violation]:
    """All that is stuck, apart from orders."""
    with calling("flows"):
        requests = [x async for x in inspector.flows.list_stuck_requests(v1.ListStuckRequestsRequest())]
    backlogs, letters = await inspector.backlogs(v1.ListBacklogsRequest(patience)), await inspector.dead_letters()
    return [
        *invariants.stuck([], backlogs, letters, patience),
        *invariants.stuck_requests(requests),
        *invariants.held_reads(await inspector.held_reads()),
    ]


async def _attention(inspector: Inspector) -> list[AttentionItem]:
    """The overview's list, without the verdict of the check before this one."""
    fan_out = FanOut()
    concerns = [x for x in await gather_concerns(inspector, fan_out) if x.kind != AttentionKind.CHECK_FAILED]
    return attention_list(concerns, fan_out.unavailable)
