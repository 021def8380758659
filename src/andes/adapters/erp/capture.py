"""Follows the ERP's log from a consistent snapshot. The slot moves only past what is durable here."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog
from pydantic import TypeAdapter

from andes.adapters.erp import pgoutput
from andes.adapters.erp.mapping import ErpSettings
from andes.adapters.erp.replication import Replication, lsn_of, replication
from andes.adapters.erp.table import RowChange, Table
from andes.adapters.kit import store
from andes.adapters.kit.sql import SqlSystem
from andes.hosting import Host
from andes.runtime.faults import Mistake
from andes.storage.database import Queries

log = structlog.get_logger()
BATCH = 500
# The log has every database's traffic, and each commit there may bring a keepalive.
_SHORTEST_PAUSE = timedelta(milliseconds=25)


@dataclass
class Position:
    # What was snapshotted. If the tables or their mapped columns change, so does this.
    source: str
    generation: int
    # The last change applied: its transaction's commit, and its number within it.
    change: tuple[int, int]
    # The ERP's clock may step back. The times that we publish may not.
    time: datetime
    # Tables that the transaction in hand has truncated. What it does not load again is withdrawn when it commits.
    truncated: tuple[int, ...] = ()


_POSITION = TypeAdapter(Position)


class Capture:
    def __init__(self, host: Host, settings: ErpSettings, erp: SqlSystem, products: Table, prices: Table) -> None:
        self._database = host.database
        self._clock = host.clock
        self._settings = settings
        self._erp = erp
        self._tables = (products, prices)
        self._prices = prices.feed
        # All that the ERP committed up to here is durable in our outbox.
        self._durable = 0
        self._advanced = asyncio.Event()

    async def run(self) -> None:
        settings, self._durable = self._settings, 0
        async with self._database.turn("capture"):
            for table in self._tables:
                await table.inspect(self._erp, settings.publication)
            async with replication(
                settings.dsn.get_secret_value(), settings.slot, settings.limits.timeout_seconds
            ) as wal:
                position = await self._resume_or_snapshot(wal)
                await wal.start(settings.publication)
                await self._stream(wal, position)

    async def report_progress(self, urgent: bool) -> None:
        """Notes how far the ERP's log goes now, and says so once the capture has got that far."""
        ((now, lsn),) = await self._erp.fetch("SELECT clock_timestamp(), pg_current_wal_flush_lsn()::text")
        as_of = self._clock.from_wall(now)
        while self._durable < lsn_of(lsn):
            self._advanced.clear()
            await self._advanced.wait()
        async with self._database.transaction() as tx:
            self._prices.publish_progress(tx, as_of)

    def _reach(self, lsn: int) -> None:
        self._durable = max(self._durable, lsn)
        self._advanced.set()

    async def _resume_or_snapshot(self, wal: Replication) -> Position:
        stored = await store.cursor(self._database, "log")
        position = _POSITION.validate_python(stored) if stored else None
        source = repr([(table.oid, table.needed_columns) for table in self._tables])
        slots = await self._erp.fetch(
            """
            SELECT wal_status, confirmed_flush_lsn::text, database = current_database() AS is_here
            FROM pg_replication_slots WHERE slot_name = $1
            """,
            self._settings.slot,
        )
        if slots and not slots[0]["is_here"]:
            raise Mistake(f"The slot {self._settings.slot} belongs to another database. Choose another name.")
        if position and position.source == source:
            if slots and slots[0]["wal_status"] != "lost" and slots[0]["confirmed_flush_lsn"]:
                self._reach(lsn_of(slots[0]["confirmed_flush_lsn"]))
                return position
            log.error("the ERP's slot was lost; taking a new snapshot", alert=True)
        now = self._clock.now()
        # Saved first, so that a snapshot that is cut short is taken again.
        position = Position("", position.generation + 1 if position else 1, (0, 0), position.time if position else now)
        await self._keep(self._database, position)
        if slots:
            await wal.drop_slot()
        start, snapshot = await wal.create_slot()
        position.time = max(position.time, self._clock.now())
        await self._snapshot(snapshot, position)
        position.source = source
        await self._keep(self._database, position)
        self._reach(start)
        return position

    async def _snapshot(self, name: str, position: Position) -> None:
        async with self._erp.long_read() as connection:
            await connection.execute(f"SET TRANSACTION SNAPSHOT '{name}'")
            for table in self._tables:
                await connection.execute(f"DECLARE snapshot CURSOR FOR {table.select}")
                while rows := await connection.fetch(f"FETCH {BATCH} FROM snapshot -- {table.feed.entity}"):
                    async with self._database.transaction() as tx:
                        changes = [RowChange(None, dict(row.items()), position.time) for row in rows]
                        await table.apply(tx, changes, position.generation)
                await connection.execute("CLOSE snapshot")
                await table.sweep(position.time, position.generation)

    async def _finish_truncation(self, position: Position) -> None:
        await self._keep(self._database, position)
        for table in self._tables:
            if table.oid in position.truncated:
                await table.sweep(position.time, position.generation)
        position.truncated = ()
        await self._keep(self._database, position)

    async def _keep(self, queries: Queries, position: Position) -> None:
        await store.move_cursor(queries, "log", _POSITION.dump_python(position, mode="json"))

    async def _stream(self, wal: Replication, position: Position) -> None:
        decoder, pending = pgoutput.Decoder(), {table: list[RowChange]() for table in self._tables}
        commit_lsn = number = committed = confirmed = 0
        in_transaction, checked = False, dict[int, list[str]]()

        async def save() -> None:
            nonlocal confirmed
            if any(pending.values()):
                async with self._database.transaction() as tx:
                    for table, changes in pending.items():
                        if changes:
                            await table.apply(tx, changes, position.generation)
                    await self._keep(tx, position)
                for changes in pending.values():
                    changes.clear()
            if committed > confirmed:
                wal.confirm(confirmed := committed)
                self._reach(confirmed)

        while True:
            message = wal.read()
            if message is None:
                await save()
                if not in_transaction:
                    self._reach(wal.sent_up_to)
                await self._clock.sleep(_SHORTEST_PAUSE)
                await wal.wait_for_data()
                continue
            match event := decoder.decode(message.payload):
                case pgoutput.Begin():
                    commit_lsn, number, in_transaction = event.commit_lsn, 0, True
                    position.time = max(position.time, self._clock.from_wall(event.committed_at))
                case pgoutput.Commit():
                    if position.truncated and commit_lsn >= position.change[0]:
                        await save()
                        await self._finish_truncation(position)
                    committed, in_transaction = event.end_lsn, False
                # The slot resends whole transactions, so what was applied before a restart is passed over.
                case pgoutput.Change() if (commit_lsn, number := number + 1) > position.change:
                    position.change = (commit_lsn, number)
                    for table in (table for table in self._tables if table.oid == event.table):
                        if checked.get(id(table)) is not decoder.columns[table.oid]:
                            checked[id(table)] = _with_all_columns(table, decoder.columns[table.oid])
                        pending[table].append(RowChange(event.old, event.new, position.time))
                case pgoutput.Truncate() if (commit_lsn, number := number + 1) > position.change:
                    await save()
                    # A second truncation starts another generation, so the first must be over.
                    if position.truncated:
                        await self._finish_truncation(position)
                    position.generation += 1
                    position.truncated = event.tables
                    position.change = (commit_lsn, number)
            # psycopg2 takes a message from before the confirmed point as leave to confirm all that it has read.
            if sum(map(len, pending.values())) >= BATCH or message.data_start <= confirmed < committed:
                await save()
            elif number % 20 == 19:
                await asyncio.sleep(0)


def _with_all_columns(table: Table, columns: list[str]) -> list[str]:
    if missing := set(table.needed_columns) - set(columns):
        raise Mistake(f"The ERP's table {table.mapping.table} no longer publishes {', '.join(sorted(missing))}.")
    return columns
