"""The tables of the payments database."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from andes.platform.crypto.keyrings.indexes import key_index
from andes.platform.db.columns import decimal, flag, moment, text, texts


class Table(SQLModel, registry=registry()):
    pass


class Attempt(Table, table=True):
    """See the class of the same name in domain/payments.py."""

    __tablename__ = "attempts"
    __table_args__ = (
        UniqueConstraint("reference", "gateway", name="attempts_reference_key"),
        Index("one_attempt_pays", "order_id", unique=True, postgresql_where="role = 'PAYS'"),
        key_index("attempts_by_sealing_key", "sealed_token"),
    )

    order_id: str = text(primary_key=True)
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    state: str = text()
    role: str | None = text()
    gateway: str = text()
    method: str = text()
    authorize_only: bool = flag(False)
    # These four are null when a void came before the charge.
    external_order_id: str | None = text()
    partner_id: str | None = text()
    amount: Decimal | None = decimal()
    currency: str | None = text()
    sealed_token: bytes | None
    void_wanted: bool
    release_wanted: bool = flag(False)
    amount_to_capture: Decimal | None = decimal()
    key_round: int
    submitted_at: datetime | None = moment()
    given_up: bool = flag(False)
    reference: str | None = text()
    detail: str | None = text()
    voucher_reference: str | None = text()
    voucher_agreement: str | None = text()
    capture_before: datetime | None = moment()
    capture_failure: str | None = text()
    captured: Decimal | None = decimal()
    captured_at: datetime | None = moment()
    trace: list[str] = texts()
    created_at: datetime = moment()


class Refund(Table, table=True):
    __tablename__ = "refunds"

    order_id: str = text(primary_key=True)
    refund_id: str = text(primary_key=True)
    amount: Decimal = decimal()
    status: str = text()
    failure_code: str | None = text()
    key_round: int
    known_outside: list[str] = texts()
    known_disputes: list[str] | None = texts()
    sent_at: datetime | None = moment()
    reference: str | None = text()
    made_at: datetime | None = moment()
    created_at: datetime = moment()


class Dispute(Table, table=True):
    __tablename__ = "disputes"
    __table_args__ = (Index("disputes_open", "order_id", postgresql_where="status = 'OPEN'"),)

    order_id: str = text(primary_key=True)
    dispute_id: str = text(primary_key=True)
    attempt: int
    amount: Decimal = decimal()
    status: str = text()
    reason: str | None = text()
    opened_at: datetime = moment()
    changed_at: datetime = moment()
