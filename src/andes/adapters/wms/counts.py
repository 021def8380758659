"""Publishes what the WMS holds for each SKU and location, when that is not what was last published."""

import json
from collections.abc import AsyncIterator, Collection, Sequence
from datetime import datetime
from decimal import Decimal

from andes.adapters.kit import Feed, Fields, Row, Undeliverable, repository
from andes.adapters.kit.repository import Seen
from andes.adapters.sources import times
from andes.adapters.sources.port import Groups, ReadTimes, SourceRow, Subject
from andes.adapters.wms.mapping import FEED, ROWS, Stock, WmsSettings
from andes.shared.vocabulary import normalize
from andes_contracts.events import StockLevelChanged

# These fields are remembered with a place, and never published. The first marks one whose last row was deleted. The
# second lists how each of several rows writes its key, as JSON, so that they can be looked up again. The third is a
# hash of the parts that were added up.
_DELETED = "(deleted)"
_SPELLINGS = "(spellings)"
_PARTS = "(parts)"


def fields_of(stock: Stock, place: Subject, rows: Sequence[SourceRow], now: datetime) -> dict[str, str]:
    """The fields to remember for a SKU at a location: those of its one row, its parts' sum, or how many rows it has."""
    if len(rows) == 1:
        return rows[0]
    keys = stock.selection.row_about(place)
    if not rows:
        return keys | {_DELETED: "t"}
    spellings = sorted({(row[stock.sku], row[stock.location]) for row in rows if row.keys() >= {*stock.selection.keys}})
    keys[_SPELLINGS] = json.dumps(spellings)
    if len({tuple(normalize(row.get(name, "")) for name in stock.parts) for row in rows}) < len(rows):
        return keys | {ROWS: str(len(rows))}
    ordered = sorted(rows, key=lambda row: sorted(row.items()))
    return (
        _added_up(stock, ordered, now) | keys | {_PARTS: repository.row_id([json.dumps(ordered, sort_keys=True)]).hex()}
    )


def level_of(stock: Stock, place: Subject, rows: Sequence[SourceRow], now: datetime) -> StockLevelChanged:
    """Translates all the rows about one SKU and location. Raises Undeliverable if they are unusable."""
    (level,) = stock.translate(_as_fields(fields_of(stock, place, rows, now), now))
    return level


def _added_up(stock: Stock, rows: Sequence[SourceRow], now: datetime) -> SourceRow:
    """Adds up the bins or lots. If one cannot be read, it is returned instead, so that its fault is reported."""
    on_hand, buffers = Decimal(0), []
    for row in rows:
        part = _as_fields(row, now)
        try:
            on_hand += part.number(stock.on_hand)
            if stock.safety_buffer and part.optional(stock.safety_buffer):
                buffers.append(part.number(stock.safety_buffer))
        except Undeliverable:
            return row
    buffer = {stock.safety_buffer: f"{max(buffers):f}"} if stock.safety_buffer and buffers else {}
    return {stock.on_hand: f"{on_hand:f}", **buffer}


def _as_fields(fields: SourceRow, now: datetime) -> Fields:
    return Fields(Row("", fields, now).as_record(FEED, "stock", fields, 0))


class Counts:
    """The sink of the stock table."""

    def __init__(self, feed: Feed, settings: WmsSettings) -> None:
        self.selection = settings.stock.selection
        self._feed = feed
        self._database = feed.host.database
        self._settings = settings
        self._stock = settings.stock

    async def subjects(self) -> AsyncIterator[list[Subject]]:
        after = b""
        while page := await repository.seen_after(self._database, self._feed.entity, after, self._settings.page_size):
            after = max(page)
            places = {
                i: self.selection.subject_of(seen.fields) for i, seen in page.items() if _DELETED not in seen.fields
            }
            # We skip rows that were remembered under an earlier mapping of the key columns, since they match no place
            # under today's mapping.
            yield [place for row_id, place in places.items() if repository.row_id(place) == row_id]

    async def differing(self, groups: Groups) -> Groups:
        return {place: groups[place] for place in self._changes(groups, await self._seen(groups))}

    async def spellings(self, subjects: Collection[Subject]) -> list[SourceRow]:
        rows = []
        for seen in (await self._seen(subjects)).values():
            if _SPELLINGS in seen.fields:
                spellings = json.loads(seen.fields[_SPELLINGS])
                rows += [dict(zip(self.selection.keys, keys, strict=True)) for keys in spellings]
            elif _DELETED not in seen.fields:
                rows.append(seen.fields)
        return rows

    async def publish(self, groups: Groups, reading: ReadTimes) -> None:
        seen, raw_rows, remembered = await self._seen(groups), [], {}
        for place, fields in self._changes(groups, seen, even_if_equal=reading.is_repair).items():
            row_id, rows, before = repository.row_id(place), groups[place], seen.get(place)
            moments = [times.changed_at(row, self._stock.updated_at, self._settings.time_zone, reading) for row in rows]
            at, doubtful = max(moments, default=(reading.at, False))
            if before:
                # Of two transactions on one row, the one that began first can commit last, with an older stamp. What we
                # read last is the newest state, so its time must not go back.
                at = max(at, before.changed_at)
            raw_rows.append(Row(place[0], fields, at, deleted=not rows, doubtful_time=doubtful, id=row_id.hex()))
            remembered[row_id] = Seen(place[0], fields, before.changed_at if before and doubtful else at)
        if raw_rows:
            async with self._database.transaction() as tx:
                await repository.remember(tx, self._feed.entity, remembered)
                await self._feed.publish(tx, raw_rows)

    def _changes(
        self, groups: Groups, seen: dict[Subject, Seen], *, even_if_equal: bool = False
    ) -> dict[Subject, dict[str, str]]:
        now = self._feed.host.clock.now()
        current = {place: fields_of(self._stock, place, rows, now) for place, rows in groups.items()}
        return {
            place: fields
            for place, fields in current.items()
            if even_if_equal or (seen[place].fields != fields if place in seen else groups[place])
        }

    async def _seen(self, places: Collection[Subject]) -> dict[Subject, Seen]:
        ids = {repository.row_id(place): place for place in places}
        found = await repository.seen(self._database, self._feed.entity, ids) if ids else {}
        return {ids[row_id]: seen for row_id, seen in found.items()}
