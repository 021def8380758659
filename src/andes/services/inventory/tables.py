"""The tables of the inventory database."""

from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import BigInteger, CheckConstraint, Field, Index, SQLModel, column

from andes.platform.db.columns import count, document, flag, moment, text, texts


class Table(SQLModel, registry=registry()):
    pass


class StockLevel(Table, table=True):
    """The stock of one SKU at one location.

    A file updates the time of every level that it counts, so that update must not touch the indexes. PostgreSQL skips
    them if no indexed column changes and the row's page has room (a HOT update). So no index has `wms_as_of`, and pages
    are filled only by half (`fillfactor`).
    """

    __tablename__ = "stock_levels"
    __table_args__ = (
        CheckConstraint("on_hand >= 0 AND reserved >= 0", name="stock_is_not_negative"),
        Index("levels_by_feed", "feed", "too_old_for"),
        Index("levels_by_location", "location_id", "sku"),
        Index("levels_overridden", "feed", "overridden_at", postgresql_where=column("feed_on_hand").is_not(None)),
        Index(
            "levels_in_doubt", "feed", postgresql_where=column("rejected_at").is_not(None) & ~column("rejected_here")
        ),
    )

    sku: str = text(primary_key=True)
    location_id: str = text(primary_key=True)
    on_hand: int = count()
    # The units that may not be sold: those that orders hold, and `sold_in_store`.
    reserved: int = count()
    # The units that tills have sold, and that `on_hand` may not reflect yet. See SaleLine.
    sold_in_store: int = Field(sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})
    safety_buffer: int | None = count()
    feed: str = text()
    # When `on_hand` was counted: the time of the feed's row, or of the file.
    wms_as_of: datetime = moment()
    sequence: int = count()
    # How far the last count fell under what was reserved, and since when the counts have been under it.
    shortfall: int = count()
    short_since: datetime | None = moment()
    feed_position: int | None = count(index=True)
    # The buffer that the feed last gave, and the time of the newest file.
    feed_buffer: int | None = count()
    file_as_of: datetime | None = moment()
    # The time of a newer count that could not be translated, and whether it is known to be about this location.
    rejected_at: datetime | None = moment()
    rejected_here: bool = flag(False)
    # The feed's own last count, while a newer one from a file overrides it. Otherwise NULL.
    feed_on_hand: int | None = count()
    feed_as_of: datetime | None = moment()
    feed_sequence: int | None = count()
    # A copy of `wms_as_of` while a file overrides the feed. It exists because `wms_as_of` must not be indexed.
    overridden_at: datetime | None = moment()
    # The highest age limit, in seconds, that this count was found to exceed, or 0. The change feed shows no stock to a
    # channel whose limit for a count's age is this or less. See repository/aging.py.
    too_old_for: float = Field(sa_column_kwargs={"server_default": "0"})


class Location(Table, table=True):
    __tablename__ = "locations"

    location_id: str = text(primary_key=True)
    name: str = text()
    type: str = text()
    latitude: float | None
    longitude: float | None
    ships: bool
    pickup: bool
    priority: int = count()
    sale_lag_seconds: int | None = count()
    changed_at: datetime = moment()


class SaleLine(Table, table=True):
    """One SKU of a sale at a till. See domain/store_sales.py."""

    __tablename__ = "sale_lines"
    __table_args__ = (
        Index("sales_by_level", "sku", "location_id", "posted_by"),
        Index("sales_by_time", "sold_at"),
        Index(
            "sales_subtracted",
            "sku",
            "location_id",
            postgresql_where=column("status").in_(["AWAITS_COUNT", "AWAITS_FEED"]),
        ),
        Index("sales_awaiting_feed", "posted_by", postgresql_where=column("status") == "AWAITS_FEED"),
        Index("sales_of_promised", "sku", "location_id", postgresql_where=column("took_promised")),
    )

    location_id: str = text(primary_key=True)
    sale_id: str = text(primary_key=True)
    sku: str = text(primary_key=True)
    quantity: int = count()
    sold_at: datetime = moment()
    # `sold_at` plus the location's sale lag.
    posted_by: datetime = moment()
    status: str = text()
    # The sale left its level with fewer units than orders hold, and it still has too few.
    took_promised: bool = flag(False)


