"""The queries that are asked of the WMS."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import structlog
from asyncpg import Record

from andes.adapters.kit.sql import SqlSystem, as_text, quoted
from andes.adapters.wms import rules
from andes.adapters.wms.mapping import LINES, Deliveries, Dispatches, Stock, WmsSettings
from andes.runtime.clock import Clock
from andes.runtime.faults import Mistake
from andes.storage.database import columns

Mapping = Stock | Dispatches | Deliveries
_INSTANT = timedelta(microseconds=1)
_LONG_TRANSACTION = timedelta(minutes=1)
log = structlog.get_logger()


@dataclass(frozen=True)
class Times:
    """On the WMS's clock."""

    now: datetime
    # Every row stamped before this has been committed, and so is seen by any read that follows.
    horizon: datetime
    # When the oldest movement that waits to be posted was made.
    unposted_since: datetime | None

    @property
    def counted_until(self) -> datetime:
        """The counts show every movement up to and at this. An open transaction's rows may bear the horizon itself."""
        return min(self.horizon, self.unposted_since or self.horizon) - _INSTANT


class SourceRow(NamedTuple):
    fields: dict[str, str]
    stamp: datetime | None


class Source:
    def __init__(self, wms: SqlSystem, settings: WmsSettings, clock: Clock) -> None:
        self._wms = wms
        self._settings = settings
        self._clock = clock
        self._reported: datetime | None = None
        self._has_zone: dict[str, bool] = {}

    async def times(self) -> Times:
        settings, unposted = self._settings, self._settings.unposted
        ((now, oldest, sees_all),) = await self._wms.fetch("""
            SELECT statement_timestamp(), min(xact_start), pg_has_role('pg_read_all_stats', 'USAGE')
            FROM pg_stat_activity
            WHERE datname = current_database() AND backend_type = 'client backend' AND usename <> current_user
                AND application_name <> 'pg_dump'""")
        if settings.watch_transactions and not sees_all:
            raise Mistake("The WMS's role needs pg_read_all_stats; or turn watch_transactions off, with a wide margin.")
        horizon = min(now, oldest or now) if settings.watch_transactions else now
        if now - horizon > _LONG_TRANSACTION and oldest != self._reported:
            self._reported = oldest
            log.error("an open transaction in the WMS holds its feeds back", alert=True, since=str(oldest))
        now, horizon = self._clock.from_wall(now), self._clock.from_wall(horizon)
        unposted_since = None
        if unposted:
            ((waiting,),) = await self._wms.fetch(
                f"SELECT min({quoted(unposted.moved_at)}) FROM {quoted(unposted.table)}"
            )
            unposted_since = waiting and rules.moment_of(waiting, settings.time_zone, None, now)[0]
        return Times(now, horizon - timedelta(seconds=settings.margin_seconds), unposted_since)

    async def changed(self, mapping: Mapping, since: datetime | None, now: datetime) -> AsyncIterator[list[SourceRow]]:
        """By keyset, so that neither equal timestamps nor rows that move meanwhile make it skip or loop."""
        order = [f"t.{quoted(name)}" for name in (mapping.updated_at, *mapping.keys)]
        if since is None:
            async for page in self.everything(mapping):
                yield page
            return
        select, tail = self._select(mapping, *order), f"ORDER BY {', '.join(order)} LIMIT {self._settings.page_size}"
        lowest = since if await self._is_zoned(mapping) else rules.earliest_stamp(since, self._settings.time_zone, now)
        rows = await self._wms.fetch(f"{select} WHERE {order[0]} >= $1 {tail}", lowest)
        while rows:
            yield [self._row(mapping, row) for row in rows]
            if len(rows) < self._settings.page_size:
                return
            marks = ", ".join(f"${n}" for n in range(1, len(order) + 1))
            rows = await self._wms.fetch(
                f"{select} WHERE ({', '.join(order)}) > ({marks}) {tail}", *rows[-1][-len(order) :]
            )

    async def everything(self, mapping: Mapping, *, in_byte_order: bool = False) -> AsyncIterator[list[SourceRow]]:
        order = ", ".join(f'btrim(t.{quoted(name)}::text) COLLATE "C"' for name in mapping.keys)
        async with self._wms.long_read() as connection:
            select = self._select(mapping) + f" ORDER BY {order}" * in_byte_order
            await connection.execute(f"DECLARE everything CURSOR FOR {select}")
            while rows := await connection.fetch(f"FETCH {self._settings.page_size} FROM everything"):
                yield [self._row(mapping, row) for row in rows]

    async def counts(self, places: Sequence[tuple[str, str]]) -> list[SourceRow]:
        stock = self._settings.stock
        keys = ", ".join(f"btrim(t.{quoted(name)}::text)" for name in stock.keys)
        sql = f"{self._select(stock)} WHERE ({keys}) IN (SELECT * FROM unnest($1::text[], $2::text[]))"
        return [self._row(stock, row) for row in await self._wms.fetch(sql, *columns(places))]

    def _select(self, mapping: Mapping, *more: str) -> str:
        values = [as_text(f"t.{quoted(name)}") for name in mapping.columns]
        if isinstance(mapping, Dispatches):
            lines = mapping.lines
            sku, quantity = (as_text(f"l.{quoted(name)}") for name in (lines.sku, lines.quantity))
            values.append(f"""(
                SELECT json_agg(ARRAY[{sku}, {quantity}] ORDER BY {sku}, {quantity})::text
                FROM {quoted(lines.table)} AS l WHERE l.{quoted(lines.shipment)} = t.{quoted(mapping.shipment)})""")
        return (
            f"SELECT {', '.join([f't.{quoted(mapping.updated_at)}', *values, *more])} FROM {quoted(mapping.table)} AS t"
        )

    def _row(self, mapping: Mapping, row: Record) -> SourceRow:
        names = [*mapping.columns, *[LINES] * isinstance(mapping, Dispatches)]
        fields = {name: value for name, value in zip(names, row[1:], strict=False) if value is not None}
        return SourceRow(fields, row[0].astimezone(UTC) if row[0] and row[0].tzinfo else row[0])

    async def _is_zoned(self, mapping: Mapping) -> bool:
        if mapping.table not in self._has_zone:
            sample = f"(SELECT {quoted(mapping.updated_at)} FROM {quoted(mapping.table)} LIMIT 0)"
            ((kind,),) = await self._wms.fetch(f"SELECT pg_typeof({sample})::text")
            if not kind.startswith("timestamp"):
                raise Mistake(f"The WMS's {mapping.table}.{mapping.updated_at} must be a timestamp, not {kind}.")
            self._has_zone[mapping.table] = kind == "timestamp with time zone"
        return self._has_zone[mapping.table]
