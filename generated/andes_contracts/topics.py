# Generated from specs/ by `nox -s generate`. Do not edit.
"""Each topic, with the events that it carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from andes_contracts import events
from andes_contracts.base import Model

Data = TypeVar("Data", bound=Model, covariant=True)


@dataclass(frozen=True, eq=False)
class Topic(Generic[Data]):
    address: str
    # The field of an event's data that keys it. An event without that field goes to every partition.
    key: str
    # By CloudEvents type.
    events: Mapping[str, type[Data]]


PricesData: TypeAlias = (
    events.ProductChanged
    | events.PriceChanged
    | events.PriceWithdrawn
    | events.PriceFeedProgressed
    | events.ProductListed
    | events.ProductBatch
    | events.PriceBatch
)
PRICES: Topic[PricesData] = Topic(
    "andes.catalog.prices.v1",
    "sku",
    {
        "andes.product-changed.v1": events.ProductChanged,
        "andes.price-changed.v1": events.PriceChanged,
        "andes.price-withdrawn.v1": events.PriceWithdrawn,
        "andes.price-feed-progressed.v1": events.PriceFeedProgressed,
        "andes.product-listed.v1": events.ProductListed,
        "andes.product-batch.v1": events.ProductBatch,
        "andes.price-batch.v1": events.PriceBatch,
    },
)

SegmentsData: TypeAlias = (
    events.CustomerSegmentChanged
)
SEGMENTS: Topic[SegmentsData] = Topic(
    "andes.crm.segments.v1",
    "customer_id",
    {
        "andes.customer-segment-changed.v1": events.CustomerSegmentChanged,
    },
)

StockLevelsData: TypeAlias = (
    events.StockLevelChanged
    | events.StockCountRejected
    | events.StockFeedProgressed
    | events.StockLevelBatch
)
STOCK_LEVELS: Topic[StockLevelsData] = Topic(
    "andes.inventory.stock-levels.v1",
    "sku",
    {
        "andes.stock-level-changed.v1": events.StockLevelChanged,
        "andes.stock-count-rejected.v1": events.StockCountRejected,
        "andes.stock-feed-progressed.v1": events.StockFeedProgressed,
        "andes.stock-level-batch.v1": events.StockLevelBatch,
    },
)

PriceFilesData: TypeAlias = (
    events.PriceBatchImported
)
PRICE_FILES: Topic[PriceFilesData] = Topic(
    "andes.files.prices.v1",
    "entity",
    {
        "andes.price-batch-imported.v1": events.PriceBatchImported,
    },
)

StockFilesData: TypeAlias = (
    events.StockBatchImported
)
STOCK_FILES: Topic[StockFilesData] = Topic(
    "andes.files.stock.v1",
    "entity",
    {
        "andes.stock-batch-imported.v1": events.StockBatchImported,
    },
)

FileChangesData: TypeAlias = (
    events.PriceBatchApplied
    | events.StockBatchApplied
)
FILE_CHANGES: Topic[FileChangesData] = Topic(
    "andes.files.changes.v1",
    "entity",
    {
        "andes.price-batch-applied.v1": events.PriceBatchApplied,
        "andes.stock-batch-applied.v1": events.StockBatchApplied,
    },
)

ReservationsData: TypeAlias = (
    events.ReservationChanged
)
RESERVATIONS: Topic[ReservationsData] = Topic(
    "andes.inventory.reservations.v1",
    "order_id",
    {
        "andes.reservation-changed.v1": events.ReservationChanged,
    },
)

BackordersData: TypeAlias = (
    events.AwaitedStockArrived
)
BACKORDERS: Topic[BackordersData] = Topic(
    "andes.inventory.backorders.v1",
    "order_id",
    {
        "andes.awaited-stock-arrived.v1": events.AwaitedStockArrived,
    },
)

StoresData: TypeAlias = (
    events.LocationChanged
    | events.StoreSaleRecorded
    | events.StoreSaleCleared
)
STORES: Topic[StoresData] = Topic(
    "andes.inventory.stores.v1",
    "store_id",
    {
        "andes.location-changed.v1": events.LocationChanged,
        "andes.store-sale-recorded.v1": events.StoreSaleRecorded,
        "andes.store-sale-cleared.v1": events.StoreSaleCleared,
    },
)

OrderEventsData: TypeAlias = (
    events.OrderAccepted
    | events.OrderAwaitsCustomer
    | events.OrderAwaitsStock
    | events.OrderChanged
    | events.OrderPaid
    | events.OrderPaymentAuthorized
    | events.OrderCaptureFailed
    | events.OrderDisputed
    | events.OrderAmountReduced
    | events.OrderDebtSettled
    | events.OrderPaymentRejected
    | events.OrderConfirmed
    | events.OrderCancelled
    | events.OrderRefunded
    | events.OrderRefundDue
    | events.OrderRefundFailed
    | events.OrderRefundMarkedAsGoodwill
    | events.OrderDispatched
    | events.OrderDelivered
    | events.OrderReadyForPickup
    | events.OrderParcelFailed
)
ORDER_EVENTS: Topic[OrderEventsData] = Topic(
    "andes.orders.events.v1",
    "order_id",
    {
        "andes.order-accepted.v1": events.OrderAccepted,
        "andes.order-awaits-customer.v1": events.OrderAwaitsCustomer,
        "andes.order-awaits-stock.v1": events.OrderAwaitsStock,
        "andes.order-changed.v1": events.OrderChanged,
        "andes.order-paid.v1": events.OrderPaid,
        "andes.order-payment-authorized.v1": events.OrderPaymentAuthorized,
        "andes.order-capture-failed.v1": events.OrderCaptureFailed,
        "andes.order-disputed.v1": events.OrderDisputed,
        "andes.order-amount-reduced.v1": events.OrderAmountReduced,
        "andes.order-debt-settled.v1": events.OrderDebtSettled,
        "andes.order-payment-rejected.v1": events.OrderPaymentRejected,
        "andes.order-confirmed.v1": events.OrderConfirmed,
        "andes.order-cancelled.v1": events.OrderCancelled,
        "andes.order-refunded.v1": events.OrderRefunded,
        "andes.order-refund-due.v1": events.OrderRefundDue,
        "andes.order-refund-failed.v1": events.OrderRefundFailed,
        "andes.order-refund-marked-as-goodwill.v1": events.OrderRefundMarkedAsGoodwill,
        "andes.order-dispatched.v1": events.OrderDispatched,
        "andes.order-delivered.v1": events.OrderDelivered,
        "andes.order-ready-for-pickup.v1": events.OrderReadyForPickup,
        "andes.order-parcel-failed.v1": events.OrderParcelFailed,
    },
)

PaymentCommandsData: TypeAlias = (
    events.ChargePayment
    | events.VoidPayment
    | events.CapturePayment
    | events.RefundPayment
)
PAYMENT_COMMANDS: Topic[PaymentCommandsData] = Topic(
    "andes.payments.commands.v1",
    "order_id",
    {
        "andes.charge-payment.v1": events.ChargePayment,
        "andes.void-payment.v1": events.VoidPayment,
        "andes.capture-payment.v1": events.CapturePayment,
        "andes.refund-payment.v1": events.RefundPayment,
    },
)

PaymentResultsData: TypeAlias = (
    events.PaymentApproved
    | events.PaymentDeclined
    | events.PaymentActionRequired
    | events.PaymentVoided
    | events.PaymentAuthorized
    | events.PaymentCaptured
    | events.CaptureFailed
    | events.SurplusPaymentFound
    | events.DisputeChanged
    | events.RefundSucceeded
    | events.RefundFailed
    | events.RefundSuperseded
    | events.RefundOwed
    | events.OutsideRefundFound
)
PAYMENT_RESULTS: Topic[PaymentResultsData] = Topic(
    "andes.payments.events.v1",
    "order_id",
    {
        "andes.payment-approved.v1": events.PaymentApproved,
        "andes.payment-declined.v1": events.PaymentDeclined,
        "andes.payment-action-required.v1": events.PaymentActionRequired,
        "andes.payment-voided.v1": events.PaymentVoided,
        "andes.payment-authorized.v1": events.PaymentAuthorized,
        "andes.payment-captured.v1": events.PaymentCaptured,
        "andes.capture-failed.v1": events.CaptureFailed,
        "andes.surplus-payment-found.v1": events.SurplusPaymentFound,
        "andes.dispute-changed.v1": events.DisputeChanged,
        "andes.refund-succeeded.v1": events.RefundSucceeded,
        "andes.refund-failed.v1": events.RefundFailed,
        "andes.refund-superseded.v1": events.RefundSuperseded,
        "andes.refund-owed.v1": events.RefundOwed,
        "andes.outside-refund-found.v1": events.OutsideRefundFound,
    },
)

OmsCommandsData: TypeAlias = (
    events.RegisterOrder
    | events.AdoptOmsOrder
    | events.CancelOmsOrder
    | events.ChangeAmountToCollect
    | events.CancelOmsLines
    | events.ChangeOmsAddress
    | events.RecordOmsRefund
)
OMS_COMMANDS: Topic[OmsCommandsData] = Topic(
    "andes.oms.commands.v1",
    "order_id",
    {
        "andes.register-order.v1": events.RegisterOrder,
        "andes.adopt-oms-order.v1": events.AdoptOmsOrder,
        "andes.cancel-oms-order.v1": events.CancelOmsOrder,
        "andes.change-amount-to-collect.v1": events.ChangeAmountToCollect,
        "andes.cancel-oms-lines.v1": events.CancelOmsLines,
        "andes.change-oms-address.v1": events.ChangeOmsAddress,
        "andes.record-oms-refund.v1": events.RecordOmsRefund,
    },
)

OmsEventsData: TypeAlias = (
    events.OmsOrderRegistered
    | events.OmsAmountChanged
    | events.OmsAddressChanged
    | events.OmsChangeRefused
    | events.OmsRegistrationDelayed
    | events.OmsOrderRefused
    | events.OmsOrderCancelled
    | events.OmsCancellationRefused
    | events.OmsLinesCancelled
)
OMS_EVENTS: Topic[OmsEventsData] = Topic(
    "andes.oms.events.v1",
    "order_id",
    {
        "andes.oms-order-registered.v1": events.OmsOrderRegistered,
        "andes.oms-amount-changed.v1": events.OmsAmountChanged,
        "andes.oms-address-changed.v1": events.OmsAddressChanged,
        "andes.oms-change-refused.v1": events.OmsChangeRefused,
        "andes.oms-registration-delayed.v1": events.OmsRegistrationDelayed,
        "andes.oms-order-refused.v1": events.OmsOrderRefused,
        "andes.oms-order-cancelled.v1": events.OmsOrderCancelled,
        "andes.oms-cancellation-refused.v1": events.OmsCancellationRefused,
        "andes.oms-lines-cancelled.v1": events.OmsLinesCancelled,
    },
)

FulfillmentData: TypeAlias = (
    events.DispatchStarted
    | events.DeliveryConfirmed
    | events.FulfillmentReported
    | events.ReportedStockChanged
)
FULFILLMENT: Topic[FulfillmentData] = Topic(
    "andes.fulfillment.events.v1",
    "order_id",
    {
        "andes.dispatch-started.v1": events.DispatchStarted,
        "andes.delivery-confirmed.v1": events.DeliveryConfirmed,
        "andes.fulfillment-reported.v1": events.FulfillmentReported,
        "andes.reported-stock-changed.v1": events.ReportedStockChanged,
    },
)

OrderCommandsData: TypeAlias = (
    events.LookUpOrder
    | events.RefundOrder
    | events.CancelOrder
    | events.CancelOrderLines
    | events.ReturnGoods
)
ORDER_COMMANDS: Topic[OrderCommandsData] = Topic(
    "andes.orders.commands.v1",
    "order_id",
    {
        "andes.look-up-order.v1": events.LookUpOrder,
        "andes.refund-order.v1": events.RefundOrder,
        "andes.cancel-order.v1": events.CancelOrder,
        "andes.cancel-order-lines.v1": events.CancelOrderLines,
        "andes.return-goods.v1": events.ReturnGoods,
    },
)

OrderAnswersData: TypeAlias = (
    events.ReturnReceived
    | events.OrderLookedUp
    | events.OrderCommandAnswered
)
ORDER_ANSWERS: Topic[OrderAnswersData] = Topic(
    "andes.orders.answers.v1",
    "order_id",
    {
        "andes.return-received.v1": events.ReturnReceived,
        "andes.order-looked-up.v1": events.OrderLookedUp,
        "andes.order-command-answered.v1": events.OrderCommandAnswered,
    },
)

RequestEventsData: TypeAlias = (
    events.RequestUpdated
)
REQUEST_EVENTS: Topic[RequestEventsData] = Topic(
    "andes.requests.events.v1",
    "request_id",
    {
        "andes.request-updated.v1": events.RequestUpdated,
    },
)

RawData: TypeAlias = (
    events.RawRecord
    | events.RawProgress
    | events.RawRecordBatch
)
RAW: Topic[RawData] = Topic(
    "raw.{system}.{entity}",
    "key",
    {
        "andes.raw-record.v1": events.RawRecord,
        "andes.raw-progress.v1": events.RawProgress,
        "andes.raw-record-batch.v1": events.RawRecordBatch,
    },
)

ALL: tuple[Topic[Model], ...] = (
    PRICES,
    SEGMENTS,
    STOCK_LEVELS,
    PRICE_FILES,
    STOCK_FILES,
    FILE_CHANGES,
    RESERVATIONS,
    BACKORDERS,
    STORES,
    ORDER_EVENTS,
    PAYMENT_COMMANDS,
    PAYMENT_RESULTS,
    OMS_COMMANDS,
    OMS_EVENTS,
    FULFILLMENT,
    ORDER_COMMANDS,
    ORDER_ANSWERS,
    REQUEST_EVENTS,
    RAW,
)
