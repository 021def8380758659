"""Compares Andes with the retailer's systems, each asked through its adapter, and repairs what is safe."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from andes.platform.rpc.client import calling, refusals_as_user_errors
from andes.platform.runtime.loops import paced
from andes.services.operations import runs, store_sales
from andes.services.operations.domain import comparisons
from andes.services.operations.domain.comparisons import Difference, Repair
from andes.services.operations.domain.scope import Scope, Watched
from andes.services.operations.inspector import Inspector
from andes.services.operations.reconciliation import catalogue
from andes.services.operations.reconciliation.sorted_merge import side_by_side
from andes.services.operations.spool import open_spool
from andes.shared.errors import Unavailable, UserError
from andes.shared.phrases import phrase
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations.v1 import OrderRequest, Place, Reconciliation, RepublishStockRequest

MOST_LISTED = 10_000
_SECOND_LOOK_SECONDS = 1
_PLACES_AT_ONCE = 1000

# How many things were compared, and what differs.
Comparison = tuple[int, list[Difference]]
# Compares the orders in a scope with one system, and also returns those that the next run must read again.
CompareOrders = Callable[[Inspector, Scope | None], Awaitable[tuple[int, list[Difference], Watched]]]


async def reconcile(inspector: Inspector, *, dry_run: bool, full: bool = False) -> Reconciliation:
    report, findings = Reconciliation(), []

    async def by_order(area: str, compare: CompareOrders, ask_support: runs.AskSupport) -> Comparison:
        run = await runs.plan(inspector, area, ask_support, full=full)
        comparison = await _compare_orders_twice(compare, inspector, run)
        if run.coverage:
            report.partial[area] = run.coverage
        return comparison

    areas: dict[str, Callable[[], Awaitable[Comparison]]] = {
        "prices": lambda: _compare_twice(catalogue.compare, inspector),
        "stock": lambda: _compare_twice(_stock, inspector),
        "charges": lambda: by_order("charges", _charges, inspector.payments.get_ledger_support),
        "orders": lambda: by_order("orders", _orders, inspector.oms.get_oms_support),
    }
    for area, compare in areas.items():
        if area == "charges" or inspector.has({"prices": "erp", "stock": "wms", "orders": "oms"}[area]):
            try:
                report.compared[area], differences = await compare()
                findings += await _repair(inspector, [d._replace(repair=None) if dry_run else d for d in differences])
            except Unavailable as error:
                findings.append(comparisons.not_compared(area, phrase("all"), error))
    findings += await store_sales.differences(inspector)
    report.repaired = sum(finding.repair is not None for finding in findings)
    report.unresolved = len(findings) - report.repaired
    listed = sorted(findings, key=lambda finding: finding.repair is not None)[:MOST_LISTED]
    report.findings = [difference.as_finding() async for difference in paced(listed)]
    return report


async def _compare_twice(compare: Callable[[Inspector], Awaitable[Comparison]], inspector: Inspector) -> Comparison:
    """Keeps only the differences that both looks find, since data can change between the reads of the two sides."""
    compared, first = await compare(inspector)
    if not first:
        return compared, first
    await asyncio.sleep(_SECOND_LOOK_SECONDS)
    compared, second = await compare(inspector)
    return compared, _in_both(first, second)


async def _compare_orders_twice(compare: CompareOrders, inspector: Inspector, run: runs.ReportRun) -> Comparison:
    """Like `_compare_twice`. An order that differs stays watched until a later run finds that it was repaired."""
    compared, differences, watched = await compare(inspector, run.scope)
    if differences:
        await asyncio.sleep(_SECOND_LOOK_SECONDS)
        _, second, watched = await compare(inspector, run.scope and Scope(watched=watched))
        differences = _in_both(differences, second)
    await runs.finish(inspector, run, watched)
    return compared, differences


def _in_both(first: list[Difference], second: list[Difference]) -> list[Difference]:
    before = set(first)
    return [difference for difference in second if difference in before]


async def _stock(inspector: Inspector) -> Comparison:
    """Compares inventory with the WMS. Both listings are sorted, so they are merged without being held in memory."""
    compared, differences = 0, []
    with calling("the WMS adapter"):
        sides = [_levels(inspector.inventory.list_levels), _levels(inspector.wms.list_counts)]
        async for ours, theirs in side_by_side(sides, lambda level: (level.sku, level.location_id)):
            compared += 1
            if difference := comparisons.of_stock(ours, theirs):
                differences.append(difference)
    return compared, differences


async def _levels(call: Callable[[v1.ListLevelsRequest], AsyncIterator[v1.LevelPage]]) -> AsyncIterator[v1.Level]:
    async for page in call(v1.ListLevelsRequest()):
        for level in page.levels:
            yield level


async def _charges(inspector: Inspector, scope: Scope | None) -> tuple[int, list[Difference], Watched]:
    found, watched = list[Difference](), dict[str, dict[str, str]]()
    with open_spool(inspector, scope) as spool:
        await spool.read_orders()
        await spool.read_ledger()
        async for part in spool.batches():
            await spool.complete_ledger(part)
            found += (differences := list(comparisons.of_charges(part.orders, part.charges)))
            watched |= part.to_watch(each.subject for each in differences)
    return spool.counts["charges"], found, watched


async def _orders(inspector: Inspector, scope: Scope | None) -> tuple[int, list[Difference], Watched]:
    found = list[Difference]()
    with open_spool(inspector, scope) as spool:
        await spool.read_orders()
        await spool.read_oms()
        async for part in spool.batches():
            await spool.complete_oms(part)
            found += comparisons.of_orders(part.orders, part.in_oms)
    return spool.counts["orders"], found, {each.subject: {} for each in found}


async def _repair(inspector: Inspector, differences: list[Difference]) -> list[Difference]:
    """Returns the differences again, each without its repair if that was refused."""
    differences = await catalogue.repair(inspector, differences)
    places = [Place(*d.key) for d in differences if d.repair is Repair.REPUBLISH_STOCK]
    for start in range(0, len(places), _PLACES_AT_ONCE):
        with calling("the WMS adapter"):
            await inspector.stock_repairs.republish_stock(
                RepublishStockRequest(places[start : start + _PLACES_AT_ONCE])
            )
    by_order = {
        Repair.RECHECK_CHARGE: inspector.payment_repairs.recheck_charge,
        Repair.RECHECK_REFUNDS: inspector.payment_repairs.recheck_charge,
        Repair.REGISTER_AGAIN: inspector.order_repairs.retry_registration,
    }
    for position, difference in enumerate(differences):
        if difference.repair in by_order:
            try:
                with calling("the layer"), refusals_as_user_errors():
                    await by_order[difference.repair](OrderRequest(difference.subject))
            except UserError:
                differences[position] = difference._replace(repair=None)
    return differences
