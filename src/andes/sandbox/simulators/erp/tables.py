"""The simulated ERP's tables, from which the migrations are drafted."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from andes.platform.db.columns import count, decimal, moment, text


class Table(SQLModel, registry=registry()):
    pass


class Item(Table, table=True):
    __tablename__ = "item_master"

    item_no: str = text(primary_key=True)
    descr: str | None = text()
    ean: str | None = text()
    # A for active; I or D for not.
    stat_cd: str = text()
    sales_orgs: str | None = text()
    # The adapter does not map this column, so it never enters Andes.
    buyer_name: str | None = text()


class Price(Table, table=True):
    __tablename__ = "price_list"

    item_no: str = text(primary_key=True)
    # Blank for all.
    sales_org: str = text(primary_key=True)
    cust_grp: str = text(primary_key=True)
    amt: Decimal | None = decimal()
    ccy: str = text()
    corr_flg: str = text()
    rev_no: int = count()
    # Numbers the rows of one item, sales organisation and customer group.
    line_no: int = Field(primary_key=True, sa_column_kwargs={"server_default": "0"})
    eff_from: datetime | None = moment()
    eff_to: datetime | None = moment()
