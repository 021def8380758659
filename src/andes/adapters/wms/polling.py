"""Each poll reads all that is stamped since the last one's horizon, and publishes what it has not seen."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from andes.adapters.kit import Feed, Row, store
from andes.adapters.kit.store import Seen
from andes.adapters.wms import rules
from andes.adapters.wms.mapping import Stock, WmsSettings
from andes.adapters.wms.source import Mapping, Source, SourceRow, Times
from andes.hosting import Host
from andes.storage.database import Database

_PARCELS_REMEMBERED_FOR = timedelta(days=7)


class Polling:
    def __init__(
        self, host: Host, settings: WmsSettings, source: Source, stock: Feed, parcels: Sequence[tuple[Feed, Mapping]]
    ) -> None:
        self._database = host.database
        self._settings = settings
        self._source = source
        self._stock = stock
        self._feeds = [(stock, settings.stock), *parcels]

    async def poll(self, urgent: bool) -> None:
        async with self._database.turn("poll"):
            stored = await store.cursor(self._database, "horizon")
            mapped = repr([(mapping.table, mapping.columns) for _, mapping in self._feeds])
            since = datetime.fromisoformat(stored["time"]) if stored and stored["mapped"] == mapped else None
            times, found = await self._source.times(), False
            for feed, mapping in self._feeds:
                async for page in self._source.changed(mapping, since, times.now):
                    await self._publish_new(feed, mapping, page, since, times)
                    found = True
            if found or urgent or self._stock.progress_is_due:
                async with self._database.transaction() as tx:
                    await store.move_cursor(tx, "horizon", {"time": times.horizon.isoformat(), "mapped": mapped})
                    self._stock.publish_progress(tx, times.counted_until)

    async def republish(self, places: Sequence[tuple[str, str]]) -> None:
        """As of now, whatever time the rows bear."""
        mapping = self._settings.stock
        async with self._database.turn("poll"):
            times = await self._source.times()
            found = {_key_values(mapping, row.fields): row.fields for row in await self._source.counts(places)}
            ids = {place: store.row_id(place) for place in places}
            async with self._database.transaction() as tx:
                seen, rows = await store.seen(tx, self._stock.entity, ids.values()), dict[bytes, Row]()
                for place, row_id in ids.items():
                    at = _not_before(seen.get(row_id), times.now)
                    fields = found.get(place) or dict(zip(mapping.keys, place, strict=True))
                    rows[row_id] = Row(place[0], fields, at, deleted=place not in found, id=row_id.hex())
                    seen[row_id] = Seen(place[0], fields, at)
                await store.remember(tx, self._stock.entity, seen)
                await self._stock.publish(tx, rows.values())

    async def _publish_new(
        self, feed: Feed, mapping: Mapping, page: list[SourceRow], since: datetime | None, times: Times
    ) -> None:
        by_id = {store.row_id(_key_values(mapping, row.fields)): row for row in page}
        seen, rows, changed = await store.seen(self._database, feed.entity, by_id), [], {}
        for row_id, (fields, stamp) in by_id.items():
            before = seen.get(row_id)
            if before and before.fields == fields:
                continue
            at, doubtful = rules.moment_of(stamp or datetime.min, self._settings.time_zone, since, times.now)  # noqa: DTZ901
            if isinstance(mapping, Stock):
                key, at = fields.get(mapping.sku, ""), _not_before(before, at)
            elif at >= times.horizon and not doubtful:
                # Its lines may still be being written. It is read again by the next poll.
                continue
            elif since is None and at < times.now - _PARCELS_REMEMBERED_FOR:
                continue
            else:
                key = fields.get(mapping.order, "")
            rows.append(Row(key, fields, at, doubtful_time=doubtful, id=row_id.hex()))
            changed[row_id] = Seen(key, fields, before.changed_at if before and doubtful else at)
        if rows:
            async with self._database.transaction() as tx:
                await store.remember(tx, feed.entity, changed)
                await feed.publish(tx, rows)


def _key_values(mapping: Mapping, fields: dict[str, str]) -> tuple[str, ...]:
    return tuple(fields.get(name, "").strip() for name in mapping.keys)


def _not_before(before: Seen | None, at: datetime) -> datetime:
    """Of two transactions on one row, the one that began first can commit last. What was read last is the newest."""
    return max(at, before.changed_at) if before else at


async def prune_parcels(database: Database, now: datetime) -> None:
    await database.prune(
        "seen_rows", "entity IN ('dispatches', 'deliveries') AND changed_at < $1", now - _PARCELS_REMEMBERED_FOR
    )
