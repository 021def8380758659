"""Mounts the operations service on a host."""

from datetime import time, timedelta

from andes.platform.host import Host
from andes.services.operations.api.operations import OperationsApi
from andes.services.operations.api.stores import StoresApi
from andes.services.operations.api.submissions import SubmissionsApi
from andes.services.operations.audit import Audit
from andes.services.operations.inspector import Inspector
from andes.services.operations.jobs import CHECK, RECONCILIATION, ReportJobs
from andes.services.operations.reports import Reports
from andes.services.operations.repository.audit import AuditRepository
from andes.services.operations.repository.checkpoints import CheckpointRepository
from andes.services.operations.repository.reports import ReportRepository
from andes.services.operations.repository.submissions import SubmissionRepository
from andes.services.operations.restore import Restore
from andes.services.operations.retention import RETENTION_JOB, SWEEP_EVERY, RetentionJobs
from andes.services.operations.rpc import ReconciliationService, RecoveryService
from andes.shared.channels import Channels
from andes_contracts.routes import bind_operations, bind_stores, bind_submissions

TABLES = ("andes.services.operations",)


def mount(
    host: Host,
    inspector: Inspector,
    channels: Channels,
    nightly_at: time,
    retention_days: int | None,
    rolling_pass_orders: int,
) -> None:
    clock = host.clock
    repository = ReportRepository(host.database)
    audit = Audit(AuditRepository(host.database), clock)
    reports = Reports(repository, inspector, clock)
    jobs = ReportJobs(repository, reports, clock, nightly_at)
    host.attention.append(reports.concerns)
    host.repeat("timetable", timedelta(hours=1), jobs.ensure_nightly_job)
    host.add_worker(RECONCILIATION, jobs.run_reconciliation, at_once=1)
    host.add_worker(CHECK, jobs.run_check, at_once=1)
    retention = RetentionJobs(repository, inspector, audit, clock, retention_days)
    host.repeat("retention sweeps", SWEEP_EVERY, retention.start_sweeps)
    host.add_worker(RETENTION_JOB, retention.sweep_page, at_once=1)
    host.prune("reports", lambda _, now: repository.prune(now))
    checkpoints = CheckpointRepository(host.database)
    reconciliations = ReconciliationService(repository, checkpoints, reports, audit, clock, rolling_pass_orders)
    host.add_rpc(reconciliations, to="operations")
    host.add_rpc(RecoveryService(Restore(repository, inspector, audit, reports), inspector, clock), to="operations")
    submissions = SubmissionRepository(host.database)
    host.prune("submissions", lambda _, now: submissions.prune(now))
    host.add_routes(bind_submissions(SubmissionsApi(submissions, clock)))
    host.add_routes(bind_stores(StoresApi(inspector, audit)))
    host.add_routes(bind_operations(OperationsApi(clock, inspector, channels, audit, repository, jobs)))
