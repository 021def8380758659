# Generated from specs/ by `nox -s generate`. Do not edit.
"""The values that open enums have today. Readers must expect others."""

from enum import StrEnum


class OrderStatus(StrEnum):
    PENDING_PAYMENT = "PENDING_PAYMENT"
    CONFIRMED = "CONFIRMED"
    CANCELLED = "CANCELLED"
    DISPATCHED = "DISPATCHED"
    DELIVERED = "DELIVERED"


class CancellationReason(StrEnum):
    PAYMENT_DECLINED = "PAYMENT_DECLINED"
    RESERVATION_EXPIRED = "RESERVATION_EXPIRED"
    PAYMENT_UNKNOWN = "PAYMENT_UNKNOWN"
    OUT_OF_STOCK = "OUT_OF_STOCK"
    CANCELLED_BY_RETAILER = "CANCELLED_BY_RETAILER"


class PaymentMode(StrEnum):
    CAPTURE = "CAPTURE"
    EXTERNAL = "EXTERNAL"


class StockStatus(StrEnum):
    IN_STOCK = "IN_STOCK"
    OUT_OF_STOCK = "OUT_OF_STOCK"


class PaymentStatus(StrEnum):
    PENDING = "PENDING"
    ACTION_REQUIRED = "ACTION_REQUIRED"
    APPROVED = "APPROVED"
    DECLINED = "DECLINED"
    VOIDED = "VOIDED"


class OmsSync(StrEnum):
    PENDING = "PENDING"
    SYNCED = "SYNCED"
    RETRYING = "RETRYING"


class RefundStatus(StrEnum):
    PENDING = "PENDING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    DUE = "DUE"


class DeliveryStatus(StrEnum):
    PENDING = "PENDING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"


class AttemptOutcome(StrEnum):
    DELIVERED = "DELIVERED"
    REFUSED = "REFUSED"
    TIMEOUT = "TIMEOUT"
    CONNECTION_FAILED = "CONNECTION_FAILED"
    TLS_FAILED = "TLS_FAILED"
    ADDRESS_NOT_ALLOWED = "ADDRESS_NOT_ALLOWED"
