"""Publishes the dispatches, deliveries and other fulfilment events that are new, or that the WMS has amended."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from andes.adapters.kit import Feed, Row, repository
from andes.adapters.kit.repository import Seen
from andes.adapters.sources import times
from andes.adapters.sources.port import Groups, ReadTimes, RowSource, SourceRow
from andes.adapters.wms.mapping import LINES, Dispatches, DispatchLines, ParcelRows, WmsSettings
from andes.platform.db.database import Database

_REMEMBERED_FOR = timedelta(days=7)
_time = attrgetter("at")


class _Parcel(NamedTuple):
    id: bytes
    header: SourceRow
    at: datetime
    has_doubtful_time: bool


def lines_field(lines: DispatchLines, rows: Sequence[SourceRow]) -> dict[str, str]:
    """A dispatch's lines, as its raw row holds them."""
    pairs = sorted([row.get(lines.sku, ""), row.get(lines.quantity, "")] for row in rows)
    return {LINES: json.dumps(pairs)} if pairs else {}


class Parcels:
    """The sink of dispatches, of deliveries, or of the other fulfilment events."""

    def __init__(self, feed: Feed, mapping: ParcelRows, settings: WmsSettings, source: RowSource) -> None:
        self.selection = mapping.selection
        self._feed = feed
        self._database = feed.host.database
        self._mapping = mapping
        self._zone = settings.time_zone
        self._source = source

    async def publish(self, groups: Groups, reading: ReadTimes) -> None:
        # A query may repeat a parcel for each of its lines. The row that changed last stands for it.
        latest = (max((self._dated(row, reading) for row in rows), key=_time) for rows in groups.values() if rows)
        parcels = sorted((parcel for parcel in latest if self._is_due(parcel, reading)), key=_time)
        if not parcels:
            return
        seen = await repository.seen(self._database, self._feed.entity, [parcel.id for parcel in parcels])
        rows, changed = [], {}
        for (row_id, header, at, doubtful), lines in zip(parcels, await self._lines_of(parcels), strict=True):
            fields, before = header | lines, seen.get(row_id)
            # A WMS may archive a parcel's lines before its header. That does not undo the dispatch.
            if before and (before.fields == fields or (LINES in before.fields and not lines)):
                continue
            key = fields.get(self._mapping.order, "")
            rows.append(Row(key, fields, at, doubtful_time=doubtful, id=row_id.hex()))
            changed[row_id] = Seen(key, fields, before.changed_at if before and doubtful else at)
        if rows:
            async with self._database.transaction() as tx:
                await repository.remember(tx, self._feed.entity, changed)
                await self._feed.publish(tx, rows)

    async def prune(self, database: Database, now: datetime) -> None:
        """A parcel with no time of its own is remembered for good, or the next read would take it for a new one."""
        if self._mapping.updated_at:
            await database.prune(
                "seen_rows", "entity = $1 AND changed_at < $2", self._feed.entity, now - _REMEMBERED_FOR
            )

    def _dated(self, row: SourceRow, reading: ReadTimes) -> _Parcel:
        at, doubtful = times.changed_at(row, self._mapping.updated_at, self._zone, reading)
        return _Parcel(repository.row_id(self.selection.subject_of(row)), row, at, doubtful)

    def _is_due(self, parcel: _Parcel, reading: ReadTimes) -> bool:
        if not self._mapping.updated_at or parcel.has_doubtful_time:
            return True
        if reading.unsettled_from and parcel.at >= reading.unsettled_from:
            # Its lines may still be being written. It is read again by the next poll.
            return False
        return parcel.at >= (reading.since or reading.now) - _REMEMBERED_FOR

    async def _lines_of(self, parcels: Sequence[_Parcel]) -> list[dict[str, str]]:
        if not isinstance(self._mapping, Dispatches):
            return [{}] * len(parcels)
        lines, selection = self._mapping.lines, self._mapping.lines.selection
        examples = [{lines.shipment: parcel.header.get(self._mapping.shipment, "")} for parcel in parcels]
        found = await self._source.look_up(selection, [row for row in examples if row[lines.shipment]])
        return [lines_field(lines, found.get(selection.subject_of(row), [])) for row in examples]


class ParcelLines:
    """The sink of dispatches' lines, for a source that tells of them apart from their dispatch."""

    def __init__(self, mapping: Dispatches, dispatches: Parcels, source: RowSource) -> None:
        self.selection = mapping.lines.selection
        self._dispatches = dispatches
        self._source = source

    async def publish(self, groups: Groups, reading: ReadTimes) -> None:
        headers = self._dispatches.selection
        found = await self._source.look_up(headers, list(map(headers.row_about, groups)))
        await self._dispatches.publish(found, reading)
