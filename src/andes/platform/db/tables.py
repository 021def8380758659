"""The tables that every hosted database has, from which the migrations are drafted."""

from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import registry
from sqlmodel import Field, Index, SQLModel, column

from andes.platform.db.columns import count, document, moment, serial, text, texts


class Table(SQLModel, registry=registry()):
    pass


class Job(Table, table=True):
    __tablename__ = "jobs"
    __table_args__ = (
        Index("jobs_due", "kind", "due_at"),
        Index("jobs_leased", "kind", "leased_until", postgresql_where=column("leased_until").is_not(None)),
    )

    kind: str = text(primary_key=True)
    key: str = text(primary_key=True)
    due_at: datetime = moment()
    payload: str | None = text()
    trace: list[str] = texts()
    failures: int
    failing_since: datetime | None = moment()
    # The run whose end deletes the job. Scheduling the job again clears it.
    run: UUID | None
    # The run that took the lease last. Any earlier one that is still going has lost it.
    latest_run: UUID | None
    leased_until: datetime | None = moment()


class JobFailure(Table, table=True):
    __tablename__ = "job_failures"

    id: int = serial()
    kind: str = text()
    key: str = text(index=True)
    attempt: int
    at: datetime = moment(index=True)
    reason: str = text()
    # The reason as a protobuf Phrase.
    phrase: bytes | None = None


class WriteProbe(Table, table=True):
    """One row, which the readiness probe rewrites."""

    __tablename__ = "write_probe"

    id: int = count(primary_key=True)
    written_at: datetime = moment()


class IdempotencyKey(Table, table=True):
    __tablename__ = "idempotency_keys"

    partner_id: str = text(primary_key=True)
    key: UUID = Field(primary_key=True)
    body_digest: bytes
    attempt: UUID
    leased_until: datetime = moment()
    reply: dict[str, object] | None = document()
    created_at: datetime = moment(index=True)
