"""The tables of the pricebook, from which its migrations are drafted."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import registry
from sqlmodel import Index, SQLModel, column

from andes.platform.db.columns import count, decimal, moment, text, texts


class Table(SQLModel, registry=registry()):
    pass


class Product(Table, table=True):
    __tablename__ = "products"

    sku: str = text(primary_key=True)
    name: str | None = text()
    gtin: str | None = text()
    active: bool
    channels: list[str] | None = texts()
    changed_at: datetime = moment()
    sequence: int = count()
    # The adapter that last changed it. Null for a product that only a price file has named.
    source: str | None = text()


class PriceVersion(Table, table=True):
    __tablename__ = "price_versions"
    __table_args__ = (
        Index("price_versions_replaced", "replaced_at", postgresql_where=column("replaced_at").is_not(None)),
    )

    sku: str = text(primary_key=True)
    # An empty channel or segment means that the price applies to all of them.
    channel: str = text(primary_key=True)
    segment: str = text(primary_key=True)
    changed_at: datetime = moment(primary_key=True)
    sequence: int = count(primary_key=True)
    # `Period.key`, which tells apart the rows of one SKU, channel and segment.
    row_key: str = text(primary_key=True, sa_column_kwargs={"server_default": ""})
    valid_from: datetime | None = moment()
    valid_to: datetime | None = moment()
    version: str = text()
    # The price and the currency are null for a withdrawal. A withdrawal marked as a `correction` is a suspension.
    unit_price: Decimal | None = decimal()
    currency: str | None = text()
    correction: bool
    seen_at: datetime = moment()
    replaced_at: datetime | None = moment()
    # The adapter that published it.
    source: str | None = text()


class CustomerSegment(Table, table=True):
    __tablename__ = "customer_segments"

    customer_id: str = text(primary_key=True)
    segment: str | None = text()
    changed_at: datetime = moment()
    sequence: int = count()
