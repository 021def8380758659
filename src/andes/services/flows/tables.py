"""The tables of the flows service, from which its migrations are generated."""

from datetime import datetime

from sqlalchemy.orm import registry
from sqlalchemy.sql import literal_column
from sqlmodel import Index, SQLModel, column

from andes.platform.crypto.keyrings.indexes import key_index
from andes.platform.db.columns import count, document, moment, serial, text, texts


class Table(SQLModel, registry=registry()):
    pass


class Flow(Table, table=True):
    __tablename__ = "flows"
    __table_args__ = (Index("flows_versions", "key", "version", unique=True),)

    id: str = text(primary_key=True)
    key: str = text()
    version: int
    status: str = text()
    revision: int
    # This is text because jsonb would reorder a draft's keys.
    definition: str = text()
    checksum: str | None = text()
    canonical_version: int | None
    created_at: datetime = moment()
    updated_at: datetime = moment()


class RequestType(Table, table=True):
    __tablename__ = "request_types"

    key: str = text(primary_key=True)
    enabled: bool
    revision: int
    active_flow_id: str | None = text(foreign_key="flows.id", index=True)


class AuditEntry(Table, table=True):
    __tablename__ = "flow_audit"
    __table_args__ = (
        Index("flow_audit_by_flow", "flow_id", "id"),
        Index("flow_audit_by_type", "type_key", "id"),
        Index("flow_audit_by_subject", "about", "id"),
    )

    id: int = serial()
    at: datetime = moment()
    about: str = text()
    operation: str = text()
    actor: str = text()
    roles: list[str] = texts()
    correlation_id: str = text()
    flow_id: str | None = text()
    type_key: str | None = text()
    request_id: str | None = text(index=True)
    details: dict[str, object] = document()


class Request(Table, table=True):
    __tablename__ = "requests"
    __table_args__ = (
        Index("requests_newest", "partner_id", "id"),
        Index("requests_by_status", "status", "id"),
        Index("requests_without_external_id", "order_id", postgresql_where=column("external_order_id").is_(None)),
        Index("requests_with_tasks", "id", postgresql_where=column("task_roles").is_not(None)),
        key_index("requests_by_key", "content"),
        Index(
            "requests_to_erase",
            "updated_at",
            "id",
            postgresql_where=literal_column("status IN ('COMPLETED', 'ABANDONED') AND content IS NOT NULL"),
        ),
    )

    id: str = text(primary_key=True)
    type: str = text()
    partner_id: str = text()
    order_id: str | None = text(index=True)
    external_order_id: str | None = text()
    flow_id: str = text(foreign_key="flows.id")
    flow_version: int
    # The member of staff who started it. It is null if its partner did.
    started_by: str | None = text()
    # The business roles of its flow, which may see its data.
    roles: list[str] = texts()
    trace: list[str] = texts()
    created_at: datetime = moment()
    state: str = text()
    status: str = text()
    sequence: int
    moves: int
    automatic_moves: int
    task_roles: list[str] | None = texts()
    timer_due_at: datetime | None = moment()
    failure: dict[str, object] | None = document()
    # The request's data and the transition under way, encrypted. It is null once the request has been erased.
    content: bytes | None
    updated_at: datetime = moment()


class HistoryEntry(Table, table=True):
    """An entry holds none of the request's data, so it is kept when the request is erased."""

    __tablename__ = "request_history"

    request_id: str = text(primary_key=True, foreign_key="requests.id")
    sequence: int = count(primary_key=True)
    at: datetime = moment()
    kind: str = text()
    state: str = text()
    from_state: str | None = text()
    transition: str | None = text()
    event: str | None = text()
    role: str | None = text()
    actor: str | None = text()
    failure_code: str | None = text()


class ReturnReceipt(Table, table=True):
    """A report that returned goods have arrived. It is kept, since a return may start to wait for them only later."""

    __tablename__ = "return_receipts"

    order_id: str = text(primary_key=True)
    id: str = text(primary_key=True)
    reported_at: datetime = moment()
    received_at: datetime = moment()
    # The units of each SKU that no request has taken yet. It is null if the report named no goods.
    units_left: dict[str, object] | None = document()
    # The requests for which this receipt has already fired `RETURN_RECEIVED`.
    taken_by: list[str] = texts()


class Document(Table, table=True):
    __tablename__ = "documents"
    __table_args__ = (key_index("documents_by_key", "content"), key_index("document_names_by_key", "name"))

    id: str = text(primary_key=True)
    request_id: str = text(foreign_key="requests.id", index=True)
    type: str = text()
    media_type: str = text()
    size: int
    registered: bool
    created_at: datetime = moment()
    # A keyed hash, by which a repeated upload is recognised without revealing what the file holds.
    digest: bytes
    # The name and the content are both encrypted.
    name: bytes | None
    content: bytes