class FeedInterval(Table, table=True):
    """How often a feed reads its source."""

    __tablename__ = "feed_intervals"

    feed: str = text(primary_key=True)
    seconds: float


class StockImport(Table, table=True):
    """How many of a file's counts were ignored, or apply only until a feed catches up. There is no row if none."""

    __tablename__ = "stock_imports"

    id: str = text(primary_key=True)
    passed_over: int = count()
    temporary: int = count()
    created_at: datetime = moment()


class Reservation(Table, table=True):
    __tablename__ = "reservations"
    __table_args__ = (Index("reservations_by_channel", "channel"),)

    # The id of the order, or of the hold.
    order_id: str = text(primary_key=True)
    # Empty for a release that came before any reservation.
    channel: str = text()
    status: str = text()
    expires_at: datetime = moment()


class ReservationLine(Table, table=True):
    __tablename__ = "reservation_lines"
    __table_args__ = (
        CheckConstraint("consumed <= shipped AND shipped + released <= quantity", name="no_unit_ends_twice"),
        Index("lines_held", "sku", postgresql_where=column("consumed") + column("released") < column("quantity")),
    )

    order_id: str = text(primary_key=True)
    sku: str = text(primary_key=True)
    location_id: str = text(primary_key=True)
    quantity: int = count()
    shipped: int = count()
    # How many shipped units are no longer in `reserved`, because the count on hand has gone down for them.
    consumed: int = count()
    released: int = count()
    # Why sourcing chose the location. Empty if it did not.
    reason: str = text()
    # See Line in domain/lines.py.
    to_release: int = Field(sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})
    to_move: int = Field(sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})


class Backorder(Table, table=True):
    """What a sold order still lacks. The units that it has are in its reservation."""

    __tablename__ = "backorders"
    __table_args__ = (Index("backorders_by_sku", "missing", postgresql_using="gin"),)

    order_id: str = text(primary_key=True)
    channel: str = text()
    placed_at: datetime = moment()
    # The location that the order named. If there is none, `stores` are those of its partner's token.
    location_id: str | None = text()
    stores: list[str] = texts()
    most_locations: int | None = count()
    # Units by SKU.
    missing: dict[str, object] = document()


class Hold(Table, table=True):
    """Who a checkout's hold belongs to. Its units are in the reservation of the same id."""

    __tablename__ = "holds"
    __table_args__ = (Index("holds_open", "channel", "open_until"),)

    id: str = text(primary_key=True)
    partner_id: str = text()
    channel: str = text()
    # The location that the partner named, if any.
    location_id: str | None = text()
    # Its expiry. NULL once it has been deleted, or an order has taken it over.
    open_until: datetime | None = moment()
    # The externalOrderId of the order that took it over.
    used_by: str | None = text()
    created_at: datetime = moment(index=True)


class ReportedLine(Table, table=True):
    """Units that a store, a carrier or a file says have left, and that the WMS has not reported."""

    __tablename__ = "reported_lines"
    __table_args__ = (Index("reported_lines_unsettled", "order_id", postgresql_where=~column("settled")),)

    order_id: str = text(primary_key=True)
    sku: str = text(primary_key=True)
    left_at: datetime = moment(primary_key=True)
    location_id: str = text(primary_key=True)
    quantity: int = count()
    # How many of the WMS's units of this order and SKU are known to be other units than the reported ones.
    wms_units: int = count()
    # Nobody named the parcel's location, and another could have sent these units.
    is_guessed: bool = flag(False)
    settled: bool


class DispatchLine(Table, table=True):
    __tablename__ = "dispatch_lines"
    __table_args__ = (Index("dispatch_lines_unsettled", "order_id", postgresql_where=~column("settled")),)

    order_id: str = text(primary_key=True)
    shipment_id: str = text(primary_key=True)
    sku: str = text(primary_key=True)
    posted_by: datetime = moment(primary_key=True)
    location_id: str = text(primary_key=True)
    quantity: int = count()
    # As in ReportedLine.
    is_guessed: bool = flag(False)
    settled: bool
