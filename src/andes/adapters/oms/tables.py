"""The tables hold only ids and times, so erasing a customer leaves nothing here."""

from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import SQLModel

from andes.platform.db.columns import count, moment, text


class Table(SQLModel, registry=registry()):
    pass


class ImportedOrder(Table, table=True):
    """An order that the OMS had before it was imported, and whose changes therefore carry no id of ours."""

    __tablename__ = "imported_orders"

    oms_order_id: str = text(primary_key=True)
    order_id: str = text()


class Registration(Table, table=True):
    """What was asked about one order of an OMS that is not idempotent. For any other OMS, the table stays empty."""

    __tablename__ = "registrations"

    order_id: str = text(primary_key=True)
    # How many times we have begun to send the order.
    sends: int | None = count()
    # From this time on, a lookup in the OMS is sure to show the result of the last send.
    settled_at: datetime | None = moment()
    oms_order_id: str | None = text()
    cancellation: str | None = text()
    # The latest change of the amount to collect on delivery.
    collection_revision: int | None = count()
    amount_to_collect: str | None = text()
