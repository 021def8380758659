"""The SQL expressions that tell how fresh a stock level's count is, in queries that name the table `level`."""

from asyncpg import Record

from andes.platform.events import progress
from andes.services.inventory.domain.availability import Freshness
from andes_contracts import topics

# The time up to which all that a level's feed said about its SKU has been applied.
FEED_PROGRESS = progress.sql(topics.STOCK_LEVELS.address, "level.feed", "level.sku")
# That time confirms the level's figure only if the figure came from the feed, and no later count was rejected.
IS_VOUCHED_FOR = "level.feed_on_hand IS NULL AND level.rejected_at IS NULL"
VOUCHING_PROGRESS = f"CASE WHEN {IS_VOUCHED_FOR} THEN {FEED_PROGRESS} END"
# The latest moment at which the source is known to have held a level's figure.
AS_OF = f"greatest(wms_as_of, {VOUCHING_PROGRESS})"
NEWER_IS_REJECTED = "coalesce({0}.rejected_at >= {0}.wms_as_of, false)"
FEED_INTERVAL = """
    CASE WHEN level.feed <> '' THEN coalesce((SELECT seconds FROM feed_intervals WHERE feed = level.feed), 0) END"""
# The columns that `freshness_of` reads.
FRESHNESS = f"""
    {AS_OF} AS as_of, {NEWER_IS_REJECTED.format("level")} AS newer_is_rejected, {FEED_INTERVAL} AS feed_interval"""


def freshness_of(level: Record) -> Freshness:
    return Freshness(level["as_of"], level["feed_interval"], level["newer_is_rejected"])
