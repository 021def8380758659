"""The orders service's tables, from which its migrations are drafted."""

from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import registry
from sqlalchemy.sql import literal_column
from sqlmodel import Field, Index, SQLModel, column

from andes.platform.crypto.keyrings.indexes import key_index
from andes.platform.db.columns import count, decimal, document, moment, serial, text, texts


class Table(SQLModel, registry=registry()):
    pass


class Order(Table, table=True):
    __tablename__ = "orders"
    __table_args__ = (
        Index("orders_once", "partner_id", "external_order_id", unique=True),
        Index("orders_newest", "partner_id", "id"),
        Index("orders_by_status", "partner_id", "status", "id"),
        Index("orders_by_update", "partner_id", "updated_at"),
        Index("orders_by_creation", "created_at"),
        Index("orders_waiting", "id", postgresql_where=column("waiting_for").is_not(None)),
        Index(
            "orders_at_other_prices",
            "id",
            postgresql_where=literal_column("purchase @? '$.lines[*].list_price.amount'"),
        ),
        Index("orders_to_ship", "id", "created_at", postgresql_where=column("has_units_to_ship")),
        Index("orders_disputed", "id", postgresql_where=literal_column("disputes <> '[]'::jsonb")),
        Index(
            "orders_in_open_dispute", "id", postgresql_where=literal_column("""disputes @> '[{"status": "OPEN"}]'""")
        ),
        Index(
            "orders_taken_back_unshipped",
            "id",
            postgresql_where=literal_column(
                "(outside_refunds <> '[]' OR disputes <> '[]') "
                "AND (has_units_to_ship OR status IN ('PENDING_PAYMENT', 'AWAITING_STOCK'))"
            ),
        ),
        Index("orders_by_oms_id", "oms_order_id", postgresql_where=column("oms_order_id").is_not(None)),
        key_index("orders_by_data_key", "personal_data"),
        key_index("orders_by_sealing_key", "sealed_token"),
        Index("orders_older_than_the_ledger", "id", postgresql_where=column("booked").is_(None)),
        # An order enters this index only when it closes, and leaves it when it is erased.
        Index(
            "orders_to_erase",
            "updated_at",
            "id",
            postgresql_where=literal_column(
                "status IN ('CANCELLED', 'DELIVERED') AND waiting_for IS NULL "
                "AND (personal_data IS NOT NULL OR purchase ->> 'customer_id' IS NOT NULL)"
            ),
        ),
    )

    id: str = text(primary_key=True)
    partner_id: str = text()
    external_order_id: str = text()
    # What was bought, which never changes.
    purchase: dict[str, object] = document()
    personal_data: bytes | None
    trace: list[str] = texts()
    created_at: datetime = moment()
    reservation_expires_at: datetime = moment()
    status: str = text()
    cancellation_reason: str | None = text()
    payment_status: str = text()
    payment_reference: str | None = text()
    decline_code: str | None = text()
    next_action_url: str | None = text()
    sealed_token: bytes | None
    void_requested: bool
    voucher: dict[str, object] | None = document()
    attempts: list[object] = document()
    payment_authorization: dict[str, object] | None = document()
    collections: list[object] = document()
    surplus_payments: list[object] = document()
    oms_amount_revision: int = count()
    oms_sync: str = text()
    oms_order_id: str | None = text()
    oms_refusal: str | None = text()
    oms_sequence: int = count()
    cancellation_requested: bool
    partner_asked_to_cancel: bool
    cancellations: dict[str, object] = document()
    units_released: int = count()
    changes: list[object] = document()
    unchecked_stock_changes: int = count()
    allocations: list[object] = document()
    shipments: list[object] = document()
    deliveries: dict[str, object] = document()
    early_deliveries: list[object] = document()
    pickup: dict[str, object] | None = document()
    receipts: list[object] = document()
    parcel_tasks: list[object] = document()
    has_units_to_ship: bool
    refunds: list[object] = document()
    outside_refunds: list[object] = document()
    disputes: list[object] = document()
    # Null for an order that has not been saved since the ledger began.
    booked: dict[str, object] | None = document()
    sequence: int
    updated_at: datetime = moment()
    waiting_for: str | None = text()
    waiting_since: datetime = moment()


class SearchTerm(Table, table=True):
    """An external id, correlation id, customer id or SKU by which staff can find an order.

    A trigger adds an order's terms when the order is inserted. Indexes on `orders` would cost more, since each step of
    the saga writes to all of them.
    """

    __tablename__ = "order_search_terms"

    # As the SQL function `fold_case` gives it.
    term: str = text(primary_key=True)
    order_id: str = text(primary_key=True)
    is_customer_id: bool = Field(primary_key=True)


class LedgerEntry(Table, table=True):
    """One movement of money. It is never changed or deleted."""

    __tablename__ = "ledger_entries"
    __table_args__ = (Index("ledger_by_time", "at", "id"),)

    id: int = serial()
    at: datetime = moment()
    order_id: str = text()
    external_order_id: str = text()
    channel: str = text()
    kind: str = text()
    method: str | None = text()
    gateway: str | None = text()
    reference: str | None = text()
    amount: Decimal = decimal()
    tax: Decimal = decimal()
    currency: str = text()


class LedgerClosing(Table, table=True):
    """The end of a day that has been exported. No new entry is dated before the latest closing."""

    __tablename__ = "ledger_closings"

    until: datetime = moment(primary_key=True)


class Claim(Table, table=True):
    """An externalOrderId that a request is turning into an order."""

    __tablename__ = "order_claims"

    partner_id: str = text(primary_key=True)
    external_order_id: str = text(primary_key=True)
    order_id: str = text()
    abandoned_order_id: str | None = text()
    fingerprint: bytes
    attempt: UUID
    leased_until: datetime = moment()


class MinuteStatistics(Table, table=True):
    """The orders accepted in one minute, by outcome."""

    __tablename__ = "order_tallies"

    minute: datetime = moment(primary_key=True)
    pending: int
    confirmed: int
    declined: int
    cancelled: int
    counted_at: datetime = moment()


class RequestCommand(Table, table=True):
    """A refund or cancellation that flows has asked for."""

    __tablename__ = "request_commands"

    id: str = text(primary_key=True)
    final_answer: dict[str, object] | None = document()


class FulfillmentEvent(Table, table=True):
    """An event that a store, a carrier or a file has reported, kept so that it takes effect once."""

    __tablename__ = "fulfillment_events"

    client: str = text(primary_key=True)
    event_id: str = text(primary_key=True)
    digest: bytes


class SagaStep(Table, table=True):
    __tablename__ = "saga_steps"

    id: int = serial()
    order_id: str = text(index=True)
    name: str = text()
    at: datetime = moment()
