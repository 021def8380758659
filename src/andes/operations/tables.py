from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import SQLModel

from andes.storage.columns import moment, serial


class Table(SQLModel, registry=registry()):
    pass


class Reconciliation(Table, table=True):
    __tablename__ = "reconciliations"

    id: int = serial()
    started_at: datetime = moment(index=True)
    nightly: bool
    # The protobuf message.
    report: bytes
