"""The simulated WMS's tables, from which the migrations are drafted."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import DateTime
from sqlalchemy.orm import registry
from sqlmodel import Field, Index, SQLModel

from andes.platform.db.columns import count, decimal, serial, text


def local_time() -> Any:
    return Field(sa_type=DateTime)


class Table(SQLModel, registry=registry()):
    pass


class Balance(Table, table=True):
    __tablename__ = "stk_bal"
    __table_args__ = (Index("stk_bal_changes", "upd_ts", "itm_cd", "whs_cd"),)

    itm_cd: str = text(primary_key=True)
    whs_cd: str = text(primary_key=True)
    qty_oh: Decimal | None = decimal()
    upd_ts: datetime = local_time()


class Shipment(Table, table=True):
    __tablename__ = "shp_hdr"
    __table_args__ = (Index("shp_hdr_changes", "upd_ts", "shp_no"),)

    shp_no: int = serial()
    so_no: str = text(index=True)
    whs_cd: str = text()
    carr_nm: str | None = text()
    trk_no: str | None = text()
    # The adapter does not map this column, so it never enters Andes.
    cnee_nm: str | None = text()
    upd_ts: datetime = local_time()


class ShipmentLine(Table, table=True):
    __tablename__ = "shp_dtl"

    shp_no: int = count(primary_key=True)
    itm_cd: str = text(primary_key=True)
    qty_shp: Decimal = decimal()


class Unposted(Table, table=True):
    """Shipments that the balances do not show yet."""

    __tablename__ = "stk_queue"

    shp_no: int = count(primary_key=True)
    mov_ts: datetime = local_time()
    post_ts: datetime = local_time()


class ProofOfDelivery(Table, table=True):
    __tablename__ = "shp_pod"
    __table_args__ = (Index("shp_pod_changes", "pod_ts", "shp_no"),)

    shp_no: int = count(primary_key=True)
    so_no: str = text()
    pod_ts: datetime = local_time()
    # When the parcel arrived, if that was before its proof was recorded.
    dlv_ts: datetime | None = local_time()


class OrderEvent(Table, table=True):
    """What became of an order or a parcel, other than its dispatch and its delivery."""

    __tablename__ = "shp_evt"
    __table_args__ = (Index("shp_evt_changes", "evt_ts", "evt_no"),)

    evt_no: int = serial()
    so_no: str = text(index=True)
    shp_no: int | None = count()
    evt_cd: str = text()
    evt_ts: datetime = local_time()
