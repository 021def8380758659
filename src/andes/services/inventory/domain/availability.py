"""How many units of a stock level a channel may see and reserve."""

from datetime import UTC, datetime
from typing import NamedTuple

from andes.shared.channels import ChannelPolicy
from andes.shared.places import Place as Place

UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)


class Freshness(NamedTuple):
    as_of: datetime
    # How often the feed reports, in seconds, or 0 if it has not said. None if no feed keeps this count fresh.
    feed_interval: float | None
    newer_is_rejected: bool


def why_withheld(freshness: Freshness, policy: ChannelPolicy, now: datetime) -> str | None:
    """The reason why the channel may sell nothing of this level, or None if it may sell."""
    as_of, feed_interval, newer_is_rejected = freshness
    if newer_is_rejected:
        return "NEWER_COUNT_REJECTED"
    if feed_interval is not None and (now - as_of).total_seconds() > policy.oldest_count(feed_interval):
        return "TOO_OLD"
    return None


def buffer_for(policy: ChannelPolicy, sku: str, overall: int | None) -> int:
    return policy.sku_buffers.get(sku, policy.safety_buffer if overall is None else overall)


class Level(NamedTuple):
    unreserved: int
    safety_buffer: int | None
    freshness: Freshness = Freshness(UNKNOWN_TIME, None, False)


class PublishedLevel(NamedTuple):
    """A stock level as the REST API and its change feed read it."""

    sku: str
    location_id: str
    unreserved: int
    safety_buffer: int | None
    freshness: Freshness
    # See tables.StockLevel.
    too_old_for: float


def is_withheld_in_change_feed(freshness: Freshness, too_old_for: float, policy: ChannelPolicy) -> bool:
    """Whether the change feed shows this channel nothing of a level. It goes by `too_old_for`, and not by the clock."""
    _, feed_interval, newer_is_rejected = freshness
    return newer_is_rejected or too_old_for >= policy.oldest_count(feed_interval or 0)


def feed_terms(policy: ChannelPolicy) -> dict[str, object]:
    """The parts of a policy that a change feed's figures depend on. If they change, the feed starts again."""
    terms = policy.model_dump(include={"visible_cap", "safety_buffer", "sku_buffers"})
    return terms | policy.model_dump(include={"oldest_count_seconds"}, exclude_none=True)


def takeable(sku: str, level: Level, policy: ChannelPolicy, now: datetime, held: int = 0) -> int:
    """How many units the channel may reserve, including `held` units that the caller already has and is giving up."""
    buffer = buffer_for(policy, sku, level.safety_buffer)
    free = 0 if why_withheld(level.freshness, policy, now) else max(0, level.unreserved - buffer)
    # Held units are not subject to the buffer or the count's age again, but they must still exist.
    return max(0, held + min(free, level.unreserved))
