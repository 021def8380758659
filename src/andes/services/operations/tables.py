"""Operations' tables, from which its migrations are drafted."""

from datetime import datetime

from sqlalchemy.orm import registry
from sqlmodel import Index, SQLModel, column

from andes.platform.db.columns import document, moment, serial, text
from andes.shared.caller import RETENTION


class Table(SQLModel, registry=registry()):
    pass


class Reconciliation(Table, table=True):
    __tablename__ = "reconciliations"

    id: int = serial()
    started_at: datetime = moment(index=True)
    nightly: bool
    # The protobuf message, with and without its findings.
    report: bytes
    summary: bytes


class Check(Table, table=True):
    __tablename__ = "checks"

    id: int = serial()
    at: datetime = moment(index=True)
    result: dict[str, object] = document()


class Checkpoint(Table, table=True):
    """Where the runs of the check, or of one area of reconciliation, have got to."""

    __tablename__ = "checkpoints"

    name: str = text(primary_key=True)
    # The protobuf message.
    checkpoint: bytes


class Submission(Table, table=True):
    """A form that someone sent to the console."""

    __tablename__ = "submissions"

    actor: str = text(primary_key=True)
    id: str = text(primary_key=True)
    claimed_at: datetime = moment(index=True)
    # Encrypted by the console. It is null while the form is being handled.
    outcome: str | None = text()


class StaffAction(Table, table=True):
    __tablename__ = "staff_actions"
    __table_args__ = (
        Index("staff_actions_by_subject", "subject", "id"),
        Index("staff_actions_of_people", "id", postgresql_where=column("actor") != RETENTION),
    )

    id: int = serial()
    at: datetime = moment()
    actor: str = text()
    action: str = text()
    # What a dead letter was, as a protobuf Phrase.
    about: bytes | None = None
    subject: str = text()
    reason: str | None = text()
    outcome: str = text()
    correlation_id: str = text()
