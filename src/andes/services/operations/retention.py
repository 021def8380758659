"""Erases personal data once it has been kept for `retention.personal_data_days`.

One job sweeps the orders, and another the requests. Each run handles one page, and then schedules the next with its
place in the payload. So only one replica sweeps at a time, and after a crash another goes on from the same page. Each
sweep starts from the oldest record that still holds data, so it also finds what was skipped, or restored from a backup.
"""

from datetime import datetime, timedelta

from andes.platform.jobs import Job
from andes.platform.runtime.clock import Clock
from andes.services.operations.audit import Audit
from andes.services.operations.inspector import Inspector
from andes.services.operations.repository.reports import ReportRepository
from andes.services.operations.rpc_errors import LONG_SECONDS, errors_as_problems
from andes.shared.caller import RETENTION
from andes_contracts.rpc.andes.operations import v1

RETENTION_JOB = "retention"
SWEEP_EVERY = timedelta(hours=1)
PAGE_SIZE = 100
# Between pages, so that a sweep through years of orders leaves the databases time for open ones.
_PAUSE = timedelta(milliseconds=200)
_ORDERS, _REQUESTS = "orders", "requests"


class RetentionJobs:
    def __init__(
        self, repository: ReportRepository, inspector: Inspector, audit: Audit, clock: Clock, days: int | None
    ) -> None:
        self._repository = repository
        self._inspector = inspector
        self._audit = audit
        self._clock = clock
        self._days = days

    async def start_sweeps(self) -> None:
        """Every replica calls this. A sweep that is under way keeps its place."""
        if self._days is not None:
            for key in (_ORDERS, _REQUESTS):
                await self._repository.ensure_job(RETENTION_JOB, key, self._clock.now())

    async def sweep_page(self, job: Job) -> None:
        if self._days is None:
            # The setting was removed during a sweep, which ends here.
            return
        cutoff = self._clock.now() - timedelta(days=self._days)
        page = v1.ListExpiredRequest(cutoff, _from_payload(job.payload) if job.payload else None, PAGE_SIZE)
        records = await (self._sweep_orders(page) if job.key == _ORDERS else self._sweep_requests(page))
        if len(records) == PAGE_SIZE:
            next_run = {RETENTION_JOB: self._clock.now() + _PAUSE}
            await self._repository.schedule_jobs(job.key, next_run, _to_payload(records[-1]))

    async def _sweep_orders(self, page: v1.ListExpiredRequest) -> list[v1.ExpiredRecord]:
        async with errors_as_problems("orders", seconds=LONG_SECONDS):
            orders = (await self._inspector.order_retention.list_expired_orders(page)).records
        if not orders:
            return []
        order_ids = [order.id for order in orders]
        async with errors_as_problems("flows"):
            asked = v1.ListOrdersInUseRequest(order_ids, page.cutoff)
            in_use = await self._inspector.request_retention.list_orders_in_use(asked)
        if unused := sorted(set(order_ids) - set(in_use.order_ids)):
            # This is refused if one of them has just changed. The job is then retried, and lists the page without it.
            await self._erase_orders(v1.EraseExpiredOrdersRequest(unused, page.cutoff))
        return orders

    async def _erase_orders(self, orders: v1.EraseExpiredOrdersRequest) -> None:
        reason = f"retention.personal_data_days = {self._days}"
        async with self._audit.record(RETENTION, "ERASE", *orders.order_ids, reason=reason) as recording:
            # Orders are erased last, so that if this fails halfway, they are listed again.
            async with errors_as_problems("flows", seconds=LONG_SECONDS):
                await self._inspector.request_erasure.erase_requests(v1.OrderIds(orders.order_ids))
            async with errors_as_problems("orders", seconds=LONG_SECONDS):
                erased = await self._inspector.order_retention.erase_expired_orders(orders)
            if not erased.order_ids:
                # This replica stalled for so long that another took the page over.
                recording.changed_nothing()

    async def _sweep_requests(self, page: v1.ListExpiredRequest) -> list[v1.ExpiredRecord]:
        """Erases the requests that no order's erasure will cover: they have no order, or it is already erased."""
        async with errors_as_problems("flows", seconds=LONG_SECONDS):
            requests = (await self._inspector.request_retention.list_expired_requests(page)).records
        if not requests:
            return []
        async with errors_as_problems("orders"):
            their_orders = v1.OrderIds([request.order_id for request in requests if request.order_id])
            unerased = await self._inspector.order_retention.list_unerased_orders(their_orders)
        alone = v1.RequestIds([request.id for request in requests if request.order_id not in unerased.order_ids])
        async with errors_as_problems("flows", seconds=LONG_SECONDS):
            await self._inspector.request_retention.erase_expired_requests(alone)
        return requests


def _to_payload(last: v1.ExpiredRecord) -> str:
    assert last.updated_at is not None
    return f"{last.updated_at.isoformat()} {last.id}"


def _from_payload(payload: str) -> v1.ExpiredRecord:
    updated_at, record_id = payload.split()
    return v1.ExpiredRecord(datetime.fromisoformat(updated_at), record_id)
