"""Tries the calls that only read from the OMS."""

from andes.adapters.kit import OmsDriver, OmsOrder
from andes.adapters.kit.probe import SAMPLES, ProbeReport, Sample
from andes.adapters.oms.client import missing_methods
from andes.adapters.oms.status_log import StatusLog

_MEND_FIND = "Make `find` search by the field in which the OMS keeps our order id."
_NO_SUCH_ORDER = "ord_00000000000000000000000000"


async def probe(driver: OmsDriver) -> ProbeReport:
    report, log, known = ProbeReport(), StatusLog(driver), []
    for key, method in missing_methods(type(driver), driver.settings).items():
        report.fail(key, f"the driver has no {method}", f"Add that method, or set {key} = false.")
    with report.trying("changes"):
        rows = (await log.fetch(None)).rows
        report.translate("changes", rows, log.translate)
        known += [row.key for row in rows if row.key.startswith("ord_")]
    with report.trying("orders"):
        if pages := driver.orders():
            ours = [order for order in await anext(pages, ()) if order.order_id.startswith("ord_")]
            report.samples += [_sample("orders", order) for order in ours[:SAMPLES]]
            known = [order.order_id for order in ours] + known
    if not driver.is_idempotent:
        with report.trying("find"):
            await _try_lookups(driver, known[0] if known else None, report)
    report.unchecked.append("the calls that create or change an order, since they would write")
    return report


async def _try_lookups(driver: OmsDriver, known: str | None, report: ProbeReport) -> None:
    if await driver.find(_NO_SUCH_ORDER):
        report.fail("find", "it finds an order that does not exist, so none would be sent", _MEND_FIND)
    if known is None:
        report.unchecked.append("find: the OMS showed no order of ours to look up")
    elif held := await driver.find(known):
        report.samples += [_sample("find", order) for order in held]
    else:
        report.fail("find", f"it misses {known}, which the OMS has, so orders could be sent twice", _MEND_FIND)


def _sample(call: str, order: OmsOrder) -> Sample:
    return Sample(call, {name: value for name, value in order._asdict().items() if value is not None})
