from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import SQLModel

from andes.storage.columns import count, document, moment, serial, text


class Table(SQLModel, registry=registry()):
    pass


class Flag(Table, table=True):
    """Set for each system that is down, and once the first catalogue has been dealt with."""

    __tablename__ = "flags"

    name: str = text(primary_key=True)


class ErpProduct(Table, table=True):
    __tablename__ = "erp_products"

    sku: str = text(primary_key=True)


class GatewayIntent(Table, table=True):
    __tablename__ = "gateway_intents"

    number: int = serial()
    id: str = text(unique=True)
    order_id: str | None = text(index=True)
    amount: int = count()
    currency: str = text()
    labels: dict[str, str] = document()
    status: str = text()
    error_code: str | None = text()
    refunded: int = count()
    created_at: datetime = moment()


class GatewayRefund(Table, table=True):
    __tablename__ = "gateway_refunds"

    id: str = text(primary_key=True)
    intent_id: str = text(index=True)
    amount: int = count()
    labels: dict[str, str] = document()


class GatewayKey(Table, table=True):
    __tablename__ = "gateway_keys"

    key: str = text(primary_key=True)
    request_digest: bytes
    status: int | None
    reply: str | None = text()
    created_at: datetime = moment(index=True)


class OmsOrder(Table, table=True):
    __tablename__ = "oms_orders"

    number: int = serial()
    reference: str = text(unique=True)
    # Encrypted, so that no database of the sandbox holds an address in the clear.
    document: bytes
