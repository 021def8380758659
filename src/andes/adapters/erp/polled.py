"""Follows the ERP's products and prices through a source other than its log."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from datetime import datetime

from andes.adapters.erp import position, repository, rows
from andes.adapters.erp.feed import ErpFeed, PriceFeed
from andes.adapters.erp.mapping import ErpSettings, Subject
from andes.adapters.erp.publisher import Publisher
from andes.adapters.erp.repository import Staged
from andes.adapters.kit import repository as kit_repository
from andes.adapters.kit.feed import HEARTBEAT
from andes.adapters.kit.repository import Seen
from andes.adapters.sources.follower import Follower
from andes.adapters.sources.port import POLL_LOCK, Groups, ReadTimes, RowSource, Sinks, SourceRow
from andes.platform.db.database import Queries

# Rows as the adapter keeps them, by their ids in `seen_rows`.
_RowsById = dict[bytes, dict[str, str]]
_LATEST_TIME = "latest change"


class TableSink:
    """Takes in one table's rows. To a source, a price's subject is its scope, whose rows may have different dates."""

    def __init__(self, feed: ErpFeed, page_size: int) -> None:
        self.feed = feed
        self.selection = feed.mapping.selection
        self.publisher = Publisher(feed)
        self._database = feed.host.database
        self._page_size = page_size

    async def subjects(self) -> AsyncIterator[list[Subject]]:
        after = b""
        while page := await kit_repository.seen_after(self._database, self.feed.entity, after, self._page_size):
            after = max(page)
            yield [self.selection.subject_of(seen.fields) for seen in page.values()]

    async def differing(self, groups: Groups) -> Groups:
        known = await self._known(groups)
        return {scope: its_rows for scope, its_rows in groups.items() if any(self._changes(known[scope], its_rows))}

    async def spellings(self, subjects: Collection[Subject]) -> list[SourceRow]:
        return [fields for its_rows in (await self._known(subjects)).values() for fields in its_rows.values()]

    async def publish(self, groups: Groups, reading: ReadTimes) -> None:
        known, gone, added = await self._known(groups), _RowsById(), _RowsById()
        for scope, its_rows in groups.items():
            its_gone, its_added = self._changes(known[scope], its_rows)
            gone |= its_gone
            added |= its_added
        if gone or added:
            async with self._database.transaction() as tx:
                at, entity = await _time_of_changes(tx, self.feed.entity, reading.at), self.feed.entity
                seen = {row_id: Seen(self._key(fields), fields, at) for row_id, fields in added.items()}
                await kit_repository.remember(tx, entity, dict.fromkeys(gone) | seen)
                staged = [Staged(self._key(fields), None, fields, at) for fields in gone.values()]
                await repository.stage(tx, entity, staged + [Staged(r.key, i, r.fields, at) for i, r in seen.items()])
            await self.publisher.publish_all()
        if reading.is_repair:
            await _time_of_changes(self._database, self.feed.entity, reading.at)

    def _changes(self, known: _RowsById, current: Sequence[SourceRow]) -> tuple[_RowsById, _RowsById]:
        """The known rows that have gone, and the new ones. Rows are compared by what they hold: they need no key."""
        wanted = {_content(fields): fields for fields in (rows.kept(self.feed.mapping, row) for row in current)}
        contents = {row_id: _content(fields) for row_id, fields in known.items()}
        gone = {row_id: known[row_id] for row_id, content in contents.items() if content not in wanted}
        return gone, {
            kit_repository.row_id([content]): wanted[content] for content in wanted.keys() - contents.values()
        }

    async def _known(self, scopes: Collection[Subject]) -> dict[Subject, _RowsById]:
        found = await repository.rows_with_keys(self._database, self.feed.entity, set(map(repository.key_of, scopes)))
        known: dict[Subject, _RowsById] = defaultdict(dict)
        for row_id, fields in found.items():
            known[self.selection.subject_of(fields)][row_id] = fields
        return {scope: known[scope] for scope in scopes}

    def _key(self, fields: SourceRow) -> str:
        return repository.key_of(self.selection.subject_of(fields))


class PolledCatalogue:
    def __init__(self, settings: ErpSettings, source: RowSource, products: ErpFeed, prices: PriceFeed) -> None:
        self._host = prices.host
        self._database = prices.host.database
        self._page_size = settings.page_size
        self._prices = prices
        self._sinks = [TableSink(feed, settings.page_size) for feed in (products, prices)]
        self._follower = Follower(settings, source, Sinks(self._sinks), prices, self._report_progress)

    def start(self) -> None:
        self._follower.start()
        self._host.repeat("rechecks", HEARTBEAT, self._recheck)

    async def rows(self) -> AsyncIterator[tuple[ErpFeed, list[dict[str, str]]]]:
        await self._follower.catch_up()
        for sink in self._sinks:
            async with self._follower.snapshot(sink) as table:
                async for page in table.pages(self._page_size):
                    yield sink.feed, [rows.kept(sink.feed.mapping, row) for group in page.values() for row in group]

    async def republish(self, products: Sequence[Subject], prices: Sequence[Subject], *, last: bool) -> None:
        for sink, subjects in zip(self._sinks, (products, prices), strict=True):
            # The adapter's own record of the rows may be what is wrong, so they are read again first.
            await self._follower.republish(sink, {subject[: len(sink.feed.mapping.SUBJECT)] for subject in subjects})
            due = dict.fromkeys(subjects, self._host.clock.now())
            await repository.schedule_rechecks(self._database, sink.feed.entity, sink.feed.mapping, due)
        await self._recheck()

    async def _report_progress(self, as_of: datetime) -> None:
        await self._publish_what_is_due()
        await self._prices.report_progress(as_of)

    async def _recheck(self) -> None:
        """A validity date can pass between two polls, or while the ERP is down."""
        if await repository.has_due_rechecks(self._database, self._host.clock.now()):
            async with self._database.advisory_lock(POLL_LOCK):
                await self._publish_what_is_due()

    async def _publish_what_is_due(self) -> None:
        """Publishes the rechecks that are due, and any changes that a crash left staged."""
        if await repository.has_due_rechecks(self._database, now := self._host.clock.now()):
            for sink in self._sinks:
                at = await _latest_time(self._database, sink.feed.entity)
                await repository.stage_due_rechecks(self._database, sink.feed.entity, now, at or now)
        for sink in self._sinks:
            await sink.publisher.publish_all()


def _content(fields: SourceRow) -> str:
    return json.dumps(fields, sort_keys=True)


async def _latest_time(queries: Queries, entity: str) -> datetime | None:
    """The latest time that any source has given a change."""
    stored, in_log = await kit_repository.cursor(queries, f"{_LATEST_TIME} {entity}"), await position.load(queries)
    times = [datetime.fromisoformat(stored) if stored else None, in_log.time if in_log else None]
    return max(filter(None, times), default=None)


async def _time_of_changes(queries: Queries, entity: str, read_at: datetime) -> datetime:
    """Picks the time for new changes. It never goes back, since a price cannot replace one with a later time."""
    at = max(read_at, await _latest_time(queries, entity) or read_at)
    await kit_repository.move_cursor(queries, f"{_LATEST_TIME} {entity}", at.isoformat())
    return at
