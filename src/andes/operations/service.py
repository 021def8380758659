from datetime import time, timedelta

from andes.channels import Channels
from andes.hosting import Host
from andes.operations import reports
from andes.operations.api import OperationsApi
from andes.operations.audit import Audit
from andes.operations.inspector import Inspector
from andes.operations.recovering import Recovering
from andes.operations.reports import CHECK, RECONCILIATION, Reports
from andes_contracts.routes import bind_operations

TABLES = ("andes.operations",)


def mount(host: Host, inspector: Inspector, channels: Channels, nightly_at: time) -> None:
    audit = Audit(host)
    reporting = Reports(host, inspector, audit, nightly_at)
    host.repeat("timetable", timedelta(hours=1), reporting.keep_timetable)
    host.work(RECONCILIATION, reporting.run_reconciliation, at_once=1)
    host.work(CHECK, reporting.run_check, at_once=1)
    host.prune("reports", reports.prune)
    host.offer(reporting, to="operations")
    host.offer(Recovering(host, inspector, audit, reporting), to="operations")
    host.answer(bind_operations(OperationsApi(host, inspector, channels, audit, reporting)))
