"""Runs reconciliation each night and on request, and keeps its reports."""

from datetime import UTC, datetime, time, timedelta

import structlog
from grpclib import GRPCError, Status

from andes.hosting import Host
from andes.operations.inspector import Inspector
from andes.operations.reconciling import reconcile
from andes.storage import jobs
from andes.storage.database import Database
from andes_contracts.rpc.andes.operations import v1

log = structlog.get_logger()
TABLES = ("andes.operations",)
NIGHTLY = "reconciliation"
REPORTS_KEPT_FOR = timedelta(days=90)


def mount(host: Host, inspector: Inspector, nightly_at: time) -> None:
    reconciliations = _Reconciliations(host, inspector, nightly_at)
    host.repeat("timetable", timedelta(hours=1), reconciliations.keep_timetable)
    host.work(NIGHTLY, reconciliations.run_nightly, at_once=1)
    host.prune("reports", _prune)
    host.offer(reconciliations, to="operations")


class _Reconciliations(v1.ReconciliationServiceBase):
    def __init__(self, host: Host, inspector: Inspector, nightly_at: time) -> None:
        self._database = host.database
        self._clock = host.clock
        self._inspector = inspector
        self._nightly_at = nightly_at

    def _next_night(self) -> datetime:
        now = self._clock.now()
        tonight = datetime.combine(now.date(), self._nightly_at, self._nightly_at.tzinfo or UTC)
        return next(night for days in (-1, 0, 1, 2) if (night := tonight + timedelta(days=days)) > now)

    async def keep_timetable(self) -> None:
        """Every replica asks for the same job, so there is one."""
        async with self._database.transaction() as tx:
            jobs.ensure(tx, NIGHTLY, "nightly", self._next_night())

    async def run_nightly(self, job: jobs.Job) -> None:
        async with self._database.turn(NIGHTLY):
            # A job can run twice.
            since = self._next_night() - timedelta(days=1)
            if not await self._database.row("SELECT 1 FROM reconciliations WHERE nightly AND started_at >= $1", since):
                await self._run(nightly=True, dry_run=False)
        async with self._database.transaction() as tx:
            jobs.schedule(tx, NIGHTLY, job.key, self._next_night())

    async def reconcile(self, message: v1.ReconcileRequest) -> v1.Reconciliation:
        async with self._database.turn(NIGHTLY):
            return await self._run(nightly=False, dry_run=message.dry_run)

    async def get_last_reconciliation(self, message: v1.GetLastReconciliationRequest) -> v1.Reconciliation:
        stored = await self._database.value("SELECT report FROM reconciliations ORDER BY id DESC LIMIT 1")
        if stored is None:
            raise GRPCError(Status.NOT_FOUND, "no reconciliation has run yet")
        return v1.Reconciliation.parse(stored)

    async def _run(self, *, nightly: bool, dry_run: bool) -> v1.Reconciliation:
        started_at = self._clock.now()
        report = await reconcile(self._inspector, dry_run=dry_run)
        report.started_at, report.nightly = started_at, nightly
        await self._database.execute(
            "INSERT INTO reconciliations (started_at, nightly, report) VALUES ($1, $2, $3)",
            started_at,
            nightly,
            bytes(report),
        )
        if nightly and report.unresolved:
            log.error("reconciliation left differences", alert=True, unresolved=report.unresolved)
        return report


async def _prune(database: Database, now: datetime) -> None:
    await database.prune("reconciliations", "started_at < $1", now - REPORTS_KEPT_FOR)
