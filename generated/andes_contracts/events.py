# Generated from specs/ by `nox -s generate`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from andes_contracts.base import Model
from pydantic import AwareDatetime, Field, StrictBool, StrictInt, StrictStr
from typing_extensions import TypeAliasType


class PriceFeedProgressed(Model):
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]
    held_back: Annotated[
        list[StrictStr] | None,
        Field(
            alias="heldBack",
            description="SKUs with a change that could not be translated, for which this does not hold.",
        ),
    ] = None


class StockFeedProgressed(Model):
    feed: StrictStr
    interval_seconds: Annotated[
        float | None,
        Field(
            alias="intervalSeconds",
            description="How often the feed reads its source.",
            ge=0.0,
        ),
    ] = None
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]
    held_back: Annotated[
        list[StrictStr] | None,
        Field(
            alias="heldBack",
            description="SKUs with a change that could not be translated, for which this does not hold.",
        ),
    ] = None


CommandOutcome = TypeAliasType(
    "CommandOutcome",
    Annotated[
        StrictStr,
        Field(
            description="`REFUSED`: the order does not allow it. `FAILED`: the gateway would not refund."
        ),
    ],
)


Sequence = TypeAliasType("Sequence", Annotated[StrictInt, Field(ge=0)])


OnHandItem = TypeAliasType(
    "OnHandItem", Annotated[StrictInt, Field(ge=0, le=1000000000000)]
)


SafetyBuffers = TypeAliasType(
    "SafetyBuffers", Annotated[StrictInt, Field(ge=0, le=1000000000000)]
)


class RawRecord(Model):
    system: Annotated[StrictStr, Field(description="The adapter's name.")]
    entity: StrictStr
    key: Annotated[
        StrictStr,
        Field(description="The SKU, customer or order that the row is about."),
    ]
    fields: Annotated[
        dict[str, StrictStr], Field(description="As text. A null is left out.")
    ]
    row: Annotated[
        StrictStr | None,
        Field(
            description="Set where a row replaces its earlier state: the same for each of its states."
        ),
    ] = None
    deleted: StrictBool
    changed_at: Annotated[AwareDatetime, Field(alias="changedAt")]
    doubtful_time: Annotated[StrictBool, Field(alias="doubtfulTime")]
    sequence: Annotated[
        StrictInt, Field(description="The order in which rows were read.", ge=0)
    ]


class RawProgress(Model):
    system: Annotated[StrictStr, Field(description="The adapter's name.")]
    entity: StrictStr
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]
    interval_seconds: Annotated[
        float | None,
        Field(
            alias="intervalSeconds",
            description="How often the adapter reads its system.",
            ge=0.0,
        ),
    ] = None


Identifier = TypeAliasType(
    "Identifier",
    Annotated[
        StrictStr,
        Field(
            description="1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.",
            pattern="^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$",
        ),
    ],
)


Sku = TypeAliasType(
    "Sku",
    Annotated[
        StrictStr,
        Field(
            description="A product's code, as the retailer's own systems write it: 1 to 128 printable characters, in Unicode's NFC form, with no space at either end. `TEE/RED M` and `PIÑA-01` are SKUs. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.",
            max_length=128,
            min_length=1,
            pattern="^[^\\x00-\\x20\\x7f-\\xa0]([^\\x00-\\x1f\\x7f-\\x9f]*[^\\x00-\\x20\\x7f-\\xa0])?$",
        ),
    ],
)


ExternalOrderId = TypeAliasType(
    "ExternalOrderId",
    Annotated[
        StrictStr,
        Field(
            description="The partner's own id for an order, such as `#1001`: 1 to 128 printable characters, in Unicode's NFC form, with no space at either end. It is case-sensitive text.",
            max_length=128,
            min_length=1,
            pattern="^[^\\x00-\\x20\\x7f-\\xa0]([^\\x00-\\x1f\\x7f-\\x9f]*[^\\x00-\\x20\\x7f-\\xa0])?$",
        ),
    ],
)


Label = TypeAliasType(
    "Label",
    Annotated[
        StrictStr,
        Field(
            description="Another system's id or name for something: 1 to 128 printable characters, in Unicode's NFC form, with no space at either end. It is case-sensitive text.",
            max_length=128,
            min_length=1,
            pattern="^[^\\x00-\\x20\\x7f-\\xa0]([^\\x00-\\x1f\\x7f-\\x9f]*[^\\x00-\\x20\\x7f-\\xa0])?$",
        ),
    ],
)


OrderId = TypeAliasType(
    "OrderId",
    Annotated[
        StrictStr,
        Field(
            description="The layer's id for an order. It starts with `ord_` and sorts by time.",
            pattern="^ord_[A-Za-z0-9]{1,60}$",
        ),
    ],
)


Amount = TypeAliasType(
    "Amount",
    Annotated[
        StrictStr,
        Field(
            description='Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than the currency has is an error.',
            pattern="^[0-9]{1,15}(\\.[0-9]{1,4})?$",
        ),
    ],
)


Currency = TypeAliasType(
    "Currency",
    Annotated[StrictStr, Field(description="An ISO 4217 code.", pattern="^[A-Z]{3}$")],
)


class Money(Model):
    """
    An amount with its currency.
    """

    amount: Amount
    currency: Currency


Latitude = TypeAliasType(
    "Latitude",
    Annotated[
        float,
        Field(
            description="Degrees north of the equator; negative for south.",
            ge=-90.0,
            le=90.0,
        ),
    ],
)


Longitude = TypeAliasType(
    "Longitude",
    Annotated[
        float,
        Field(
            description="Degrees east of Greenwich; negative for west.",
            ge=-180.0,
            le=180.0,
        ),
    ],
)


