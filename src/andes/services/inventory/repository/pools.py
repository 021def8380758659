"""Reads a SKU's stock at every location, for availability and its change feed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from andes.platform.db import change_feed
from andes.platform.db.database import Database
from andes.platform.events import progress
from andes.services.inventory.domain.locations import Location
from andes.services.inventory.domain.pools import LevelGroup
from andes.services.inventory.repository.freshness import (
    FEED_INTERVAL,
    IS_VOUCHED_FOR,
    NEWER_IS_REJECTED,
    freshness_of,
)
from andes.services.inventory.repository.locations import LocationRepository
from andes.shared.caller import ANY_STORE
from andes_contracts import topics

_TOPIC = topics.STOCK_LEVELS.address
# A feed's progress is the same for a SKU at every location, and costs far more to look up than a level does. So it is
# looked up once for each SKU and feed. OFFSET 0 keeps the planner from folding that back into the work for each level.
_LEVEL_GROUPS = f"""
    WITH feeds AS MATERIALIZED (SELECT DISTINCT feed FROM feed_progress WHERE topic = '{_TOPIC}')
    SELECT asked.sku, level.*, {FEED_INTERVAL} AS feed_interval
    FROM unnest($1::text[] COLLATE "C") AS asked (sku), LATERAL (
        SELECT array_agg(feed), array_agg({progress.sql(_TOPIC, "feeds.feed", "asked.sku")}) FROM feeds OFFSET 0
    ) AS reached (feeds, times), LATERAL (
        SELECT greatest(wms_as_of, CASE WHEN {IS_VOUCHED_FOR} THEN times[array_position(feeds, feed)] END) AS as_of,
            {NEWER_IS_REJECTED.format("level")} AS newer_is_rejected, feed, safety_buffer, too_old_for,
            array_agg(location_id) AS location_ids, array_agg(on_hand - reserved) AS unreserved
        FROM stock_levels AS level WHERE sku = asked.sku GROUP BY 1, 2, 3, 4, 5
    ) AS level"""
# The availability feed is read from the levels' change feed. A SKU is listed only at its most recently changed level,
# not once for each location. Every 20th position is selected too, to fill the page's limit and so bound its work.
_CHANGED_LEVELS = """
    SELECT * FROM (
        SELECT sku, feed_position, NOT EXISTS (
            SELECT FROM stock_levels AS later
            WHERE later.sku = level.sku AND later.feed_position > level.feed_position AND later.location_id = ANY ($4)
            OFFSET 0) AS is_last
        FROM stock_levels AS level WHERE location_id = ANY ($4::text[])
    ) AS changed WHERE feed_position % 20 = 0 OR is_last"""


class StockEverywhere(NamedTuple):
    # Every location, whoever asks.
    locations: list[Location]
    # By SKU. It may have other callers' SKUs too, and lacks those that no location has counted.
    groups: Mapping[str, list[LevelGroup]]


class ChangedSkus(NamedTuple):
    skus: list[str]
    next_cursor: str
    has_more: bool


class PoolRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, skus: Collection[str]) -> StockEverywhere:
        return await self._database.batched(_find_batch, skus)

    async def level_groups(self, skus: Collection[str]) -> dict[str, list[LevelGroup]]:
        return await _level_groups(self._database, skus)

    async def changes(self, location_ids: list[str], view: object, cursor: str | None, limit: int) -> ChangedSkus:
        """The next SKUs whose stock has changed at any of these locations."""
        page = await change_feed.read(
            self._database, "stock_levels", _CHANGED_LEVELS, location_ids, view=view, cursor=cursor, limit=limit
        )
        return ChangedSkus([row["sku"] for row in page.rows if row["is_last"]], page.next_cursor, page.has_more)


async def _find_batch(database: Database, requests: list[Collection[str]]) -> list[StockEverywhere]:
    locations = await LocationRepository().allowed(database, [ANY_STORE])
    groups = await _level_groups(database, {sku for skus in requests for sku in skus})
    return [StockEverywhere(locations, groups)] * len(requests)


async def _level_groups(database: Database, skus: Collection[str]) -> dict[str, list[LevelGroup]]:
    groups: dict[str, list[LevelGroup]] = {}
    for row in await database.fetch_by_index(_LEVEL_GROUPS, list(skus)) if skus else []:
        group = LevelGroup(
            row["location_ids"], row["unreserved"], row["safety_buffer"], freshness_of(row), row["too_old_for"]
        )
        groups.setdefault(row["sku"], []).append(group)
    return groups
