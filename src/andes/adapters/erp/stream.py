"""Applies the ERP's log from a position on. The replication slot advances only past changes that we have saved."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from andes.adapters.erp import pgoutput, repository
from andes.adapters.erp import position as positions
from andes.adapters.erp.captured_tables import DEFINITION_CHANGED, CapturedTables
from andes.adapters.erp.mapped_table import MappedTable, RowChange
from andes.adapters.erp.position import LogRewound, Position, SnapshotNeeded
from andes.adapters.erp.replication import Replication, lsn_of
from andes.platform.host import Host

BATCH = 500
_STATUS_SECONDS = 5
# We pause for at least this long when idle. The log is shared by all of the server's databases, and a commit in any of
# them may wake us with a keepalive.
_SHORTEST_PAUSE = timedelta(milliseconds=25)


@dataclass
class Waiters:
    """Callers that wait for the stream to catch up. Each is given the time up to which all is published."""

    futures: set["asyncio.Future[datetime]"] = field(default_factory=set)
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    async def wait(self) -> datetime:
        self.futures.add(future := asyncio.Future[datetime]())
        self.wake.set()
        try:
            return await future
        finally:
            self.futures.discard(future)


class _Goal(NamedTuple):
    """Where the ERP's log ended at one moment, and who was waiting by then."""

    as_of: datetime
    lsn: int
    futures: set["asyncio.Future[datetime]"]


