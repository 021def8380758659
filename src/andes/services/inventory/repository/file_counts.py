"""Stores a file's counts a batch at a time, and what became of each file."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from andes.platform.db import json_rows
from andes.platform.db.database import Database, Transaction, columns
from andes.platform.events.outbox import emit
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.repository.counts import SHORTFALL, locked_levels
from andes_contracts.events import CountColumns, StockBatchApplied

_TOTALS_KEPT_FOR = timedelta(days=7)
_ROWS = json_rows.table(sku="text", location_id="text", on_hand="bigint", safety_buffer="bigint", sequence="bigint")


class Findings(NamedTuple):
    """A batch's rows, by position. A row in none of these sets adds a level, or changes one that only files count."""

    # The level has a later count.
    outdated: set[int]
    # A feed also counts the level, or has had a count of it rejected.
    contested: set[int]
    # The row changes nothing but the time.
    repeated: set[int]


class FileTotals(NamedTuple):
    # The number of counts that were ignored, because their level has a later count.
    passed_over: int
    # The number of counts that apply only until their level's feed catches up.
    temporary: int


class FileCountRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def lock(self, tx: Transaction, rows: CountColumns, as_of: datetime) -> Findings:
        """Locks the rows' levels, in the same order as reservations do, and classifies each row."""
        ((outdated, contested, repeated),) = await tx.fetch(
            f"""
            WITH found AS MATERIALIZED (
                SELECT position, CASE
                    WHEN ($2, new.sequence) < (wms_as_of, level.sequence) OR $2 < file_as_of THEN 'outdated'
                    WHEN feed <> '' OR rejected_at IS NOT NULL THEN 'contested'
                    WHEN new.on_hand = level.on_hand
                        AND (new.safety_buffer IS NULL OR new.safety_buffer = level.safety_buffer) THEN 'repeated'
                    END AS finding
                FROM {locked_levels(f"{_ROWS} AS batch")}
            )
            SELECT array_agg(position) FILTER (WHERE finding = 'outdated'),
                array_agg(position) FILTER (WHERE finding = 'contested'),
                array_agg(position) FILTER (WHERE finding = 'repeated')
            FROM found
            """,
            *(_argument(rows), as_of),
        )
        return Findings(set(outdated or ()), set(contested or ()), set(repeated or ()))

    async def save(self, tx: Transaction, rows: CountColumns, as_of: datetime, now: datetime) -> None:
        """Saves counts directly. Pass only rows that are neither outdated nor contested."""
        await tx.execute(
            f"""
            INSERT INTO stock_levels AS level
                (sku, location_id, on_hand, safety_buffer, sequence, wms_as_of, file_as_of, feed, reserved, shortfall)
            SELECT sku, location_id, on_hand, safety_buffer, sequence, $2::timestamptz, $2, '', 0, 0 FROM {_ROWS} AS new
            ON CONFLICT (sku, location_id) DO UPDATE SET
                (on_hand, sequence, wms_as_of, file_as_of) = (excluded.on_hand, excluded.sequence, $2, $2),
                safety_buffer = coalesce(excluded.safety_buffer, level.safety_buffer),
                too_old_for = 0,
                feed_position = CASE
                    WHEN (level.on_hand, level.too_old_for) = (excluded.on_hand, 0)
                        AND (excluded.safety_buffer IS NULL OR excluded.safety_buffer = level.safety_buffer)
                    THEN level.feed_position END,
                {SHORTFALL.format(now="$3")}
            """,
            *(_argument(rows), as_of, now),
        )

    async def places_with_sales(self, tx: Transaction, rows: CountColumns) -> list[Place]:
        found = await tx.fetch(
            f"""
            SELECT sku, location_id FROM {_ROWS} AS new,
                LATERAL (SELECT FROM sale_lines WHERE (sku, location_id) = (new.sku, new.location_id) LIMIT 1) AS sale
            """,
            _argument(rows),
        )
        return [Place(*row) for row in found]

    async def totals_at(self, tx: Transaction, places: Collection[Place], as_of: datetime) -> FileTotals:
        """What became of the counts that a file of that time has just given for these levels."""
        (row,) = await tx.fetch(
            """
            SELECT count(*) FILTER (WHERE NOT stands), count(*) FILTER (WHERE stands AND feed <> '')
            FROM unnest($2::text[], $3::text[]) AS asked (sku, location_id) JOIN stock_levels USING (sku, location_id),
                LATERAL (
                    SELECT wms_as_of = $1 AND (feed = '' OR feed_on_hand IS NOT NULL)
                        AND (rejected_at >= $1) IS NOT TRUE
                ) AS file (stands)
            """,
            *(as_of, *columns(places)),
        )
        return FileTotals(*row)

    async def add_to_totals(self, tx: Transaction, import_id: str, totals: FileTotals, now: datetime) -> None:
        if any(totals):
            await tx.execute(
                """
                INSERT INTO stock_imports AS known (id, passed_over, temporary, created_at) VALUES ($1, $2, $3, $4)
                ON CONFLICT (id) DO UPDATE SET passed_over = known.passed_over + $2, temporary = known.temporary + $3
                """,
                *(import_id, *totals, now),
            )

    async def totals(self, import_id: str) -> FileTotals:
        row = await self._database.row("SELECT passed_over, temporary FROM stock_imports WHERE id = $1", import_id)
        return FileTotals(*row) if row else FileTotals(0, 0)

    async def publish(self, tx: Transaction, applied: StockBatchApplied, now: datetime) -> None:
        await emit(tx, now, applied)

    async def prune(self, now: datetime) -> None:
        await self._database.prune("stock_imports", "created_at < $1", now - _TOTALS_KEPT_FOR)


def _argument(rows: CountColumns) -> str:
    return json_rows.argument(rows.skus, rows.location_ids, rows.on_hand, rows.safety_buffers, rows.sequences)
