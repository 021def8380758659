"""What `andes recover` does: brings restored databases up to date, and then checks the result."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from datetime import datetime, timedelta

from grpclib import GRPCError, Status

from andes.platform.rpc.client import calling, refusals_as_user_errors
from andes.services.operations.audit import COMMAND_LINE, Audit
from andes.services.operations.inspector import Inspector
from andes.services.operations.reports import Reports
from andes.services.operations.repository.reports import ReportRepository
from andes.shared.errors import UserError
from andes_contracts import topics
from andes_contracts.rpc.andes.inspection.v1 import ListBacklogsRequest
from andes_contracts.rpc.andes.operations import v1
from andes_contracts.rpc.andes.operations.v1 import NoteKind, RecoveryNote

# We go back this far before the backup, for events that had been published by then but not yet applied.
MARGIN = timedelta(hours=1)
# These resume first, so that restored orders hear from payments and inventory before the OMS and the WMS tell them
# of parcels.
_RESUMED_FIRST = ["payments", "inventory", "orders"]
_SETTLING_SECONDS = 60
_LOOKS = 3
_ERASED_AT_ONCE = 100
# The most rounds to wait. It is more than the longest chain of a timer, a command, a job and an answer.
_HOPS = 12


def _progress(text: str) -> RecoveryNote:
    return RecoveryNote(text, NoteKind.PROGRESS)


async def settle(inspector: Inspector, services: Collection[str] | None = None) -> None:
    """Waits for the work that is due, and for what that sets off. What keeps failing is left for the check to name."""

    async def has_work(older_than: float) -> bool:
        backlogs = await inspector.backlogs(ListBacklogsRequest(timedelta(seconds=older_than)))
        return any(services is None or backlog.service in services for backlog in backlogs)

    deadline, quiet_looks = time.monotonic() + _SETTLING_SECONDS, 0
    # Feeds bring new work all the time, so we wait for a limited number of rounds and not for empty queues.
    for _ in range(_HOPS):
        began, quiet_looks = time.monotonic(), quiet_looks + 1
        while time.monotonic() < deadline and await has_work(time.monotonic() - began):
            quiet_looks = 0
            await asyncio.sleep(0.2)
        if quiet_looks == 2:
            return


class Restore:
    def __init__(self, repository: ReportRepository, inspector: Inspector, audit: Audit, reports: Reports) -> None:
        self._repository = repository
        self._inspector = inspector
        self._audit = audit
        self._reports = reports
        self._holds = {names: v1.HoldServiceStub(channel) for names, channel in inspector.processes.items()}

    async def run(self, restored: Collection[str], backup_time: datetime) -> AsyncGenerator[RecoveryNote, None]:
        since = backup_time - MARGIN
        async with self._repository.restore_lock():
            with calling("the layer"):
                is_resumed = await self._require_hold()
                async with self._audit.record(COMMAND_LINE, "RESTORE", *restored):
                    if is_resumed:
                        yield _progress("An earlier run has mended the databases, so this one only compares.")
                    else:
                        async for note in self._mend(restored, since):
                            yield note
                    await self._resume(_RESUMED_FIRST)
                    await self._resume([name for names in self._holds for name in names.split()])
                    async for note in self._erase_again(since):
                        yield note
                    for note in await self._verify():
                        yield note

    async def _require_hold(self) -> bool:
        """Raises unless every process is in recovery mode. Returns whether an earlier run has resumed any work."""
        holds = {names: await stub.get_hold(v1.GetHoldRequest()) for names, stub in self._holds.items()}
        if running := [names for names, hold in holds.items() if not hold.recovering]:
            reason = f"Start every process with ANDES_RECOVERING=true first. These were not: {'; '.join(running)}."
            raise GRPCError(Status.FAILED_PRECONDITION, reason)
        return any(hold.resumed for hold in holds.values())

    async def _mend(self, restored: Collection[str], since: datetime) -> AsyncIterator[RecoveryNote]:
        channel, moment = self._inspector.channel, v1.Since(since)
        orders = v1.OrderRecoveryServiceStub(channel("orders"))

        async def replay(service: str, *only: str) -> RecoveryNote:
            replayed = await v1.HoldServiceStub(channel(service)).replay(v1.ReplayRequest(service, since, list(only)))
            return _progress(f"{service} went through {replayed.messages:,} messages again.")

        if "payments" in restored:
            adopted = await v1.PaymentRecoveryServiceStub(channel("payments")).adopt_intents(moment)
            yield _progress(f"payments learnt of {adopted.intents:,} charges and attempts from the gateway.")
        if "orders" in restored:
            async for note in orders.recover_orders(moment):
                yield note
            yield _progress("orders has caught up with its events.")
        if "inventory" in restored:
            # Counts come first, then reservations, then dispatches, since each needs the one before.
            await replay("inventory", topics.STOCK_LEVELS.address, topics.STOCK_FILES.address)
            stock, count = v1.StockRecoveryServiceStub(channel("inventory")), 0
            async for page in orders.list_promises(moment):
                await stock.keep_promises(page)
                count += len(page.promises)
            yield _progress(f"inventory's reservations agree with {count:,} recent orders.")
            await v1.StoreRecoveryServiceStub(channel("inventory")).recover_stores(moment)
            yield _progress("inventory has caught up with the locations, and with their tills' sales.")
        for service in restored:
            if service != "orders":
                yield await replay(service)

    async def _resume(self, services: list[str]) -> None:
        for stub in self._holds.values():
            await stub.resume(v1.ResumeRequest(services))
        await settle(self._inspector, services)

    async def _erase_again(self, since: datetime) -> AsyncIterator[RecoveryNote]:
        erased = await self._audit.erased_since(since)
        # Retention may have erased a great many, so we go one by one only through a batch that is refused.
        for start in range(0, len(erased), _ERASED_AT_ONCE):
            batch = erased[start : start + _ERASED_AT_ONCE]
            if await self._erase(batch):
                for order_id in batch:
                    if refusal := await self._erase([order_id]):
                        yield RecoveryNote(f"{order_id} had been erased, and must be again: {refusal}.", NoteKind.LOSS)

    async def _erase(self, order_ids: list[str]) -> UserError | None:
        """Returns the refusal, if there is one."""
        try:
            with refusals_as_user_errors():
                await self._inspector.request_erasure.erase_requests(v1.OrderIds(order_ids))
                await self._inspector.customers.erase_orders(v1.OrderIds(order_ids))
        except UserError as refusal:
            return refusal
        return None

    async def _verify(self) -> list[RecoveryNote]:
        """Reconciles and checks every order, since a restore can have changed any, and returns what is still wrong.

        It may reconcile several times, because a repair takes a moment to show. So does a poll that brings the
        parcels which were shipped after the backup.
        """
        for _ in range(_LOOKS):
            report = await self._reports.reconcile(full=True)
            await settle(self._inspector)
            # A parcel may have come before its order was confirmed again.
            letters = await self._inspector.dead_letters()
            failures = [await self._inspector.replay_dead_letter(x.service, x.id, discard=False) for x in letters]
            if not report.repaired and all(failures):
                break
        found = [f"{f.subject} {f.difference}" for f in report.findings]
        proof = await self._reports.check(full=True)
        for verdict in proof.verdicts:
            found += [*verdict.violations, *filter(None, [verdict.unknown])]
        return [RecoveryNote(f"{text}.", NoteKind.UNSETTLED) for text in dict.fromkeys([*found, *proof.notes])]