class Stream:
    def __init__(
        self, host: Host, source: CapturedTables, wal: Replication, position: Position, slot_lsn: int, waiters: Waiters
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._source = source
        self._wal = wal
        self._position = position
        self._waiters = waiters
        self._decoder = pgoutput.Decoder()
        self._pending = {table: list[RowChange]() for table in source.tables}
        # A snapshot, or a run that was cut short, may have left changes staged.
        self._staged = set(source.tables)
        self._transaction: pgoutput.Begin | None = None
        self._number = 0
        # The table, or the partition, that was described just before the next change.
        self._described: int | None = None
        self._committed = self._confirmed = 0
        # Every transaction that committed before this has been read whole.
        self._reached = self._slot_limit = slot_lsn
        # After a restart the slot sends some transactions again. The last one that we applied must be among them.
        self._expects_repeat = slot_lsn <= position.change[0]
        self._goal: _Goal | None = None
        self._status_due = time.monotonic() + _STATUS_SECONDS

    async def run(self) -> None:
        try:
            while True:
                await self._step()
                await self._send_status_if_due()
        except Exception:
            # A server that shuts down asks for our status, and psycopg2 answers by itself, which may move the slot. So
            # we record how far it can have moved.
            await self._raise_slot_limit()
            raise

    async def _step(self) -> None:
        message = self._wal.read()
        if message is None:
            if self._transaction is None:
                self._reached = max(self._reached, self._wal.sent_up_to)
                if self._expects_repeat and self._reached > self._position.change[0]:
                    raise LogRewound
            await self._save()
            await self._serve_waiters()
            await self._clock.sleep(_SHORTEST_PAUSE)
            await self._wal.wait_for_data(self._status_due - time.monotonic(), self._waiters.wake)
            return
        match event := self._decoder.decode(message.payload):
            case pgoutput.Begin():
                self._begin(event)
            case pgoutput.Relation():
                await self._check_relation(event.table)
            case pgoutput.RowMessage():
                self._change(event)
            case pgoutput.Truncate():
                await self._truncate(event)
            case pgoutput.Commit():
                await self._commit(event)
        # If a message lies before the confirmed position, psycopg2 goes on to confirm everything that it has read. So
        # in that case, as with a full batch, we save first.
        if sum(map(len, self._pending.values())) >= BATCH or message.data_start <= self._confirmed < self._committed:
            await self._save()
        elif self._number % 20 == 19:
            await asyncio.sleep(0)

    def _begin(self, begin: pgoutput.Begin) -> None:
        position = self._position
        if self._expects_repeat and begin.commit_lsn >= position.change[0]:
            if (begin.commit_lsn, begin.committed_at) != (position.change[0], position.committed_at):
                raise LogRewound
            self._expects_repeat = False
        self._transaction, self._number = begin, 0
        position.time = max(position.time, self._clock.from_wall(begin.committed_at))

    async def _check_relation(self, oid: int) -> None:
        self._described = oid
        if definitions := [table.definition for table in self._source.tables if table.definition.oid == oid]:
            await self._wait_until_visible()
            await self._source.require_unchanged()
            if any(set(definition.needed_columns) - set(self._decoder.columns[oid]) for definition in definitions):
                raise SnapshotNeeded(DEFINITION_CHANGED)

    async def _wait_until_visible(self) -> None:
        """Waits until queries can see the transaction and its DDL. The log reports a commit a moment before that.

        The wait is limited, because the commit may itself be waiting for us, as a synchronous standby.
        """
        assert self._transaction is not None
        sql = "SELECT FROM pg_locks WHERE locktype = 'transactionid' AND granted AND transactionid::text = $1"
        deadline = time.monotonic() + _STATUS_SECONDS
        while await self._source.erp.fetch(sql, str(self._transaction.xid)) and time.monotonic() < deadline:
            await self._clock.sleep(_SHORTEST_PAUSE)

    def _advance(self) -> bool:
        """Counts a change. Returns False for one that was applied before a restart."""
        assert self._transaction is not None
        self._number += 1
        if (change := (self._transaction.commit_lsn, self._number)) <= self._position.change:
            return False
        self._position.change, self._position.committed_at = change, self._transaction.committed_at
        return True

    def _change(self, change: pgoutput.RowMessage) -> None:
        described, self._described = self._described, None
        if not self._advance():
            return
        for table in self._source.tables:
            if (definition := table.definition).oid == change.table:
                # A partition or a replica identity may have come and gone between two looks at the definition.
                is_from_unknown_partition = described is not None and described not in definition.members
                lacks_key = change.old and any(change.old.get(name) is None for name in definition.primary_key)
                if is_from_unknown_partition or lacks_key:
                    raise SnapshotNeeded(DEFINITION_CHANGED)
                self._pending[table].append(RowChange(change.old, change.new, self._position.time))

    async def _truncate(self, truncate: pgoutput.Truncate) -> None:
        self._described = None
        await self._save()
        assert self._transaction is not None
        # A second truncation starts another generation of rows, so the first truncation must be finished before it.
        if (self._transaction.commit_lsn, self._number + 1) > self._position.change:
            await self._finish_truncation()
        if self._advance():
            self._position.generation += 1
            self._position.truncated = truncate.tables

    async def _finish_truncation(self) -> None:
        position = self._position
        if position.truncated:
            await self._save()
            await position.save(self._database)
            for table in self._source.tables:
                if table.definition.oid in position.truncated:
                    await table.sweep(position.time, position.generation)
                    self._staged.add(table)
            position.truncated = ()
            await position.save(self._database)

    async def _commit(self, commit: pgoutput.Commit) -> None:
        if commit.end_lsn > self._position.change[0]:
            await self._finish_truncation()
        self._committed, self._reached, self._transaction = commit.end_lsn, commit.end_lsn, None
        # A busy log may never fall idle, so staged changes are also published here, at the end of each transaction.
        if self._staged:
            await self._save()
        await self._serve_waiters()

    @property
    def _is_between_transactions(self) -> bool:
        """Whether no transaction is half read.

        After a restart, the one that was cut short must first be read to its end.
        """
        return self._transaction is None and self._reached > self._position.change[0]

    async def _save(self) -> None:
        if pending := {table: changes for table, changes in self._pending.items() if changes}:
            async with self._database.transaction(by_index=True) as tx:
                for table, changes in pending.items():
                    await table.apply(tx, changes, self._position.generation)
                await self._position.save(tx)
            self._pending |= {table: [] for table in pending}
            self._staged.update(pending)
        if self._committed > self._confirmed:
            self._confirmed = self._committed
            self._wal.confirm(self._confirmed)
        if self._is_between_transactions:
            for table in self._source.tables:
                if table in self._staged:
                    await self._publish(table)

    async def _publish(self, table: MappedTable) -> None:
        key: str | None = ""
        while key is not None:
            key = await table.publisher.publish_some(key)
            await self._send_status_if_due()
        self._staged.discard(table)

    async def _serve_waiters(self) -> None:
        if self._goal is None and (futures := {future for future in self._waiters.futures if not future.done()}):
            ((now, lsn),) = await self._source.erp.fetch("SELECT clock_timestamp(), pg_current_wal_flush_lsn()::text")
            # The definition is checked after the time is read, so that no DDL from before that time goes unnoticed.
            await self._source.require_unchanged()
            self._goal = _Goal(self._clock.from_wall(now), lsn_of(lsn), futures)
        if self._goal and self._reached >= self._goal.lsn and self._is_between_transactions:
            if await positions.is_snapshot_requested(self._database):
                raise SnapshotNeeded("reconciliation found differences; taking a new snapshot")
            await self._save()
            await self._recheck(self._goal.as_of)
            for future in self._goal.futures:
                if not future.done():
                    future.set_result(self._goal.as_of)
            self._goal = None

    async def _recheck(self, as_of: datetime) -> None:
        if await repository.has_due_rechecks(self._database, now := self._clock.now()):
            self._position.time = max(self._position.time, as_of)
            await self._position.save(self._database)
            for table in self._source.tables:
                await repository.stage_due_rechecks(self._database, table.feed.entity, now, self._position.time)
            self._staged.update(self._source.tables)
            await self._save()

    async def _send_status_if_due(self) -> None:
        if time.monotonic() >= self._status_due:
            await self._raise_slot_limit()
            self._wal.send_status()
            self._status_due = time.monotonic() + _STATUS_SECONDS

    async def _raise_slot_limit(self) -> None:
        limit = max(self._reached, self._wal.sent_up_to, self._transaction.commit_lsn if self._transaction else 0)
        if limit > self._slot_limit:
            await positions.set_slot_limit(self._database, limit)
            self._slot_limit = limit