OrderStatus = TypeAliasType(
    "OrderStatus",
    Annotated[
        StrictStr,
        Field(
            description="Where the order is; it never moves backwards. An order is `DISPATCHED` from its first parcel, and `DELIVERED` when all that can still arrive has arrived. An order that was already sold is `AWAITING_STOCK` while some of its units are missing. One whose parcels were all lost or returned to the sender goes from `DISPATCHED` to `CANCELLED`. New values may appear."
        ),
    ],
)


CancellationReason = TypeAliasType(
    "CancellationReason",
    Annotated[
        StrictStr,
        Field(
            description="`PAYMENT_DECLINED`: the bank said no. `RESERVATION_EXPIRED`: nothing was paid in time. `PAYMENT_UNKNOWN`: the gateway gave no outcome for an hour after that; a charge that turns up is refunded. `OUT_OF_STOCK`: the money came after the reservation had ended and the stock was gone; it is refunded. `CANCELLED_BY_RETAILER`: the retailer stopped it; any charge is refunded. `CANCELLED_BY_PARTNER`: a request of yours stopped it; it is refunded. `NOT_COLLECTED`: the customer did not come for it in time; it is refunded. `UNDELIVERED`: all of its parcels were lost or returned to the sender; it is refunded. New values may appear."
        ),
    ],
)


RequestStatus = TypeAliasType(
    "RequestStatus",
    Annotated[
        StrictStr,
        Field(
            description="`RUNNING`: the layer is at work on it. `WAITING`: it needs an event, from you or from staff. `STUCK`: it waits for an operator. `COMPLETED`: its `state` is the outcome. `ABANDONED`: an operator ended it. New values may appear."
        ),
    ],
)


PaymentMode = TypeAliasType(
    "PaymentMode",
    Annotated[
        StrictStr,
        Field(
            description="`CAPTURE`: the layer charges at once. `AUTHORIZE`: it holds the money, and captures it later. `EXTERNAL`: the partner has collected the money. `ON_DELIVERY`: each parcel collects for its units. New values may appear."
        ),
    ],
)


class Dispute(Model):
    """
    A chargeback. While it is `OPEN`, and once it is `LOST`, its amount is not refunded as well.
    """

    dispute_id: Annotated[
        StrictStr, Field(alias="disputeId", description="The gateway's id for it.")
    ]
    amount: Amount
    status: Annotated[StrictStr, Field(description="Only `WON` is final.")]
    reason: Annotated[
        StrictStr | None,
        Field(description="The gateway's code for what the customer claims."),
    ] = None
    opened_at: Annotated[AwareDatetime, Field(alias="openedAt")]
    closed_at: Annotated[AwareDatetime | None, Field(alias="closedAt")] = None


class Prepaid(Model):
    """
    Money in a gift card or in points, which the partner collects and gives back.
    """

    method: Annotated[StrictStr, Field(description="As sent, such as `GIFT_CARD`.")]
    amount: Amount
    reference: Annotated[
        StrictStr | None,
        Field(
            description="As sent. It is not in events, and is erased with the personal data."
        ),
    ] = None


RefundPayer = TypeAliasType(
    "RefundPayer",
    Annotated[
        StrictStr,
        Field(
            description="Who must pay a `DUE` refund. `PARTNER`: you, since you collected the money. `RETAILER`: the retailer's staff, as for money that was collected on delivery."
        ),
    ],
)


class Voucher(Model):
    """
    What the customer shows at a counter to pay in cash.
    """

    reference: Annotated[StrictStr, Field(description="The number of this payment.")]
    agreement: Annotated[
        StrictStr | None,
        Field(description="The merchant's number in the network of counters."),
    ] = None


class LineQuantity(Model):
    """
    Some units of one line of an order.
    """

    line_id: Annotated[Identifier, Field(alias="lineId")]
    quantity: Annotated[StrictInt, Field(ge=1)]


class Charge(Model):
    """
    Something that an order pays for besides its goods.
    """

    type: Annotated[StrictStr, Field(description="As sent, such as `SHIPPING`.")]
    amount: Amount
    tax: Amount


class Shipment(Model):
    """
    One parcel.
    """

    shipment_id: Annotated[StrictStr, Field(alias="shipmentId")]
    store_id: Annotated[
        StrictStr | None,
        Field(
            alias="storeId",
            description="The location that it left from, if that was reported.",
        ),
    ] = None
    lines: list[LineQuantity]
    carrier: StrictStr | None = None
    tracking_number: Annotated[StrictStr | None, Field(alias="trackingNumber")] = None
    dispatched_at: Annotated[AwareDatetime, Field(alias="dispatchedAt")]
    delivered_at: Annotated[AwareDatetime | None, Field(alias="deliveredAt")] = None
    failure: Annotated[
        StrictStr | None,
        Field(
            description="Why its units were refunded instead of delivered. It stays if the parcel turns up after that."
        ),
    ] = None
    failed_at: Annotated[AwareDatetime | None, Field(alias="failedAt")] = None
    amount_to_collect: Annotated[
        Amount | None,
        Field(
            alias="amountToCollect",
            description="What this parcel collects, if the order is paid on delivery.",
        ),
    ] = None


class OrderLine(Model):
    line_id: Annotated[Identifier, Field(alias="lineId")]
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1)]
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    discount: Amount
    tax: Amount


class ProductChanged(Model):
    sku: Sku
    name: StrictStr | None = None
    gtin: StrictStr | None = None
    active: StrictBool
    channels: Annotated[
        list[Identifier] | None, Field(description="Absent for every channel.")
    ] = None
    changed_at: Annotated[AwareDatetime, Field(alias="changedAt")]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]


