from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import CheckConstraint, SQLModel

from andes.storage.columns import count, moment, text


class Table(SQLModel, registry=registry()):
    pass


class StockLevel(Table, table=True):
    __tablename__ = "stock_levels"
    __table_args__ = (CheckConstraint("on_hand >= 0 AND reserved >= 0", name="stock_is_not_negative"),)

    sku: str = text(primary_key=True)
    location_id: str = text(primary_key=True)
    on_hand: int = count()
    reserved: int = count()
    safety_buffer: int | None = count()
    feed: str = text()
    wms_as_of: datetime = moment()
    sequence: int = count()
    # How far the last count fell under what was reserved, and since when counts have.
    shortfall: int = count()
    short_since: datetime | None = moment()
    feed_position: int | None = count(index=True)


class Reservation(Table, table=True):
    __tablename__ = "reservations"

    order_id: str = text(primary_key=True)
    # Empty for a release that came before any reservation.
    channel: str = text()
    status: str = text()
    expires_at: datetime = moment()


class ReservationLine(Table, table=True):
    __tablename__ = "reservation_lines"
    __table_args__ = (CheckConstraint("consumed + released <= quantity", name="no_unit_ends_twice"),)

    order_id: str = text(primary_key=True)
    sku: str = text(primary_key=True)
    location_id: str = text(primary_key=True)
    quantity: int = count()
    consumed: int = count()
    released: int = count()
