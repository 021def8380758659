"""No table holds a customer id, so erasing a customer leaves nothing here."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import registry
from sqlmodel import SQLModel

from andes.platform.db.columns import count, decimal, moment, text


class Table(SQLModel, registry=registry()):
    pass


class OrderWithoutPurchase(Table, table=True):
    """An order that the CRM does not hold: a guest's, a non-member's, or one that was never confirmed."""

    __tablename__ = "orders_without_purchase"

    order_id: str = text(primary_key=True)


class StoredReduction(Table, table=True):
    """One refund or cancellation, as its event told it. A cancellation has no refund id and no amounts."""

    __tablename__ = "reductions"

    order_id: str = text(primary_key=True)
    sequence: int = count(primary_key=True)
    refund_id: str | None = text()
    amount: Decimal | None = decimal()
    refunded_total: Decimal | None = decimal()


class PurchaseSend(Table, table=True):
    """The last try to send a purchase to a CRM that is not idempotent. For any other CRM, the table stays empty."""

    __tablename__ = "purchase_sends"

    order_id: str = text(primary_key=True)
    # From this time on, a lookup in the CRM is sure to show the result of that try.
    settled_at: datetime = moment()