class PriceChanged(Model):
    sku: Sku
    channel: Identifier | None = None
    segment: Identifier | None = None
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    currency: Currency
    price_version: Annotated[Identifier, Field(alias="priceVersion")]
    correction: Annotated[
        StrictBool, Field(description="Ends all earlier versions at once.")
    ]
    valid_from: Annotated[
        AwareDatetime | None,
        Field(
            alias="validFrom",
            description="When the price starts. A SKU, channel and segment have one row for each `validFrom`, and one for each `validTo` that has no `validFrom`. This event replaces only that row. The valid row that began last wins.",
        ),
    ] = None
    valid_to: Annotated[
        AwareDatetime | None,
        Field(
            alias="validTo",
            description="The first moment at which it no longer applies.",
        ),
    ] = None
    changed_at: Annotated[AwareDatetime, Field(alias="changedAt")]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]


class PriceWithdrawn(Model):
    sku: Sku
    channel: Identifier | None = None
    segment: Identifier | None = None
    price_version: Annotated[Identifier, Field(alias="priceVersion")]
    suspended: Annotated[
        StrictBool | None,
        Field(
            description="The source has a price here, but it cannot be trusted. Until the next version no less specific price applies in its place, and all earlier versions end at once."
        ),
    ] = None
    valid_from: Annotated[
        AwareDatetime | None,
        Field(
            alias="validFrom",
            description="With `validTo`, it names the row, as in `PriceChanged`.",
        ),
    ] = None
    valid_to: Annotated[
        AwareDatetime | None,
        Field(alias="validTo", description="A suspension holds only between the two."),
    ] = None
    changed_at: Annotated[AwareDatetime, Field(alias="changedAt")]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]


class CustomerSegmentChanged(Model):
    customer_id: Annotated[Identifier, Field(alias="customerId")]
    segment: Identifier | None = None
    changed_at: Annotated[AwareDatetime, Field(alias="changedAt")]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]


class StockLevelChanged(Model):
    sku: Sku
    location_id: Annotated[Identifier, Field(alias="locationId")]
    on_hand: Annotated[StrictInt, Field(alias="onHand", ge=0, le=1000000000000)]
    safety_buffer: Annotated[
        StrictInt | None,
        Field(
            alias="safetyBuffer",
            description="Replaces the channel's buffer for this SKU.",
            ge=0,
            le=1000000000000,
        ),
    ] = None
    feed: Annotated[
        StrictStr | None,
        Field(
            description="The feed whose progress keeps it fresh, such as `wms`. A count from a file has none, and stands only until the level's feed has progressed past it."
        ),
    ] = None
    wms_as_of: Annotated[
        AwareDatetime,
        Field(alias="wmsAsOf", description="When the source held this figure."),
    ]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]
    doubtful_time: Annotated[
        StrictBool | None,
        Field(
            alias="doubtfulTime",
            description="The time was ambiguous, so the count can only lower the figure, like one from the future.",
        ),
    ] = None


class StockCountRejected(Model):
    sku: Sku
    location_id: Annotated[
        StrictStr | None,
        Field(
            alias="locationId",
            description="Absent if it is not known. The SKU is then in the feed's `heldBack`, and none of its older counts from this feed may be sold.",
        ),
    ] = None
    feed: StrictStr
    wms_as_of: Annotated[
        AwareDatetime,
        Field(alias="wmsAsOf", description="When the source's row changed."),
    ]
    sequence: Annotated[
        StrictInt, Field(description="Breaks a tie between equal times.", ge=0)
    ]


class ReservationChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    status: StrictStr


class AwaitedStockArrived(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]


class LocationChanged(Model):
    store_id: Annotated[Identifier, Field(alias="storeId")]
    name: Label
    type: StrictStr
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    ships: StrictBool
    pickup: StrictBool
    priority: StrictInt
    sale_lag_seconds: Annotated[
        StrictInt | None,
        Field(
            alias="saleLagSeconds",
            description="Absent if the installation's default applies.",
        ),
    ] = None


class SoldItem(Model):
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1)]


class StoreSaleCleared(Model):
    store_id: Annotated[Identifier, Field(alias="storeId")]
    sale_id: Annotated[Label, Field(alias="saleId")]


class LineListPrice(Model):
    line_id: Annotated[Identifier, Field(alias="lineId")]
    price: Money


class OrderAwaitsStock(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]


class OrderChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    change_id: Annotated[Identifier, Field(alias="changeId")]
    change: StrictStr
    lines: list[LineQuantity] | None = None


