"""Follows the ERP's log from a consistent snapshot, and takes a new one whenever the log leaves changes out."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import timedelta

import structlog
from asyncpg import Record

from andes.adapters.erp import position as positions
from andes.adapters.erp import repository
from andes.adapters.erp.captured_tables import DEFINITION_CHANGED, CapturedTables
from andes.adapters.erp.definition import Definition
from andes.adapters.erp.feed import ErpFeed, PriceFeed
from andes.adapters.erp.mapped_table import RowChange
from andes.adapters.erp.mapping import ErpSettings, Subject
from andes.adapters.erp.position import LogRewound, Position, SnapshotNeeded
from andes.adapters.erp.replication import Replication, lsn_of, replication
from andes.adapters.erp.stream import Stream, Waiters
from andes.adapters.kit import held_reads
from andes.adapters.kit.feed import HEARTBEAT
from andes.adapters.kit.sql import SqlSystem, quoted
from andes.adapters.sources.follower import note_source
from andes.platform.host import Host
from andes.shared.errors import UserError

log = structlog.get_logger()


class Capture:
    def __init__(self, host: Host, settings: ErpSettings, erp: SqlSystem, products: ErpFeed, prices: PriceFeed) -> None:
        self._host = host
        self._database = host.database
        self._settings = settings
        self._erp = erp
        self._products = products
        self._prices = prices
        self._waiters = Waiters()
        self._is_following = False

    def start(self) -> None:
        self._host.loops[f"{self._host.name} capture"] = self._run
        self._host.poll("progress", HEARTBEAT, self._report_progress)

    async def _run(self) -> None:
        async with self._database.advisory_lock("capture"):
            await note_source(self._database, "log", on_change=positions.require_snapshot)
            try:
                while True:
                    try:
                        await self._follow()
                    except SnapshotNeeded as need:
                        (log.error if need.alert else log.warning)(str(need), alert=need.alert)
                        await positions.require_snapshot(self._database)
            finally:
                self._is_following = False

    async def rows(self) -> AsyncIterator[tuple[ErpFeed, list[dict[str, str]]]]:
        feeds = (self._products, self._prices)
        definitions = [await Definition.read(self._erp, feed.mapping, self._settings.publication) for feed in feeds]
        for definition in definitions:
            definition.require_readable()
        with suppress(UserError):
            await self._read_source()
            await self._try_to_catch_up()
        async with self._erp.long_read() as connection:
            for feed, definition in zip(feeds, definitions, strict=True):
                async for page in definition.pages(connection):
                    yield feed, list(map(definition.fields_of, page))

    async def republish(self, products: Sequence[Subject], prices: Sequence[Subject], *, last: bool) -> None:
        """Stores the request in the database, since another replica may be the one that runs the capture."""
        await self._read_source()
        if await held_reads.listing(self._database):
            raise UserError("A mass withdrawal is held; see `andes adapter held`.")
        now = self._host.clock.now()
        async with self._database.transaction() as tx:
            for feed, subjects in ((self._products, products), (self._prices, prices)):
                await repository.schedule_rechecks(tx, feed.entity, feed.mapping, dict.fromkeys(subjects, now))
            # The adapter's own record of the rows may be what is wrong, so they are read again first.
            await positions.set_snapshot_requested(tx, True)
        if last:
            await self._try_to_catch_up()

    async def _report_progress(self, urgent: bool) -> None:
        """Publishes the feed's progress, once every change that the ERP has made so far has been published."""
        await self._prices.report_progress(await self._waiters.wait())

    async def _try_to_catch_up(self) -> None:
        """Waits a while for the capture, if it is this replica that runs it."""
        if self._is_following:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._settings.limits.timeout_seconds):
                    await self._waiters.wait()

    async def _read_source(self) -> CapturedTables:
        return await CapturedTables.read(self._erp, (self._products, self._prices), self._settings.publication)

    async def _follow(self) -> None:
        settings, source = self._settings, await self._read_source()
        self._is_following = True
        async with replication(settings.address, settings.slot, settings.limits.timeout_seconds) as wal:
            position, slot = await positions.load(self._database), await self._slot()
            if position and position.source:
                slot_lsn = await self._resumable(source, position, slot)
            else:
                position = await self._start_over(source, wal, position, has_slot=slot is not None)
                slot_lsn = position.start
            await wal.start(settings.publication)
            await Stream(self._host, source, wal, position, slot_lsn, self._waiters).run()

    async def _slot(self) -> Record | None:
        slots = await self._erp.fetch(
            """
            SELECT wal_status, confirmed_flush_lsn::text, pg_current_wal_flush_lsn()::text AS end_of_log,
                database = current_database() AS is_here
            FROM pg_replication_slots WHERE slot_name = $1
            """,
            self._settings.slot,
        )
        if slots and not slots[0]["is_here"]:
            raise UserError(f"The slot {self._settings.slot} belongs to another database. Choose another name.")
        return slots[0] if slots else None

    async def _resumable(self, source: CapturedTables, position: Position, slot: Record | None) -> int:
        """Returns where the slot is, or raises SnapshotNeeded if the log from there does not continue `position`."""
        if slot is None or slot["wal_status"] == "lost" or not slot["confirmed_flush_lsn"]:
            raise SnapshotNeeded("the ERP's slot was lost; taking a new snapshot", alert=True)
        slot_lsn = lsn_of(slot["confirmed_flush_lsn"])
        if slot_lsn < position.start or lsn_of(slot["end_of_log"]) <= position.change[0]:
            raise LogRewound
        if position.source != source.fingerprint:
            raise SnapshotNeeded(DEFINITION_CHANGED)
        if slot_lsn > await positions.slot_limit(self._database):
            raise SnapshotNeeded("the ERP's slot is past what we have read; taking a new snapshot", alert=True)
        return slot_lsn

    async def _start_over(
        self, source: CapturedTables, wal: Replication, old: Position | None, *, has_slot: bool
    ) -> Position:
        clock = self._host.clock
        position = Position("", old.generation + 1 if old else 1, (0, 0), old.time if old else clock.now())
        # The position is saved first, with no fingerprint, so that a snapshot which is cut short is taken again.
        await position.save(self._database)
        await positions.set_snapshot_requested(self._database, False)
        if has_slot:
            await wal.drop_slot()
        position.start, snapshot = await wal.create_slot()
        # We date the snapshot by our own clock, so that its versions replace the stored ones even if the ERP has gone
        # back in time.
        position.time = max(position.time, clock.now())
        await self._snapshot(source, snapshot, position)
        await positions.set_slot_limit(self._database, position.start)
        position.source = source.fingerprint
        await position.save(self._database)
        return position

    async def _snapshot(self, source: CapturedTables, name: str, position: Position) -> None:
        """Stages what differs from the rows that were last seen. The stream publishes it."""
        known = {table: await repository.count_skus(self._database, table.feed.entity) for table in source.tables}
        async with self._erp.long_read() as connection:
            await connection.execute(f"SET TRANSACTION SNAPSHOT '{name}'")
            # A table that is truncated or rewritten after a snapshot began looks empty in it. Reading takes a lock
            # that prevents both from here on, and the check finds one that came before the lock.
            for table in source.tables:
                await connection.execute(f"SELECT FROM {quoted(table.definition.mapping.table)} LIMIT 0")
            await source.require_unchanged(files_too=True)
            for table in source.tables:
                async for page in table.definition.pages(connection):
                    async with self._database.transaction(by_index=True) as tx:
                        await table.apply(
                            tx, [RowChange(None, row, position.time) for row in page], position.generation
                        )
        if not all([await self._may_withdraw(table.feed, known[table], position) for table in source.tables]):
            await self._wait_for_release()
            raise SnapshotNeeded("the last snapshot was held; taking a new snapshot")
        for table in source.tables:
            await table.sweep(position.time, position.generation)
            await held_reads.clear(self._database, table.feed.entity)
            await repository.stage_conflicts(self._database, table.feed.entity, table.definition.mapping, position.time)

    async def _may_withdraw(self, feed: ErpFeed, known: int, position: Position) -> bool:
        missing = await repository.count_skus(self._database, feed.entity, position.generation)
        return await held_reads.admit(self._host, feed.entity, missing, known)

    async def _wait_for_release(self) -> None:
        """Waits for an operator's release, but not for ever, since the table may have been loaded again."""
        until = self._host.clock.now() + held_reads.RETRY_AFTER
        while self._host.clock.now() < until:
            if all(held.is_released for held in (await held_reads.listing(self._database)).values()):
                return
            await self._host.clock.sleep(timedelta(seconds=1))
