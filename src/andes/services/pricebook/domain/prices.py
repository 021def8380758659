"""Which price is current, and which earlier ones a customer may still pay.

A SKU has one price *row* for each channel, segment and start. Each change to a row makes a new *version* of it.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

_ALWAYS, _NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class Version(NamedTuple):
    """One version of a price that applies to this channel and customer."""

    id: str
    # 3 for channel and segment, 2 for channel, 1 for segment, 0 for base.
    specificity: int
    # None if this version withdraws the price.
    unit_price: Decimal | None
    currency: str | None
    correction: bool
    # These two give the order in which the source made its changes.
    changed_at: datetime
    sequence: int
    # When this copy learned of the version, and of the row's next one. These are by our clock and not the ERP's,
    # because what matters is when a customer could have seen the price.
    seen_at: datetime
    replaced_at: datetime | None
    from_file: bool = False
    valid_from: datetime | None = None
    valid_to: datetime | None = None

    @property
    def hides_others(self) -> bool:
        """A price hides those of lower rank. So does a suspension, which is a withdrawal marked as a correction."""
        return self.unit_price is not None or self.correction

    @property
    def rank(self) -> tuple[int, datetime, timedelta]:
        """The most specific row wins, then the one that began last, then (with no start) the first to end."""
        if self.valid_from:
            return self.specificity, self.valid_from, timedelta(0)
        return self.specificity, _ALWAYS, _NEVER - (self.valid_to or _NEVER)

    @property
    def began_at(self) -> datetime:
        return max(self.seen_at, self.valid_from or _ALWAYS)

    def ended_at(self, now: datetime) -> datetime | None:
        """When it was replaced or expired, if either has happened."""
        if self.valid_to and self.valid_to <= now:
            return min(self.valid_to, self.replaced_at or _NEVER)
        return self.replaced_at

    def has_applied(self, now: datetime) -> bool:
        """Whether it applies or once did, even if a row of higher rank hid it."""
        if self.valid_from and (self.valid_from > now or self.valid_from >= (self.ended_at(now) or _NEVER)):
            return False
        # A version that arrived after its end, or after the one that replaced it, never applied.
        return self.seen_at <= (self.ended_at(now) or _NEVER)


class Price(NamedTuple):
    version: str
    unit_price: Decimal
    currency: str
    changed_at: datetime
    from_file: bool

    def as_of(self, feed_progress: datetime | None) -> datetime:
        """When it was last known to be right. The ERP's progress says nothing about a price that a file set."""
        return self.changed_at if self.from_file or feed_progress is None else max(self.changed_at, feed_progress)


def current(versions: Sequence[Version], now: datetime) -> Price | None:
    live = [v for v in versions if v.hides_others and v.ended_at(now) is None and v.has_applied(now)]
    winner = max(live, key=lambda v: v.rank, default=None)
    return _price(winner) if winner and winner.unit_price is not None else None


def accepted(
    versions: Sequence[Version],
    unit_price: Decimal,
    currency: str,
    version_id: str | None,
    since: datetime,
    now: datetime,
) -> Price | None:
    """The newest version of that price which was on show at some moment between `since` and now, and not corrected."""
    matching = (
        v for v in versions if (v.unit_price, v.currency) == (unit_price, currency) and version_id in (None, v.id)
    )
    for version in sorted(matching, key=_source_order, reverse=True):
        if _was_on_show(version, versions, since, now):
            return _price(version)
    return None


def _was_on_show(version: Version, versions: Sequence[Version], since: datetime, now: datetime) -> bool:
    ended_at = version.ended_at(now)
    if not version.has_applied(now):
        return False
    if ended_at and (ended_at <= since or any(_corrects(v, version, ended_at, now) for v in versions)):
        return False
    rank = version.rank
    above = [v for v in versions if v.rank > rank and v.hides_others and v.has_applied(now)]
    # Find the first moment, after any correction, at which no price of higher rank hid it.
    moment = max(since, version.began_at, *(v.began_at for v in above if v.correction))
    for hiding in sorted(above, key=lambda v: v.began_at):
        if hiding.began_at <= moment:
            if (uncovered_at := hiding.ended_at(now)) is None:
                return False
            moment = max(moment, uncovered_at)
    # A version that arrived together with its successor still counts as shown.
    return ended_at is None or moment < ended_at or moment == version.seen_at


def _corrects(later: Version, version: Version, ended_at: datetime, now: datetime) -> bool:
    """Whether `later` is a correction that stops orders from using `version` after it has ended.

    It covers every row of the same channel and segment, since changing a price's start date makes it another row.
    """
    if not later.correction or later.specificity != version.specificity:
        return False
    took_effect_at = later.began_at if later.has_applied(now) else later.seen_at
    return _source_order(later) > _source_order(version) and ended_at <= took_effect_at


def _source_order(version: Version) -> tuple[datetime, int]:
    return version.changed_at, version.sequence


def _price(version: Version) -> Price:
    assert version.unit_price is not None
    assert version.currency is not None
    return Price(version.id, version.unit_price, version.currency, version.changed_at, version.from_file)