class OrderPaid(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    total: Money
    amount: Annotated[
        Money | None,
        Field(
            description="What was collected, which leaves out what was prepaid or cancelled first."
        ),
    ] = None


class OrderPaymentAuthorized(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    amount: Money


class OrderCaptureFailed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    amount: Annotated[Money, Field(description="What the customer owes.")]
    decline_code: Annotated[StrictStr, Field(alias="declineCode")]


class OrderDisputed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    amount: Money
    dispute: Dispute


class OrderDebtSettled(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    amount: Money
    outcome: Literal["COLLECTED", "WRITTEN_OFF", "SURPLUS_PAID_BACK"]


class OrderPaymentRejected(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    decline_code: Annotated[StrictStr, Field(alias="declineCode")]
    attempt: Annotated[
        StrictInt | None,
        Field(description="The attempt's number, if the order may have several."),
    ] = None


class OrderConfirmed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    customer_id: Annotated[Identifier | None, Field(alias="customerId")] = None
    total: Money
    lines: list[OrderLine]


class OrderCancelled(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    reason: CancellationReason


class OrderRefunded(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    refund: Money
    refunded_total: Annotated[
        Amount | None,
        Field(
            alias="refundedTotal",
            description="All that the customer has had back or is owed on this order so far, this refund included.",
        ),
    ] = None
    waived_total: Annotated[
        Amount | None,
        Field(
            alias="waivedTotal",
            description="All that has been taken off this order before it was collected. It is in addition to `refundedTotal`.",
        ),
    ] = None


class OrderAmountReduced(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    amount: Annotated[
        Money,
        Field(
            description="What the customer now pays in all, apart from what was prepaid."
        ),
    ]
    refunded_total: Annotated[
        Amount,
        Field(
            alias="refundedTotal",
            description="All that the customer has had back or is owed on this order so far, this refund included.",
        ),
    ]
    waived_total: Annotated[
        Amount,
        Field(
            alias="waivedTotal",
            description="All that has been taken off this order before it was collected. It is in addition to `refundedTotal`.",
        ),
    ]


class OrderRefundDue(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    refund: Money
    refunded_total: Annotated[
        Amount | None,
        Field(
            alias="refundedTotal",
            description="All that the customer has had back or is owed on this order so far, this refund included.",
        ),
    ] = None
    waived_total: Annotated[
        Amount | None,
        Field(
            alias="waivedTotal",
            description="All that has been taken off this order before it was collected. It is in addition to `refundedTotal`.",
        ),
    ] = None
    owed_by: Annotated[RefundPayer | None, Field(alias="owedBy")] = None
    prepaid: list[Prepaid] | None = None


class OrderRefundFailed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    refund: Money
    refunded_total: Annotated[
        Amount | None,
        Field(
            alias="refundedTotal",
            description="All that the customer has had back or is owed on this order so far, this refund included.",
        ),
    ] = None
    waived_total: Annotated[
        Amount | None,
        Field(
            alias="waivedTotal",
            description="All that has been taken off this order before it was collected. It is in addition to `refundedTotal`.",
        ),
    ] = None


class OrderRefundMarkedAsGoodwill(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    refund_id: Annotated[Identifier, Field(alias="refundId")]


class ChargePayment(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    partner_id: Annotated[Identifier, Field(alias="partnerId")]
    amount: Amount
    currency: Currency
    sealed_token: Annotated[
        StrictStr,
        Field(
            alias="sealedToken",
            description="What the customer pays with, sealed (HPKE) to payments' key and to this order, in base64. It opens to the card's token alone, or to a line break and then the JSON object `{token, details, email}`.",
        ),
    ]
    attempt: Annotated[
        StrictInt | None,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ] = None
    gateway: Annotated[
        StrictStr | None, Field(description="The gateway's name. `stripe` if absent.")
    ] = None
    method: Annotated[
        StrictStr | None,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ] = None
    authorize_only: Annotated[
        StrictBool | None,
        Field(
            alias="authorizeOnly",
            description="Hold the money, and wait for `CapturePayment`.",
        ),
    ] = None


class VoidPayment(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    attempt: Annotated[
        StrictInt | None,
        Field(description="The order's latest attempt. The first if absent.", ge=1),
    ] = None
    release_authorization: Annotated[
        StrictBool | None,
        Field(
            alias="releaseAuthorization",
            description="Also release an authorisation, unless its capture was asked for.",
        ),
    ] = None


class CapturePayment(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    amount: Amount


class RefundPayment(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    amount: Amount
    known_outside_refunds: Annotated[
        list[StrictStr] | None,
        Field(
            alias="knownOutsideRefunds",
            description="The `reference` of each outside refund that `amount` already allows for.",
        ),
    ] = None
    known_disputes: Annotated[
        list[StrictStr] | None,
        Field(
            alias="knownDisputes",
            description="The `disputeId` of each dispute that `amount` already allows for. If this is absent, a dispute never supersedes the refund. Either way, a refund waits while a dispute is open.",
        ),
    ] = None


class PaymentApproved(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    reference: StrictStr
    attempt: Annotated[
        StrictInt | None,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ] = None
    gateway: Annotated[
        StrictStr | None, Field(description="The gateway's name. `stripe` if absent.")
    ] = None
    method: Annotated[
        StrictStr | None,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ] = None
    amount: Amount | None = None
    occurred_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="occurredAt",
            description="When the money moved, by the gateway's clock if it says.",
        ),
    ] = None


class PaymentDeclined(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    reference: StrictStr | None = None
    decline_code: Annotated[StrictStr, Field(alias="declineCode")]
    attempt: Annotated[
        StrictInt | None,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ] = None


class PaymentVoided(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    reference: StrictStr | None = None
    attempt: Annotated[
        StrictInt | None,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ] = None


class PaymentAuthorized(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    attempt: Annotated[
        StrictInt,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ]
    gateway: Annotated[
        StrictStr, Field(description="The gateway's name. `stripe` if absent.")
    ]
    method: Annotated[
        StrictStr,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ]
    reference: StrictStr
    capture_before: Annotated[
        AwareDatetime,
        Field(alias="captureBefore", description="When the authorisation lapses."),
    ]


class PaymentCaptured(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    attempt: Annotated[
        StrictInt,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ]
    gateway: Annotated[
        StrictStr, Field(description="The gateway's name. `stripe` if absent.")
    ]
    method: Annotated[
        StrictStr,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ]
    reference: StrictStr
    amount: Amount
    occurred_at: Annotated[
        AwareDatetime,
        Field(
            alias="occurredAt",
            description="When the money moved, by the gateway's clock if it says.",
        ),
    ]


class CaptureFailed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    failure_code: Annotated[StrictStr, Field(alias="failureCode")]


class SurplusPaymentFound(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    attempt: Annotated[
        StrictInt,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ]
    gateway: Annotated[
        StrictStr, Field(description="The gateway's name. `stripe` if absent.")
    ]
    method: Annotated[
        StrictStr,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ]
    reference: StrictStr
    amount: Amount
    occurred_at: Annotated[
        AwareDatetime,
        Field(
            alias="occurredAt",
            description="When the money moved, by the gateway's clock if it says.",
        ),
    ]
    status: Annotated[
        Literal["REFUNDING", "REFUNDED", "OWED"],
        Field(
            description="`OWED`: the gateway could not give it back, so staff must. That can follow `REFUNDED`."
        ),
    ]
    refund_reference: Annotated[
        StrictStr | None,
        Field(alias="refundReference", description="The gateway's id for the refund."),
    ] = None
    refunded_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="refundedAt",
            description="Absent with `REFUNDED` if a lost dispute took the money back.",
        ),
    ] = None


class DisputeChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    dispute_id: Annotated[
        StrictStr,
        Field(alias="disputeId", description="The gateway's id for the dispute."),
    ]
    attempt: Annotated[
        StrictInt,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ]
    gateway: Annotated[
        StrictStr, Field(description="The gateway's name. `stripe` if absent.")
    ]
    method: Annotated[
        StrictStr,
        Field(description="`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent."),
    ]
    reference: Annotated[
        StrictStr, Field(description="The gateway's id for the charge.")
    ]
    amount: Amount
    status: Literal["OPEN", "WON", "LOST"]
    reason: Annotated[
        StrictStr | None,
        Field(description="The gateway's code for what the customer claims."),
    ] = None
    is_surplus: Annotated[
        StrictBool,
        Field(
            alias="isSurplus",
            description="It is about a surplus payment, and not about the one that paid the order.",
        ),
    ]
    opened_at: Annotated[AwareDatetime, Field(alias="openedAt")]
    occurred_at: Annotated[
        AwareDatetime,
        Field(
            alias="occurredAt", description="When Andes first saw it in this status."
        ),
    ]


class RefundSucceeded(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    amount: Amount | None = None
    reference: Annotated[
        StrictStr | None, Field(description="The gateway's id for the refund.")
    ] = None
    occurred_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="occurredAt",
            description="When the money moved, by the gateway's clock if it says.",
        ),
    ] = None


class RefundFailed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    failure_code: Annotated[StrictStr, Field(alias="failureCode")]


class RefundSuperseded(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]


class RefundOwed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    amount: Amount


class OutsideRefundFound(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    reference: Annotated[
        StrictStr, Field(description="The gateway's id for the refund.")
    ]
    amount: Amount
    failed: Annotated[
        StrictBool,
        Field(
            description="The money did not reach the customer after all. This is final."
        ),
    ]
    occurred_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="occurredAt",
            description="When the money moved, by the gateway's clock if it says.",
        ),
    ] = None


class OmsAllocation(Model):
    line_id: Annotated[Identifier, Field(alias="lineId")]
    store_id: Annotated[Identifier, Field(alias="storeId")]
    quantity: Annotated[StrictInt, Field(ge=1)]


class OmsPayment(Model):
    """
    How the order is paid. Only an order that is paid on delivery has `amountToCollect`.
    """

    mode: StrictStr
    method: StrictStr | None = None
    amount_to_collect: Annotated[Amount | None, Field(alias="amountToCollect")] = None


class ChangeAmountToCollect(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    revision: Annotated[
        StrictInt, Field(description="Grows with each change. The highest wins.", ge=1)
    ]
    amount_to_collect: Annotated[
        Amount,
        Field(
            alias="amountToCollect",
            description="For the whole order, with what its parcels have collected already.",
        ),
    ]


class ChangeOmsAddress(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    change_id: Annotated[Identifier, Field(alias="changeId")]
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]


class OmsUnits(Model):
    line_id: Annotated[Identifier, Field(alias="lineId")]
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1)]
    store_id: Annotated[
        Identifier | None,
        Field(
            alias="storeId",
            description="For a cancellation on a split order, the location that must not ship them. A line may then repeat.",
        ),
    ] = None


class RecordOmsRefund(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]
    refund_id: Annotated[Identifier, Field(alias="refundId")]
    refund: Annotated[
        Money,
        Field(
            description="What the customer gets back or is let off, in all. It is 0 for goods that cost nothing."
        ),
    ]
    lines: Annotated[
        list[OmsUnits], Field(description="The returned units. Empty for goodwill.")
    ]


class OmsAddressChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    change_id: Annotated[Identifier, Field(alias="changeId")]


class OmsChangeRefused(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    change_id: Annotated[Identifier, Field(alias="changeId")]
    refusal_code: Annotated[StrictStr, Field(alias="refusalCode")]


class OmsAmountChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    revision: Annotated[StrictInt, Field(ge=1)]


class OmsOrderRegistered(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]
    sequence: Annotated[
        StrictInt | None,
        Field(
            description="Set when this comes from the OMS's log, to order it among refusals."
        ),
    ] = None


class OmsRegistrationDelayed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]


class OmsOrderRefused(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    refusal_code: Annotated[StrictStr, Field(alias="refusalCode")]
    sequence: Annotated[
        StrictInt | None,
        Field(
            description="Set when the OMS refuses after it had taken the order. Grows each time."
        ),
    ] = None


class OrderDispatched(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    shipment: Shipment


class OrderDelivered(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]


class OrderReadyForPickup(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    collect_by: Annotated[AwareDatetime, Field(alias="collectBy")]


class OrderParcelFailed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    shipment: Shipment


class ProductListed(Model):
    sku: Sku
    name: Annotated[
        StrictStr | None,
        Field(description="Its name, unless the ERP has given it one."),
    ] = None


class ShippedItem(Model):
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=1000000000000)]


class DispatchStarted(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    shipment_id: Annotated[Identifier, Field(alias="shipmentId")]
    location_id: Annotated[
        StrictStr | None,
        Field(
            alias="locationId",
            description="Where it left from. If absent, it left from where its units are reserved.",
        ),
    ] = None
    lines: Annotated[list[ShippedItem], Field(min_length=1)]
    carrier: StrictStr | None = None
    tracking_number: Annotated[StrictStr | None, Field(alias="trackingNumber")] = None
    occurred_at: Annotated[
        AwareDatetime, Field(alias="occurredAt", description="On the WMS's clock.")
    ]
    posted_by: Annotated[
        AwareDatetime,
        Field(
            alias="postedBy",
            description="`occurredAt` plus the posting lag. Counts as of this time lack these units.",
        ),
    ]


class DeliveryConfirmed(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    shipment_id: Annotated[Identifier, Field(alias="shipmentId")]
    occurred_at: Annotated[AwareDatetime, Field(alias="occurredAt")]


class FulfillmentReported(Model):
    client: Annotated[StrictStr, Field(description="Who reported it.")]
    event_id: Annotated[StrictStr, Field(alias="eventId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    type: Annotated[
        StrictStr,
        Field(
            description="A type of `POST /v1/fulfillment-events`. Or `NOT_COLLECTED`, when the time to collect the order is over, or `TASKS_CLOSED`, when staff have dealt with its parcels' tasks."
        ),
    ]
    order_lines: Annotated[
        list[LineQuantity] | None,
        Field(
            alias="orderLines",
            description="In place of `lines`, from a source that names the order's lines and not their SKUs.",
        ),
    ] = None
    store_id: Annotated[StrictStr | None, Field(alias="storeId")] = None
    shipment_id: Annotated[StrictStr | None, Field(alias="shipmentId")] = None
    lines: list[ShippedItem] | None = None
    carrier: StrictStr | None = None
    tracking_number: Annotated[StrictStr | None, Field(alias="trackingNumber")] = None
    occurred_at: Annotated[AwareDatetime | None, Field(alias="occurredAt")] = None
    received_at: Annotated[AwareDatetime, Field(alias="receivedAt")]


class ReportedParcel(Model):
    left_at: Annotated[
        AwareDatetime,
        Field(
            alias="leftAt",
            description="Counts that were taken after this time lack these units.",
        ),
    ]
    location_id: Annotated[
        StrictStr | None,
        Field(
            alias="locationId",
            description="Where it left from. If absent, it left from where its units are reserved.",
        ),
    ] = None
    location_is_guessed: Annotated[
        StrictBool | None,
        Field(
            alias="locationIsGuessed",
            description="Nobody named the location, and another could have sent these units.",
        ),
    ] = None
    lines: list[ShippedItem]


class CancelOmsOrder(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    oms_order_id: Annotated[
        StrictStr | None,
        Field(
            alias="omsOrderId",
            description="Of an imported order, which the OMS knows by no other id.",
        ),
    ] = None


class OmsOrderCancelled(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]


class OmsCancellationRefused(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]


class OmsLinesCancelled(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    cancellation_id: Annotated[Identifier, Field(alias="cancellationId")]
    location_id: Annotated[
        StrictStr | None,
        Field(
            alias="locationId",
            description="The location that cannot find the units, if the OMS says.",
        ),
    ] = None
    lines: Annotated[list[LineQuantity], Field(min_length=1)]


class CancelOrder(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    partner_id: Annotated[
        StrictStr,
        Field(alias="partnerId", description="Another partner's order is not found."),
    ]
    by_retailer: Annotated[
        StrictBool | None,
        Field(
            alias="byRetailer",
            description="Staff started the request, and not the partner.",
        ),
    ] = None


class LookUpOrder(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    partner_id: Annotated[
        StrictStr,
        Field(alias="partnerId", description="Another partner's order is not found."),
    ]
    lines: list[LineQuantity] | None = None
    amount: Annotated[
        Amount | None,
        Field(description="With no `lines`, the quote is for refunding this much."),
    ] = None
    with_facts: Annotated[
        StrictBool | None,
        Field(
            alias="withFacts",
            description="The answer then has `facts`, and its quote allows a return of goods for which nothing is refunded.",
        ),
    ] = None


class RefundOrder(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    partner_id: Annotated[
        StrictStr,
        Field(alias="partnerId", description="Another partner's order is not found."),
    ]
    amount: Amount
    lines: list[LineQuantity] | None = None
    if_refund_count: Annotated[
        StrictInt | None,
        Field(
            alias="ifRefundCount",
            description="Refuse with `ORDER_CHANGED` unless this is still its `refundCount`.",
        ),
    ] = None
    limits: Annotated[
        dict[str, Amount] | None,
        Field(
            description="By currency. Refuse with `OVER_LIMIT` unless the order's refunds, with this one, stay under the limit for its currency. A currency that is not listed is over the limit. If this is absent, there is no limit."
        ),
    ] = None


class ReturnGoods(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    partner_id: Annotated[
        StrictStr,
        Field(alias="partnerId", description="Another partner's order is not found."),
    ]
    lines: list[LineQuantity]
    limits: Annotated[
        dict[str, Amount] | None,
        Field(
            description="By currency. Refuse with `OVER_LIMIT` unless the order's refunds, with this one, stay under the limit for its currency. A currency that is not listed is over the limit. If this is absent, there is no limit."
        ),
    ] = None


class CancelOrderLines(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    partner_id: Annotated[
        StrictStr,
        Field(alias="partnerId", description="Another partner's order is not found."),
    ]
    lines: list[LineQuantity]
    by_retailer: Annotated[
        StrictBool | None,
        Field(
            alias="byRetailer",
            description="Staff started the request, and not the partner.",
        ),
    ] = None


class OrderFacts(Model):
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    dispatched_at: Annotated[
        AwareDatetime | None,
        Field(alias="dispatchedAt", description="Of its first parcel."),
    ] = None
    delivered_at: Annotated[
        AwareDatetime | None,
        Field(alias="deliveredAt", description="Of the parcel that arrived last."),
    ] = None
    days_since_delivery: Annotated[
        StrictInt | None,
        Field(
            alias="daysSinceDelivery",
            description="Whole periods of 24 hours, so 0 on the first day. With `lines`, since the earliest delivery of those units, taking each line's most recently delivered units first. Otherwise since `deliveredAt`. Absent before any delivery.",
        ),
    ] = None
    channel: StrictStr
    fulfillment_type: Annotated[StrictStr, Field(alias="fulfillmentType")]
    payment_mode: Annotated[StrictStr, Field(alias="paymentMode")]
    payment_method: Annotated[
        StrictStr | None,
        Field(
            alias="paymentMethod",
            description="Absent if a partner that took the money did not say how.",
        ),
    ] = None
    charges: list[Charge]
    charges_total: Annotated[
        Amount,
        Field(
            alias="chargesTotal",
            description="What the customer paid for the charges, with their tax.",
        ),
    ]


class LookedUpLine(Model):
    line_id: Annotated[StrictStr, Field(alias="lineId")]
    sku: StrictStr
    quantity: StrictInt
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    total: Amount
    delivered: StrictInt
    refunded: StrictInt
    returnable: Annotated[
        StrictInt, Field(description="Delivered, and not yet returned.")
    ]


class QuotedGoods(Model):
    sku: Sku
    quantity: StrictInt


class OrderCommandAnswered(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    outcome: CommandOutcome
    failure_code: Annotated[
        StrictStr | None,
        Field(
            alias="failureCode",
            description="With `FAILED`: the gateway's own code for the refund that it failed.",
        ),
    ] = None
    refusal: Annotated[StrictStr | None, Field(description="A stable code.")] = None
    refund_id: Annotated[Identifier | None, Field(alias="refundId")] = None
    refund_status: Annotated[
        StrictStr | None,
        Field(alias="refundStatus", description="As the order shows it."),
    ] = None
    amount: Annotated[
        Amount | None,
        Field(
            description="What this command gave back or took off the bill. Only `ReturnGoods` and `CancelOrderLines` say."
        ),
    ] = None
    status: OrderStatus | None = None
    refunded: Amount | None = None


class RequestUpdated(Model):
    request_id: Annotated[Identifier, Field(alias="requestId")]
    type: StrictStr
    order_id: Annotated[OrderId | None, Field(alias="orderId")] = None
    state: StrictStr
    status: RequestStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the request.", ge=1)
    ]


class PriceColumns(Model):
    """
    Each array has one item for each row. They mean what the fields of `PriceChanged` and `ProductListed` do.
    """

    skus: list[Sku]
    names: list[StrictStr | None]
    channels: list[Identifier | None]
    segments: list[Identifier | None]
    unit_prices: Annotated[
        list[Amount | None],
        Field(alias="unitPrices", description="Null withdraws the price."),
    ]
    currencies: list[Currency | None]
    corrections: list[StrictBool]
    valid_from: Annotated[list[AwareDatetime | None], Field(alias="validFrom")]
    valid_to: Annotated[list[AwareDatetime | None], Field(alias="validTo")]
    price_versions: Annotated[
        list[Identifier],
        Field(alias="priceVersions", description="Equal for rows with equal terms."),
    ]
    sequences: list[Sequence]


class CountColumns(Model):
    """
    Each array has one item for each row. They mean what the fields of `StockLevelChanged` do.
    """

    skus: list[Sku]
    location_ids: Annotated[list[Identifier], Field(alias="locationIds")]
    on_hand: Annotated[list[OnHandItem], Field(alias="onHand")]
    safety_buffers: Annotated[list[SafetyBuffers | None], Field(alias="safetyBuffers")]
    sequences: list[Sequence]


class ProductBatch(Model):
    sku: Annotated[
        StrictStr,
        Field(
            description="The first row's. All the rows belong to the same partition."
        ),
    ]
    rows: list[ProductChanged]


class PriceBatch(Model):
    sku: Annotated[
        StrictStr,
        Field(
            description="The first row's. All the rows belong to the same partition."
        ),
    ]
    rows: list[PriceChanged]


class StockLevelBatch(Model):
    sku: Annotated[
        StrictStr,
        Field(
            description="The first row's. All the rows belong to the same partition."
        ),
    ]
    rows: list[StockLevelChanged]


class RawRecordBatch(Model):
    system: Annotated[StrictStr, Field(description="The adapter's name.")]
    entity: StrictStr
    key: Annotated[StrictStr, Field(description="The first row's.")]
    rows: list[RawRecord]


class NextAction(Model):
    """
    What the shop must show the customer before they can pay. The order waits meanwhile.
    """

    type: Annotated[
        StrictStr,
        Field(
            description="`REDIRECT`: send the customer to `url`. `VOUCHER`: show them `voucher`. `APPROVE_IN_APP`: ask them to approve the payment in their wallet's app. New values may appear."
        ),
    ]
    url: Annotated[
        StrictStr,
        Field(
            description="The bank's page. Show it to this customer alone. Empty if there is no page."
        ),
    ]
    voucher: Voucher | None = None


class StoreSaleRecorded(Model):
    store_id: Annotated[Identifier, Field(alias="storeId")]
    sale_id: Annotated[Label, Field(alias="saleId")]
    sold_at: Annotated[AwareDatetime, Field(alias="soldAt")]
    lines: Annotated[list[SoldItem], Field(description="Each SKU once.")]


class Sale(Model):
    """
    What an order that was already sold is for. It lets a restore rebuild one that is not confirmed yet.
    """

    customer_id: Annotated[Identifier | None, Field(alias="customerId")] = None
    fulfillment_type: Annotated[StrictStr, Field(alias="fulfillmentType")]
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    tax_included: Annotated[StrictBool, Field(alias="taxIncluded")]
    lines: list[OrderLine]
    charges: list[Charge]
    stores: Annotated[
        list[StrictStr], Field(description="The stores of its partner's token.")
    ]
    unknown_skus: Annotated[list[StrictStr], Field(alias="unknownSkus")]
    list_prices: Annotated[list[LineListPrice], Field(alias="listPrices")]


class OrderAwaitsCustomer(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    next_action: Annotated[NextAction, Field(alias="nextAction")]


class PaymentActionRequired(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    reference: StrictStr
    next_action: Annotated[NextAction, Field(alias="nextAction")]
    attempt: Annotated[
        StrictInt | None,
        Field(description="Which of the order's attempts. The first if absent.", ge=1),
    ] = None


class RegisterOrder(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    customer_id: Annotated[Identifier | None, Field(alias="customerId")] = None
    fulfillment_type: Annotated[StrictStr, Field(alias="fulfillmentType")]
    location_id: Annotated[Identifier, Field(alias="locationId")]
    total: Money
    tax_included: Annotated[StrictBool, Field(alias="taxIncluded")]
    lines: list[OrderLine]
    charges: list[Charge]
    allocations: Annotated[
        list[OmsAllocation] | None,
        Field(
            description="Where each line's units are reserved. If absent, they are all at `locationId`."
        ),
    ] = None
    payment: OmsPayment | None = None


class CancelOmsLines(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    change_id: Annotated[Identifier, Field(alias="changeId")]
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]
    lines: Annotated[list[OmsUnits], Field(min_length=1)]


class ReportedStockChanged(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    parcels: list[ReportedParcel]
    wms_lines: Annotated[
        list[ShippedItem],
        Field(
            alias="wmsLines",
            description="What the WMS had shipped by then. These are other units than those in `parcels`.",
        ),
    ]


class AdoptOmsOrder(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    total: Money
    sale: Sale


class ReturnQuote(Model):
    returnable: StrictBool
    refusal: Annotated[StrictStr, Field(description="Why not, or empty.")]
    amount: Amount
    refunded_after: Annotated[Amount, Field(alias="refundedAfter")]
    goods: Annotated[
        list[QuotedGoods],
        Field(description="What the lines are, for a person to read."),
    ]


class ReturnReceived(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    receipt_id: Annotated[
        StrictStr,
        Field(
            alias="receiptId",
            description="Unique in the order. An event that is delivered again has the same one.",
        ),
    ]
    received_at: Annotated[AwareDatetime, Field(alias="receivedAt")]
    goods: Annotated[
        list[QuotedGoods] | None,
        Field(
            description="What arrived this time, with each SKU once. It is absent if the report gave no lines, and then stands for all the goods of the returns that are open."
        ),
    ] = None


class PriceBatchImported(Model):
    entity: Annotated[
        StrictStr,
        Field(description="Always `prices`, so that all such batches stay in order."),
    ]
    import_id: Annotated[
        StrictStr,
        Field(
            alias="importId", description="The same for all the batches of one file."
        ),
    ]
    as_of: Annotated[
        AwareDatetime, Field(alias="asOf", description="When the import began.")
    ]
    rows: PriceColumns


class StockBatchImported(Model):
    entity: Annotated[
        StrictStr,
        Field(description="Always `stock`, so that all such batches stay in order."),
    ]
    import_id: Annotated[
        StrictStr,
        Field(
            alias="importId", description="The same for all the batches of one file."
        ),
    ]
    as_of: Annotated[
        AwareDatetime, Field(alias="asOf", description="When the file was exported.")
    ]
    rows: CountColumns


class PriceBatchApplied(Model):
    entity: Annotated[
        StrictStr,
        Field(description="Always `prices`, so that all such batches stay in order."),
    ]
    import_id: Annotated[
        StrictStr,
        Field(
            alias="importId", description="The same for all the batches of one file."
        ),
    ]
    as_of: Annotated[
        AwareDatetime, Field(alias="asOf", description="When the import began.")
    ]
    rows: PriceColumns


class StockBatchApplied(Model):
    entity: Annotated[
        StrictStr,
        Field(description="Always `stock`, so that all such batches stay in order."),
    ]
    import_id: Annotated[
        StrictStr,
        Field(
            alias="importId", description="The same for all the batches of one file."
        ),
    ]
    as_of: Annotated[
        AwareDatetime, Field(alias="asOf", description="When the file was exported.")
    ]
    rows: CountColumns


class OrderAccepted(Model):
    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier
    status: OrderStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the order.", ge=1)
    ]
    total: Money
    payment_mode: Annotated[PaymentMode | None, Field(alias="paymentMode")] = None
    payment_method: Annotated[StrictStr | None, Field(alias="paymentMethod")] = None
    waits_after_decline: Annotated[
        StrictBool | None, Field(alias="waitsAfterDecline")
    ] = None
    is_sourced: Annotated[
        StrictBool | None,
        Field(alias="isSourced", description="The order named no store."),
    ] = None
    prepaid: list[Prepaid] | None = None
    sale: Sale | None = None


class OrderLookedUp(Model):
    command_id: Annotated[Identifier, Field(alias="commandId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    status: OrderStatus
    currency: Currency
    total: Amount
    refunded: Amount
    refundable: Amount
    refund_count: Annotated[
        StrictInt,
        Field(
            alias="refundCount",
            description="How many refunds it has had, failed and outside ones included.",
        ),
    ]
    lines: list[LookedUpLine]
    quote: ReturnQuote
    facts: OrderFacts | None = None
