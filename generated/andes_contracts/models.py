# Generated from specs/ by `nox -s generate`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from andes_contracts.base import Model
from pydantic import AwareDatetime, ConfigDict, Field, StrictBool, StrictInt, StrictStr
from typing_extensions import TypeAliasType

IdempotencyKey = TypeAliasType(
    "IdempotencyKey",
    Annotated[
        StrictStr,
        Field(
            description="A UUID, bare or in double quotes.",
            pattern='^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")$',
        ),
    ],
)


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


class FlowDefinition(Model):
    """
    A definition in the flow language. All but its `key` is checked by validating it.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    key: Annotated[StrictStr, Field(pattern="^[a-z][a-z0-9-]{0,63}$")]


FlowStatus = TypeAliasType(
    "FlowStatus",
    Annotated[
        StrictStr,
        Field(
            description="Only a `DRAFT` can be edited, and only a `PUBLISHED` flow activated. New values may appear."
        ),
    ],
)


class FlowSummary(Model):
    """
    One version of a flow, without its definition.
    """

    flow_id: Annotated[StrictStr, Field(alias="flowId")]
    key: StrictStr
    version: StrictInt
    status: FlowStatus
    revision: Annotated[StrictInt, Field(description="Grows by 1 with each change.")]
    checksum: Annotated[
        StrictStr | None,
        Field(description="The SHA-256 of the canonical form. A draft has none."),
    ] = None
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    updated_at: Annotated[AwareDatetime, Field(alias="updatedAt")]


class FlowPage(Model):
    """
    A page of flows.
    """

    items: list[FlowSummary]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class RequestType(Model):
    """
    A kind of request. Without an active flow, none can start.
    """

    key: StrictStr
    enabled: StrictBool
    revision: Annotated[StrictInt, Field(description="Grows by 1 with each change.")]
    active_flow_id: Annotated[StrictStr | None, Field(alias="activeFlowId")] = None


class RequestTypeList(Model):
    """
    The request types.
    """

    items: list[RequestType]


class Activation(Model):
    """
    The flow for new requests.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    flow_id: Annotated[Identifier, Field(alias="flowId")]


FlowOperation = TypeAliasType(
    "FlowOperation",
    Annotated[
        StrictStr,
        Field(description="What an audit entry records. New values may appear."),
    ],
)


class FlowAuditEntry(Model):
    """
    One change, with who made it as their token said.
    """

    audit_id: Annotated[StrictStr, Field(alias="auditId")]
    at: AwareDatetime
    operation: FlowOperation
    actor: StrictStr
    roles: list[StrictStr]
    correlation_id: Annotated[StrictStr, Field(alias="correlationId")]
    flow_id: Annotated[StrictStr | None, Field(alias="flowId")] = None
    flow_key: Annotated[StrictStr | None, Field(alias="flowKey")] = None
    flow_version: Annotated[StrictInt | None, Field(alias="flowVersion")] = None
    flow_deleted: Annotated[
        StrictBool | None,
        Field(
            alias="flowDeleted",
            description="Whether that flow was a draft which has been deleted since.",
        ),
    ] = None
    type_key: Annotated[StrictStr | None, Field(alias="typeKey")] = None
    request_id: Annotated[StrictStr | None, Field(alias="requestId")] = None
    revision: Annotated[
        StrictInt | None, Field(description="That of the flow or type afterwards.")
    ] = None
    checksum: Annotated[StrictStr | None, Field(description="With `PUBLISH`.")] = None
    previous_flow_id: Annotated[
        StrictStr | None,
        Field(
            alias="previousFlowId",
            description="With `ACTIVATE`: the flow that the type had before.",
        ),
    ] = None
    deactivated_type_keys: Annotated[
        list[StrictStr] | None,
        Field(alias="deactivatedTypeKeys", description="With `RETIRE`."),
    ] = None


class FlowAuditPage(Model):
    """
    A page of the audit trail.
    """

    items: list[FlowAuditEntry]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


TaskObstacle = TypeAliasType(
    "TaskObstacle",
    Annotated[
        StrictStr,
        Field(
            description="Why what the request asks for can no longer be refunded. New values may appear."
        ),
    ],
)


class TaskGoods(Model):
    """
    Some units of one line of an order.
    """

    line_id: Annotated[StrictStr, Field(alias="lineId")]
    sku: StrictStr
    name: Annotated[StrictStr | None, Field(description="As the catalogue has it.")] = (
        None
    )
    quantity: Annotated[
        StrictInt, Field(description="The units that the request names.")
    ]
    unit_price: Annotated[StrictStr, Field(alias="unitPrice")]
    refunded: Annotated[
        StrictInt,
        Field(description="The units of the line that have been refunded already."),
    ]


class FulfillmentLine(Model):
    """
    Some units of one SKU.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=1000000000)]


class Health(Model):
    """
    A sign of life.
    """

    status: StrictStr


class HoldLine(Model):
    """
    Some units of one SKU.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=1000000)]


class HoldAllocation(Model):
    """
    The units of a SKU that are held at one location.
    """

    sku: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    quantity: StrictInt


class Location(Model):
    """
    A store or warehouse.
    """

    store_id: Annotated[StrictStr, Field(alias="storeId")]
    name: StrictStr
    type: Annotated[StrictStr, Field(description="New values may appear.")]
    latitude: float | None = None
    longitude: float | None = None
    ships: Annotated[
        StrictBool,
        Field(description="Whether it sends parcels, and so is in your pool."),
    ]
    pickup: Annotated[
        StrictBool, Field(description="Whether customers can collect orders there.")
    ]
    priority: Annotated[StrictInt, Field(description="Lower is preferred.")]


class StoreAvailability(Model):
    """
    What can be collected at one store.
    """

    store_id: Annotated[StrictStr, Field(alias="storeId")]
    available: Annotated[
        StrictInt, Field(description="As `GET /v1/stock` gives it.", ge=1)
    ]
    distance_km: Annotated[
        float | None,
        Field(
            alias="distanceKm",
            description="In a straight line from `near`, if the store has coordinates.",
        ),
    ] = None


class AvailabilityChange(Model):
    """
    What one channel can order of one SKU for delivery.
    """

    sku: StrictStr
    available: Annotated[
        StrictInt,
        Field(
            description="The sum over your pool of what each location has after its safety buffer; never above the channel's visible cap. A location adds nothing while its count is too old for the channel, or a newer one cannot be read.",
            ge=0,
        ),
    ]
    as_of: Annotated[
        AwareDatetime,
        Field(
            alias="asOf",
            description="The `asOf` of the oldest count that this item rests on.",
        ),
    ]
    stale: Annotated[
        StrictBool,
        Field(description="True when `asOf` is older than the channel's threshold."),
    ]


class StoreSaleLine(Model):
    """
    Some units of one SKU.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=1000000)]


StockStatus = TypeAliasType(
    "StockStatus",
    Annotated[
        StrictStr,
        Field(description="Whether anything is available. New values may appear."),
    ],
)


AttentionKind = TypeAliasType(
    "AttentionKind",
    Annotated[
        StrictStr,
        Field(
            description="A kind of thing that needs a person. New values may appear."
        ),
    ],
)


class OrderName(Model):
    """
    An order's id, with the number that the shop knows it by.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    external_order_id: Annotated[StrictStr, Field(alias="externalOrderId")]


class OrderNameList(Model):
    """
    Those of the orders that exist.
    """

    items: list[OrderName]


class OutcomeCount(Model):
    """
    The orders accepted in one span of time, by what has become of them.
    """

    start: AwareDatetime
    pending: StrictInt
    confirmed: Annotated[
        StrictInt, Field(description="With those dispatched or delivered since.")
    ]
    declined: StrictInt
    cancelled: Annotated[StrictInt, Field(description="For any reason but a decline.")]


class FeedFreshness(Model):
    """
    How far one service has applied one feed of prices or stock.
    """

    service: StrictStr
    feed: StrictStr
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]
    stale: Annotated[
        StrictBool, Field(description="Whether it is stale for the strictest channel.")
    ]


class Breaker(Model):
    """
    An adapter's guard on its system, in the replica that answered. While it is open, calls wait.
    """

    service: StrictStr
    system: StrictStr
    open: StrictBool
    state: Annotated[
        StrictStr | None,
        Field(
            description="What the latest call showed. It is `UNKNOWN` a minute after an answer, and 15 minutes after a failure."
        ),
    ] = None
    called_at: Annotated[
        AwareDatetime | None,
        Field(alias="calledAt", description="When the latest call ended."),
    ] = None


class Backlog(Model):
    """
    What waits in one queue.
    """

    service: StrictStr
    queue: Annotated[
        StrictStr, Field(description="`outbox`, a topic, or a kind of job.")
    ]
    waiting: StrictInt
    since: AwareDatetime


class Coverage(Model):
    """
    What a run read, if that was not every order. It read the orders that were open, had been found wrong before, had changed since `changedSince` or were placed since `placedSince`. Its rolling pass read those placed from `pastFrom`, or else from the start, until `pastUntil`. Each order has been read at least once since `allReadSince`.
    """

    changed_since: Annotated[AwareDatetime, Field(alias="changedSince")]
    placed_since: Annotated[AwareDatetime, Field(alias="placedSince")]
    past_from: Annotated[AwareDatetime | None, Field(alias="pastFrom")] = None
    past_until: Annotated[AwareDatetime, Field(alias="pastUntil")]
    all_read_since: Annotated[AwareDatetime, Field(alias="allReadSince")]


class OpenRequest(Model):
    """
    A request that has not ended.
    """

    request_id: Annotated[StrictStr, Field(alias="requestId")]
    order_id: Annotated[StrictStr, Field(alias="orderId")]


class CustomerDetails(Model):
    """
    Who an order is for.
    """

    customer_id: Annotated[StrictStr | None, Field(alias="customerId")] = None
    name: StrictStr
    email: StrictStr | None = None
    phone: StrictStr | None = None
    tax_id: Annotated[StrictStr | None, Field(alias="taxId")] = None
    recipient: StrictStr | None = None
    address: Annotated[StrictStr | None, Field(description="On one line.")] = None


StaffReason = TypeAliasType(
    "StaffReason",
    Annotated[
        StrictStr,
        Field(
            description="Why, such as a ticket's number. It stays in the audit trail, so put no personal data in it.",
            max_length=200,
            min_length=1,
            pattern="^[^\\x00]*$",
        ),
    ],
)


class RevealRequest(Model):
    """
    Why you need to see it.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    reason: StaffReason


class SettlementRequest(Model):
    """
    How the money was paid.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    reason: StaffReason
    amount: Annotated[
        Amount | None,
        Field(
            description="What was paid. If another amount is owed, nothing is recorded."
        ),
    ] = None
    write_off: Annotated[
        StrictBool,
        Field(
            alias="writeOff",
            description="The customer will not pay what they owe, so give it up.",
        ),
    ] = False


class OrderEnding(Model):
    """
    What became of the goods, and how you know.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    outcome: Literal["DELIVERED", "LOST", "RETURNED_TO_SENDER", "NOT_COLLECTED"]
    shipment_id: Annotated[
        Label | None,
        Field(
            alias="shipmentId",
            description="One of the order's parcels. Without it, this covers all the units that are on their way, and all that were never reported to have left.",
        ),
    ] = None
    reason: StaffReason


class TaskClosing(Model):
    """
    What was done about the tasks.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    reason: StaffReason


class GoodwillRequest(Model):
    """
    Which refund was a gift, and why.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    reason: StaffReason
    refund_id: Annotated[
        Identifier | None,
        Field(
            alias="refundId",
            description="Needed only if the order has several refunds that were made at the gateway.",
        ),
    ] = None


class ErasureRequest(Model):
    """
    Whose data to erase. Give `customerId` for all of a customer's orders, or `orderId` for a guest's.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    customer_id: Annotated[Identifier | None, Field(alias="customerId")] = None
    order_id: Annotated[OrderId | None, Field(alias="orderId")] = None
    whole_customer: Annotated[
        StrictBool,
        Field(
            alias="wholeCustomer",
            description="With `orderId`. Erases its customer's other orders too.",
        ),
    ] = False
    reason: StaffReason


class Erasure(Model):
    """
    What was erased.
    """

    order_ids: Annotated[list[StrictStr], Field(alias="orderIds")]
    requests: StrictInt
    already_erased: Annotated[
        StrictBool | None,
        Field(alias="alreadyErased", description="There was nothing left to erase."),
    ] = None


class OverReservedLevel(Model):
    """
    One SKU at one store.
    """

    sku: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    on_hand: Annotated[StrictInt, Field(alias="onHand")]
    reserved: StrictInt


class ChannelStock(Model):
    """
    `available` is on hand, less reserved, less sold in store, less `buffer`; at least 0, and at most `cap`. It is 0 while `withheld`.
    """

    channel: StrictStr
    buffer: StrictInt
    buffer_source: Annotated[
        StrictStr,
        Field(
            alias="bufferSource",
            description="Set for this SKU in this channel, for this SKU by the WMS or a file, or for the whole channel.",
        ),
    ]
    cap: StrictInt | None = None
    available: StrictInt
    withheld: Annotated[
        StrictStr | None,
        Field(
            description="Why nothing is sold. The count is too old for this channel, or a newer one could not be translated."
        ),
    ] = None
    stale_seconds: Annotated[float, Field(alias="staleSeconds")]
    stale: StrictBool


class StockHold(Model):
    """
    Units that one order keeps.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    channel: StrictStr
    status: StrictStr
    units: StrictInt
    shipped: Annotated[
        StrictInt,
        Field(
            description="Of those, how many have left, and stay reserved until a count lacks them."
        ),
    ]
    expires_at: Annotated[
        AwareDatetime | None,
        Field(alias="expiresAt", description="While it is `HELD`."),
    ] = None


class ResentDeliveries(Model):
    """
    What is being sent again.
    """

    queued: StrictInt


class ReconciliationSummary(Model):
    """
    One comparison with the ERP, the WMS, the gateway and the OMS.
    """

    number: StrictInt
    started_at: Annotated[AwareDatetime, Field(alias="startedAt")]
    nightly: StrictBool
    compared: Annotated[
        dict[str, StrictInt],
        Field(
            description="How many things were compared in each of `prices`, `stock`, `charges` and `orders`."
        ),
    ]
    repaired: StrictInt
    unresolved: Annotated[StrictInt, Field(description="Differences left to a person.")]
    partial: Annotated[
        dict[str, Coverage] | None,
        Field(
            description="For `charges` and `orders`, if not every order was compared."
        ),
    ] = None


class KeyState(Model):
    """
    A key that a replica holds or that data names.
    """

    name: StrictStr
    encrypts: Annotated[
        StrictBool, Field(description="Whether any replica encrypts new data with it.")
    ]
    values: Annotated[
        StrictInt,
        Field(
            description="How many stored values need it. A figure of 10,000 or more means at least that many."
        ),
    ]
    may_go: Annotated[
        StrictBool,
        Field(
            alias="mayGo",
            description="Whether it can leave the configuration. Backups may still need it.",
        ),
    ]
    advice: StrictStr


class RotationRequest(Model):
    """
    The key to encrypt with.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    key: Identifier


PersonalText = TypeAliasType(
    "PersonalText",
    Annotated[
        StrictStr,
        Field(
            description="Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an issuer's prefix and length, written together or in a card's groups.",
            max_length=200,
            min_length=1,
            pattern="^[^\\x00]*$",
        ),
    ],
)


class Customer(Model):
    """
    Who buys. All but `customerId` is encrypted at rest and given only to the OMS.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    customer_id: Annotated[Identifier | None, Field(alias="customerId")] = None
    name: PersonalText
    email: Annotated[
        StrictStr | None,
        Field(
            description="Invisible marks and the spaces around it are dropped.",
            max_length=254,
            pattern="^[\\t\\n\\r ]*([^@\\x00-\\x20]+@[^@\\x00-\\x20]+[\\t\\n\\r ]*)?$",
        ),
    ] = None
    phone: Annotated[
        StrictStr | None,
        Field(
            description="As the customer wrote it, such as `601 555 0142 ext. 12` or `030/5550142`. Invisible marks are dropped, and each kind of space becomes a plain one.",
            max_length=64,
            pattern="^([^\\x00]*[0-9\\u0660-\\u0669\\u06f0-\\u06f9\\uff10-\\uff19][^\\x00]*|[+(][ ().-]*|[\\t\\n\\r \\xa0\\u200b-\\u200f\\u202a-\\u202f]+)$",
        ),
    ] = None
    tax_id: Annotated[
        StrictStr | None,
        Field(alias="taxId", max_length=64, min_length=1, pattern="^[^\\x00]*$"),
    ] = None


class Address(Model):
    """
    Where to deliver. Give both `latitude` and `longitude`, or neither. They serve only to choose the nearest locations, and are not kept.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    recipient: PersonalText | None = None
    line1: PersonalText
    line2: PersonalText | None = None
    city: PersonalText
    region: PersonalText | None = None
    postal_code: Annotated[PersonalText | None, Field(alias="postalCode")] = None
    country: Annotated[
        StrictStr, Field(description="ISO 3166-1 alpha-2.", pattern="^[A-Z]{2}$")
    ]
    latitude: Latitude | None = None
    longitude: Longitude | None = None


class LineRequest(Model):
    """
    Units of one SKU at one price. `discount` and `tax` are amounts for the whole line; the channel's policy limits the discount, to none by default. `lineId` is the line's number unless you give one. `priceVersion`, if sent, must be the version of this price.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    line_id: Annotated[Identifier | None, Field(alias="lineId")] = None
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=1000000)]
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    price_version: Annotated[Identifier | None, Field(alias="priceVersion")] = None
    discount: Amount | None = None
    tax: Amount | None = None


class ChargeRequest(Model):
    """
    Something to pay for besides the goods. `type` is a word such as `SHIPPING` or `GIFT_WRAP`.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    type: Identifier
    amount: Amount
    tax: Amount | None = None


PaymentDetailsAdditionalProperty = TypeAliasType(
    "PaymentDetailsAdditionalProperty",
    Annotated[StrictStr, Field(max_length=2000, pattern="^[^\\x00]*$")],
)


PaymentDetails = TypeAliasType(
    "PaymentDetails",
    Annotated[dict[str, PaymentDetailsAdditionalProperty], Field(max_length=20)],
)
"""
What the gateway needs for the method, such as a bank's code. It is sealed like the token. A value of `""` is the same as leaving its key out.
"""


class PaymentAttemptRequest(Model):
    """
    Another way to pay an order. `method` is `CARD` unless you give it, and a card needs a token.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    method: Annotated[
        Literal["CARD", "CASH", "TRANSFER", "WALLET", "OTHER"] | None,
        Field(
            description="`CAPTURE` takes those that the channel's gateway has, and `AUTHORIZE` only `CARD`. The default is `CARD`, or `CASH` on delivery."
        ),
    ] = None
    token: Annotated[
        StrictStr | None,
        Field(
            description="The gateway's token for the card, never its number.",
            pattern="^[ -~]{1,255}$",
        ),
    ] = None
    details: PaymentDetails | None = None


class PrepaidRequest(Model):
    """
    A part of the total that you have already collected, in the order's currency.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    method: Annotated[
        StrictStr,
        Field(
            description="A word such as `GIFT_CARD` or `POINTS`.",
            pattern="^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$",
        ),
    ]
    amount: Amount
    reference: Annotated[
        StrictStr | None,
        Field(
            description="Your id for the redemption, which staff can read. Never send a code that can be spent.",
            max_length=128,
            pattern="^[^\\x00]*$",
        ),
    ] = None


class Reservation(Model):
    """
    The hold on an order's stock.
    """

    expires_at: Annotated[
        AwareDatetime,
        Field(
            alias="expiresAt",
            description="When the hold ends if the order is still unpaid.",
        ),
    ]


class OrderLinks(Model):
    """
    Related routes.
    """

    self: StrictStr


class Fulfillment(Model):
    """
    How and from where the order is served. `storeId` is that of its first allocation.
    """

    type: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]


class Pickup(Model):
    """
    When the order became ready to collect. If nobody has come by `collectBy`, it is cancelled.
    """

    ready_at: Annotated[AwareDatetime, Field(alias="readyAt")]
    collect_by: Annotated[AwareDatetime, Field(alias="collectBy")]


class Allocation(Model):
    """
    Units of a line that were reserved at one location. A parcel's `storeId` says where they really left.
    """

    line_id: Annotated[StrictStr, Field(alias="lineId")]
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    quantity: StrictInt


class Line(Model):
    """
    A line as ordered. `paid`, `shipped`, `cancelled` and `refunded` count its units.
    """

    line_id: Annotated[StrictStr, Field(alias="lineId")]
    sku: StrictStr
    quantity: StrictInt
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    price_version: Annotated[StrictStr, Field(alias="priceVersion")]
    list_price: Annotated[
        Amount | None,
        Field(
            alias="listPrice",
            description="The retailer's unit price, if the order was already sold at a price or discount that would have been refused.",
        ),
    ] = None
    list_currency: Annotated[
        StrictStr | None,
        Field(
            alias="listCurrency",
            description="The currency of `listPrice`, if it is not the order's.",
        ),
    ] = None
    discount: Amount
    tax: Amount
    total: Amount
    paid: StrictInt
    shipped: StrictInt
    cancelled: StrictInt
    refunded: StrictInt


PaymentMethod = TypeAliasType(
    "PaymentMethod",
    Annotated[
        StrictStr, Field(description="How the customer pays. New values may appear.")
    ],
)


PaymentStatus = TypeAliasType(
    "PaymentStatus",
    Annotated[
        StrictStr,
        Field(
            description="`AUTHORIZED`: the money is held, and not yet captured. `DUE`: it is still to be collected, on delivery or after a failed capture. `APPROVED`: all of it is collected. `VOIDED`: it was stopped before any money moved. New values may appear."
        ),
    ],
)


OmsSync = TypeAliasType(
    "OmsSync",
    Annotated[
        StrictStr,
        Field(
            description="Whether the retailer's OMS has the order. It does not affect `status`. New values may appear."
        ),
    ],
)


RefundOrigin = TypeAliasType(
    "RefundOrigin",
    Annotated[
        StrictStr,
        Field(
            description="`GATEWAY`: the retailer made it at the gateway, outside Andes. It counts toward later refunds, which are that much smaller. `STAFF`: the retailer paid it another way than through the gateway. New values may appear."
        ),
    ],
)


RefundStatus = TypeAliasType(
    "RefundStatus",
    Annotated[
        StrictStr,
        Field(
            description="`DUE`: no gateway has the money, so `owedBy` says who pays it back. `FAILED` is final, and can follow `SUCCEEDED`; another refund then pays the money. New values may appear."
        ),
    ],
)


class AnyGatewayCallback(Model):
    """
    An event in the gateway's own format.
    """

    model_config = ConfigDict(
        extra="allow",
    )


class GatewayCallback(Model):
    """
    An event in Stripe's format.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    type: StrictStr


class PhraseValue(Model):
    """
    What one placeholder stands for. It has `text`, `term`, `count`, `amount`, `at` or `message`.
    """

    name: Annotated[
        StrictStr,
        Field(
            description="The placeholder. `hold.count` is the `count` in the `message` of the value `hold`."
        ),
    ]
    text: Annotated[
        StrictStr | None,
        Field(
            description="An id, a code, or the words of a user or another system. It is not translated."
        ),
    ] = None
    term: Annotated[
        StrictStr | None,
        Field(description="One of the API's own names, such as a status or a role."),
    ] = None
    count: StrictInt | None = None
    amount: Annotated[
        StrictStr | None, Field(description="A decimal, in `currency`.")
    ] = None
    currency: StrictStr | None = None
    at: AwareDatetime | None = None
    message: Annotated[
        StrictStr | None, Field(description="A phrase inside the phrase.")
    ] = None
    plural: StrictStr | None = None


class Product(Model):
    """
    Something that you can list.
    """

    sku: StrictStr
    name: StrictStr | None = None
    gtin: StrictStr | None = None


class PriceChange(Model):
    """
    A SKU as it is now. If it is `withdrawn`, it has no other fields, and you must stop selling it.
    """

    sku: StrictStr
    withdrawn: StrictBool
    name: StrictStr | None = None
    gtin: StrictStr | None = None
    unit_price: Annotated[Amount | None, Field(alias="unitPrice")] = None
    currency: Currency | None = None
    price_version: Annotated[StrictStr | None, Field(alias="priceVersion")] = None


class Price(Model):
    """
    The current price of one SKU.
    """

    sku: StrictStr
    channel: StrictStr
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    currency: Currency
    price_version: Annotated[
        StrictStr,
        Field(alias="priceVersion", description="May be sent back on an order's line."),
    ]
    as_of: Annotated[
        AwareDatetime,
        Field(
            alias="asOf",
            description="The latest moment at which the ERP is known to have held it.",
        ),
    ]
    stale: Annotated[
        StrictBool,
        Field(description="True when `asOf` is older than the channel's threshold."),
    ]


class FieldError(Model):
    """
    What is wrong with one field.
    """

    field: Annotated[
        StrictStr,
        Field(
            description="A path like `lines[0].quantity`, a parameter's name, or `body`."
        ),
    ]
    code: Annotated[
        StrictStr,
        Field(description="A key of `x-field-problems`. New values may appear."),
    ]
    message: StrictStr
    pointer: Annotated[
        StrictStr | None,
        Field(
            description="With `INVALID_FLOW`: where in the definition. `code` is then the validator's."
        ),
    ] = None
    available: Annotated[
        StrictInt | None,
        Field(description="With `INSUFFICIENT_STOCK`: what you can order of this SKU."),
    ] = None
    unit_price: Annotated[
        StrictStr | None,
        Field(
            alias="unitPrice", description="With `PRICE_MISMATCH`: the current price."
        ),
    ] = None
    currency: Annotated[
        StrictStr | None, Field(description="With `PRICE_MISMATCH`: its currency.")
    ] = None
    price_version: Annotated[
        StrictStr | None,
        Field(alias="priceVersion", description="With `PRICE_MISMATCH`: its version."),
    ] = None


class JsonObject(Model):
    """
    An object whose shape a flow decides. Its numbers are exact.
    """

    model_config = ConfigDict(
        extra="allow",
    )


class RequestStart(Model):
    """
    A request to start.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    type: Identifier
    data: JsonObject


class StartableType(Model):
    """
    A type of request, as its active flow describes it.
    """

    type: StrictStr
    title: StrictStr | None = None
    description: StrictStr | None = None
    input_schema: Annotated[JsonObject, Field(alias="inputSchema")]


class StartableTypeList(Model):
    """
    The types of request that the caller can start.
    """

    items: list[StartableType]


class RequestEvent(Model):
    """
    An event for a request. No `payload` is an empty one.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    event: Identifier
    payload: JsonObject | None = None


class RequestFailure(Model):
    """
    Why a request is `STUCK`.
    """

    code: Annotated[
        StrictStr,
        Field(
            description="Such as `NO_ANSWER`, `REFUND_FAILED` or `MORE_THAN_WAS_PAID`."
        ),
    ]
    transition: StrictStr
    action: StrictStr | None = None
    attempts: StrictInt
    reason: Annotated[
        StrictStr | None,
        Field(description="With `REFUND_FAILED`: the gateway's own code."),
    ] = None


class RequestRefusal(Model):
    """
    Why a request has ended in the state `refused`.
    """

    code: Annotated[
        StrictStr,
        Field(
            description="Stable, such as `RETURN_WINDOW_CLOSED`. It is `DECLINED` if an agent or a rule said no."
        ),
    ]
    message: Annotated[
        StrictStr,
        Field(
            description="A sentence for the customer, or the agent's note. Show it only as text."
        ),
    ]


class RequestTimer(Model):
    """
    What happens to a waiting request if no event comes first. It is absent if the state has no timer.
    """

    event: Annotated[
        StrictStr, Field(description="The event that the history will show.")
    ]
    due_at: Annotated[AwareDatetime, Field(alias="dueAt")]


RequestHistoryKind = TypeAliasType(
    "RequestHistoryKind",
    Annotated[
        StrictStr,
        Field(description="`MOVED` is a finished transition. New values may appear."),
    ],
)


class RequestHistoryEntry(Model):
    """
    One thing that happened to a request.
    """

    sequence: StrictInt
    at: AwareDatetime
    kind: RequestHistoryKind
    state: Annotated[StrictStr, Field(description="The state afterwards.")]
    from_state: Annotated[StrictStr | None, Field(alias="fromState")] = None
    transition: StrictStr | None = None
    event: StrictStr | None = None
    role: Annotated[
        StrictStr | None,
        Field(
            description="The role in which someone did it. A step that nobody asked for has none."
        ),
    ] = None
    actor: Annotated[
        StrictStr | None, Field(description="Who did it. Only staff see this.")
    ] = None
    failure_code: Annotated[StrictStr | None, Field(alias="failureCode")] = None


class Task(Model):
    """
    Something that a request waits for. Complete it by sending its `event`.
    """

    task_id: Annotated[StrictStr, Field(alias="taskId")]
    request_id: Annotated[StrictStr, Field(alias="requestId")]
    request_type: Annotated[StrictStr, Field(alias="requestType")]
    order_id: Annotated[StrictStr | None, Field(alias="orderId")] = None
    external_order_id: Annotated[
        StrictStr | None,
        Field(
            alias="externalOrderId",
            description="The partner's own number for that order.",
        ),
    ] = None
    state: StrictStr
    type: StrictStr
    event: StrictStr
    title: StrictStr | None = None
    description: StrictStr | None = None
    roles: Annotated[
        list[StrictStr],
        Field(description="Who may complete it. Partners are `PARTNER`."),
    ]
    input_schema: Annotated[JsonObject, Field(alias="inputSchema")]
    document_type: Annotated[StrictStr | None, Field(alias="documentType")] = None
    media_types: Annotated[
        list[StrictStr] | None,
        Field(alias="mediaTypes", description="The kinds of file that it takes."),
    ] = None
    max_bytes: Annotated[StrictInt | None, Field(alias="maxBytes")] = None
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]


class Document(Model):
    """
    A file that was uploaded for a request.
    """

    document_id: Annotated[StrictStr, Field(alias="documentId")]
    document_type: Annotated[StrictStr, Field(alias="documentType")]
    file_name: Annotated[
        StrictStr | None,
        Field(
            alias="fileName",
            description="As the uploader gave it. Show it only as text.",
        ),
    ] = None
    media_type: Annotated[
        StrictStr, Field(alias="mediaType", description="As its content shows.")
    ]
    size: Annotated[StrictInt, Field(description="In bytes.")]
    registered: Annotated[
        StrictBool, Field(description="Whether the flow has taken it.")
    ]
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]


class PriceSetting(Model):
    """
    A new price, which is the base price unless it names a channel or segment.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    unit_price: Annotated[Amount, Field(alias="unitPrice")]
    currency: Currency
    channel: Identifier | None = None
    segment: Identifier | None = None
    correction: Annotated[
        StrictBool, Field(description="Ends all earlier versions at once.")
    ] = False
    valid_from: Annotated[
        AwareDatetime | None,
        Field(
            alias="validFrom",
            description="When the price starts. It replaces only the row with the same `validFrom` or, if it has none, with the same `validTo`. The valid row that began last wins.",
        ),
    ] = None
    valid_to: Annotated[
        AwareDatetime | None,
        Field(
            alias="validTo",
            description="The first moment at which it no longer applies.",
        ),
    ] = None
    withdraw: Annotated[
        StrictBool,
        Field(
            description="Deletes the row that this item would replace, whatever its price."
        ),
    ] = False
    name: Annotated[
        StrictStr | None,
        Field(
            description="The product's name.",
            max_length=200,
            min_length=1,
            pattern="^[^\\x00]*$",
        ),
    ] = None


class StockSetting(Model):
    """
    A new count.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    store_id: Annotated[Identifier, Field(alias="storeId")]
    on_hand: Annotated[StrictInt, Field(alias="onHand", ge=0, le=1000000000000)]


class LocationSetting(Model):
    """
    A store or warehouse. Give both coordinates, or neither. Without a `name`, it is named by its id.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    store_id: Annotated[Identifier, Field(alias="storeId")]
    name: Label | None = None
    type: Literal["STORE", "WAREHOUSE"] = "STORE"
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    ships: Annotated[StrictBool, Field(description="Whether it sends parcels.")] = True
    pickup: Annotated[
        StrictBool, Field(description="Whether customers can collect orders there.")
    ] = False
    priority: Annotated[
        StrictInt, Field(description="Lower is preferred.", ge=0, le=1000000)
    ] = 100
    sale_lag_seconds: Annotated[
        StrictInt | None,
        Field(
            alias="saleLagSeconds",
            description="The longest that its tills take to post a sale to the WMS. The sandbox's default is 5.",
            ge=0,
            le=2592000,
        ),
    ] = None


class SegmentSetting(Model):
    """
    A customer's segment. Without `segment`, the customer has none.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    customer_id: Annotated[Identifier, Field(alias="customerId")]
    segment: Identifier | None = None


class DeliveryRequest(Model):
    """
    An order to deliver.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    days_ago: Annotated[
        StrictInt | None,
        Field(
            alias="daysAgo",
            description="The WMS says that they arrived this many days ago, so that you can try a return window.",
            ge=0,
            le=3650,
        ),
    ] = None


class SimulatedFulfillmentEvent(Model):
    """
    Something that happened to an order's goods, and the system that knows of it.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    type: Literal[
        "READY_FOR_PICKUP", "COLLECTED", "LOST", "RETURNED_TO_SENDER", "RETURN_RECEIVED"
    ]
    shipment_id: Annotated[
        Identifier | None,
        Field(
            alias="shipmentId",
            description="The parcel that is lost or has come back. Without it, all that are on their way.",
        ),
    ] = None
    system: Literal["wms", "oms"] = "wms"


class OmsLock(Model):
    """
    Whether the OMS refuses changes to an order.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    locked: StrictBool


class Units(Model):
    """
    Some units of one SKU.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sku: Sku
    quantity: Annotated[StrictInt, Field(ge=1, le=2000000000)]


class Parcels(Model):
    """
    Parcels, by the ids that the order shows.
    """

    shipment_ids: Annotated[list[StrictStr], Field(alias="shipmentIds")]


class CrmPurchase(Model):
    """
    One purchase.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    customer_id: Annotated[StrictStr, Field(alias="customerId")]
    total: Money


class Applied(Model):
    """
    How many items were applied.
    """

    applied: StrictInt


class LedgerEntry(Model):
    """
    One charge. Once it is captured, `amount` is what was captured.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    amount: Amount
    currency: Currency
    status: StrictStr
    refunded: Amount
    gateway: Annotated[StrictStr | None, Field(description="The gateway's name.")] = (
        None
    )
    reference: Annotated[
        StrictStr | None, Field(description="The gateway's id for the charge.")
    ] = None
    disputed: Annotated[
        Amount | None, Field(description="What an open or lost dispute has taken back.")
    ] = None


class GatewayRefund(Model):
    """
    A refund that someone makes in the gateway's dashboard, in the currency of the charge.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    amount: Amount


class GatewayDispute(Model):
    """
    A chargeback of all that has not been refunded.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    outcome: Annotated[
        Literal["WON", "LOST"] | None,
        Field(description="Ends the open dispute. Without it, one is opened."),
    ] = None


class Authentication(Model):
    """
    Whether the customer completed the payment.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    passed: StrictBool


class OmsOrderRefund(Model):
    """
    A return that the OMS was told of or, if it has no lines, a goodwill refund.
    """

    refund_id: Annotated[StrictStr, Field(alias="refundId")]
    amount: Amount
    lines: list[LineQuantity]


class OmsOrderAllocation(Model):
    """
    Units of a line that the OMS was told to ship from one location.
    """

    line_id: Annotated[StrictStr, Field(alias="lineId")]
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    quantity: StrictInt


class OmsOrderPayment(Model):
    """
    How the OMS was told that the order is paid, with the latest amount to collect on delivery, if any.
    """

    mode: StrictStr
    method: StrictStr | None = None
    amount_to_collect: Annotated[Amount | None, Field(alias="amountToCollect")] = None


class OmsOrderLine(Model):
    """
    A line as the OMS received it.
    """

    line_id: Annotated[StrictStr | None, Field(alias="lineId")] = None
    cancelled: Annotated[
        StrictInt | None,
        Field(
            description="Of `quantity`, the units that were cancelled one by one. Absent if none."
        ),
    ] = None
    sku: StrictStr
    quantity: StrictInt
    unit_price: Annotated[Amount, Field(alias="unitPrice")]


class Outage(Model):
    """
    Whether a system is down.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    down: StrictBool


class LocationDetails(Model):
    """
    A store or warehouse.
    """

    store_id: Annotated[StrictStr, Field(alias="storeId")]
    name: StrictStr
    type: StrictStr
    latitude: float | None = None
    longitude: float | None = None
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


class LocationStock(Model):
    """
    One SKU at the location.
    """

    sku: StrictStr
    on_hand: Annotated[StrictInt, Field(alias="onHand")]
    reserved: Annotated[StrictInt, Field(description="Held by orders.")]
    sold_in_store: Annotated[
        StrictInt,
        Field(
            alias="soldInStore",
            description="Sold at a till, and not yet shown by the count.",
        ),
    ]
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]


class UnshownSale(Model):
    """
    One SKU of a sale.
    """

    store_id: Annotated[StrictStr, Field(alias="storeId")]
    sale_id: Annotated[StrictStr, Field(alias="saleId")]
    sku: StrictStr
    quantity: StrictInt
    sold_at: Annotated[AwareDatetime, Field(alias="soldAt")]
    counted_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="countedAt",
            description="When the SKU was last counted there. Absent if never.",
        ),
    ] = None


class SaleClearance(Model):
    """
    Which sales to clear, and why.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    store_id: Annotated[Identifier, Field(alias="storeId")]
    sale_id: Annotated[Label | None, Field(alias="saleId")] = None
    reason: StaffReason


class ClearedSales(Model):
    """
    What was cleared.
    """

    sales: Annotated[
        StrictInt,
        Field(description="How many sales were still subtracted. A repeat gives 0."),
    ]


class ShortOrder(Model):
    """
    One SKU that an order is short of.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    sku: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    promised: Annotated[
        StrictInt,
        Field(description="The units that the order has yet to ship from there."),
    ]
    missing: Annotated[
        StrictInt, Field(description="How many of them the store may no longer have.")
    ]
    surely_missing: Annotated[
        StrictInt,
        Field(
            alias="surelyMissing",
            description="How many it lacks even if its count already shows every sale and parcel that it could show.",
        ),
    ]
    sold_at: Annotated[
        AwareDatetime,
        Field(
            alias="soldAt",
            description="The latest of the sales that took promised units there.",
        ),
    ]


class Submission(Model):
    """
    One form that a person sent, however many times.
    """

    claimed: Annotated[
        StrictBool,
        Field(
            description="Whether this call got the claim, and so must handle the form."
        ),
    ]
    outcome: Annotated[
        StrictStr | None, Field(description="Absent while the form is being handled.")
    ] = None


class SubmissionOutcome(Model):
    """
    What the console answered to a form.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    outcome: Annotated[
        StrictStr,
        Field(description="Text that only the console can read.", max_length=16000),
    ]


EventType = TypeAliasType(
    "EventType",
    Annotated[
        Literal[
            "order.confirmed",
            "order.cancelled",
            "order.dispatched",
            "order.delivered",
            "payment.approved",
            "payment.rejected",
            "order.changed",
            "payment.action_required",
            "payment.refunded",
            "payment.refund_due",
            "payment.refund_failed",
            "request.updated",
            "payment.authorized",
            "payment.capture_failed",
            "payment.disputed",
            "payment.amount_reduced",
            "order.awaiting_stock",
            "order.ready_for_pickup",
            "order.parcel_failed",
        ],
        Field(description="An event that can be subscribed to."),
    ],
)


class Subscription(Model):
    """
    An endpoint of yours, and the events that it gets.
    """

    subscription_id: Annotated[StrictStr, Field(alias="subscriptionId")]
    url: StrictStr
    event_types: Annotated[list[StrictStr], Field(alias="eventTypes")]
    status: Annotated[StrictStr, Field(description="`DISABLED` after a 410.")]
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]


class SubscriptionWithSecret(Subscription):
    """
    A subscription with the secret that signs its events.
    """

    secret: Annotated[
        StrictStr,
        Field(
            description="`whsec_` and base64, as Standard Webhooks libraries take it."
        ),
    ]


class SubscriptionList(Model):
    """
    Your subscriptions.
    """

    items: list[Subscription]


class RecoveryRequest(Model):
    """
    From when to recover.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    since: AwareDatetime


class Recovery(Model):
    """
    How many deliveries were queued.
    """

    queued: StrictInt


DeliveryStatus = TypeAliasType(
    "DeliveryStatus",
    Annotated[
        StrictStr,
        Field(
            description="`FAILED` once its retries are spent, or its subscription is disabled. New values may appear."
        ),
    ],
)


AttemptOutcome = TypeAliasType(
    "AttemptOutcome",
    Annotated[
        StrictStr,
        Field(
            description="`REFUSED`: a status other than 2xx. `ADDRESS_NOT_ALLOWED`: the URL led to an address that is not public. New values may appear."
        ),
    ],
)


class RequestEventData(Model):
    """
    The request as it was just after a `request.updated`.
    """

    request_id: Annotated[StrictStr, Field(alias="requestId")]
    type: StrictStr
    order_id: Annotated[StrictStr | None, Field(alias="orderId")] = None
    state: StrictStr
    status: RequestStatus
    sequence: Annotated[
        StrictInt, Field(description="Grows with each event of the request.")
    ]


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


class Flow(FlowSummary):
    """
    One version of a flow.
    """

    definition: JsonObject


class FlowCatalogue(Model):
    """
    The catalogue, in the form that `andes flow validate` takes.
    """

    catalogue: JsonObject


class TaskPage(Model):
    """
    A page of tasks.
    """

    items: list[Task]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class TaskOrder(Model):
    """
    What a task is about, in its order's currency.
    """

    currency: StrictStr
    total: Annotated[StrictStr, Field(description="The order's total.")]
    refunded: Annotated[
        StrictStr, Field(description="What the order has had back so far.")
    ]
    refundable: Annotated[
        StrictStr, Field(description="The most that it can still have back.")
    ]
    goods: Annotated[
        list[TaskGoods], Field(description="The lines that the request names.")
    ]
    amount: Annotated[
        StrictStr | None,
        Field(
            description="What the request is worth now. Absent if it names no money or has an `obstacle`."
        ),
    ] = None
    obstacle: TaskObstacle | None = None


class TaskCompletion(Model):
    """
    What the task asks for. `payload` must fit its `inputSchema`.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    payload: JsonObject


class FulfillmentEvent(Model):
    """
    Something that happened to an order's goods.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    event_id: Annotated[Label, Field(alias="eventId")]
    order_id: Annotated[OrderId, Field(alias="orderId")]
    type: Annotated[
        Literal[
            "DISPATCHED",
            "DELIVERED",
            "COLLECTED",
            "READY_FOR_PICKUP",
            "LOST",
            "RETURNED_TO_SENDER",
            "RETURN_RECEIVED",
        ],
        Field(
            description="`DISPATCHED`: the units have left the store. `DELIVERED`: they have reached the customer. `COLLECTED`: the customer took them from the store, which is both at once. `READY_FOR_PICKUP`: the customer can come for the order, and it is cancelled if they have not within the channel's `pickup_days`. `LOST` and `RETURNED_TO_SENDER`: the units will not arrive, so what was paid for them is refunded, with the charges if nothing else arrived. `RETURN_RECEIVED`: goods that the customer sent back have arrived."
        ),
    ]
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    shipment_id: Annotated[Label | None, Field(alias="shipmentId")] = None
    lines: Annotated[
        list[FulfillmentLine] | None,
        Field(
            description="All that the parcel holds. Without it, the event covers the known parcel that `shipmentId` or `trackingNumber` names. Otherwise `DISPATCHED` covers all that has not left, `DELIVERED` all that is on its way, and `COLLECTED` all that the customer does not have yet. From one location of a split order, it covers only that location's units. `LOST` and `RETURNED_TO_SENDER` cover the parcel that is on its way; if several could be meant, nothing is refunded until staff say which.",
            max_length=2000,
            min_length=1,
        ),
    ] = None
    carrier: Label | None = None
    tracking_number: Annotated[Label | None, Field(alias="trackingNumber")] = None
    occurred_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="occurredAt",
            description="When it happened, at most 5 minutes in the future. The time of this request is used if you give none, or one from before the order was placed.",
        ),
    ] = None


class HoldRequest(Model):
    """
    Stock to hold. `channel` is needed only if you have several.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    channel: Identifier | None = None
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    lines: Annotated[
        list[HoldLine],
        Field(
            description="The quantities of a repeated SKU are added up.",
            max_length=2000,
            min_length=1,
        ),
    ]


class HoldChange(Model):
    """
    All that a hold is to have. `storeId` may be sent again, but cannot change.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    lines: Annotated[
        list[HoldLine],
        Field(
            description="The quantities of a repeated SKU are added up.",
            max_length=2000,
            min_length=1,
        ),
    ]


class Hold(Model):
    """
    Stock that is kept for one checkout.
    """

    hold_id: Annotated[StrictStr, Field(alias="holdId")]
    expires_at: Annotated[
        AwareDatetime,
        Field(
            alias="expiresAt",
            description="When the units go back on sale unless an order has them.",
        ),
    ]
    allocations: list[HoldAllocation]


class Stock(Model):
    """
    What one channel can order of one SKU at one store.
    """

    sku: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    channel: StrictStr
    available: Annotated[
        StrictInt,
        Field(
            description="On hand, less what orders hold and tills have sold, less the safety buffer; never above the channel's visible cap, which limits an order too. It is 0 while the count is too old for the channel, or a newer one cannot be read.",
            ge=0,
        ),
    ]
    status: StockStatus
    as_of: Annotated[
        AwareDatetime,
        Field(
            alias="asOf",
            description="The latest moment at which the WMS is known to have held it.",
        ),
    ]
    stale: Annotated[
        StrictBool,
        Field(description="True when `asOf` is older than the channel's threshold."),
    ]


class LocationList(Model):
    """
    The locations that you may use.
    """

    items: list[Location]


class Availability(Model):
    """
    What one channel can order of one SKU, for delivery and for pickup.
    """

    sku: StrictStr
    available: Annotated[
        StrictInt,
        Field(
            description="The sum over your pool of what each location has after its safety buffer; never above the channel's visible cap. A location adds nothing while its count is too old for the channel, or a newer one cannot be read.",
            ge=0,
        ),
    ]
    as_of: Annotated[
        AwareDatetime,
        Field(
            alias="asOf",
            description="The `asOf` of the oldest count that this item rests on.",
        ),
    ]
    stale: Annotated[
        StrictBool,
        Field(description="True when `asOf` is older than the channel's threshold."),
    ]
    stores: Annotated[
        list[StoreAvailability],
        Field(
            description="Your pickup locations that have the SKU, nearest first. Those whose distance is unknown come last, by priority."
        ),
    ]


class AvailabilityChangePage(Model):
    """
    A stretch of the availability feed.
    """

    items: list[AvailabilityChange]
    next_cursor: Annotated[
        StrictStr,
        Field(
            alias="nextCursor", description="Store it once you have applied the items."
        ),
    ]
    has_more: Annotated[StrictBool, Field(alias="hasMore")]


class StoreSale(Model):
    """
    What a till has sold.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    sale_id: Annotated[Label, Field(alias="saleId")]
    store_id: Annotated[Identifier, Field(alias="storeId")]
    sold_at: Annotated[
        AwareDatetime | None,
        Field(
            alias="soldAt",
            description="When it was sold, in 1970 or later. The time of this request is used if you give none, or one in the future.",
        ),
    ] = None
    lines: Annotated[
        list[StoreSaleLine],
        Field(
            description="A SKU may come on several lines.",
            max_length=2000,
            min_length=1,
        ),
    ]


class AttentionItem(Model):
    """
    Things of one kind that need a person.
    """

    kind: AttentionKind
    severity: Annotated[
        StrictStr,
        Field(
            description="Only what is `BROKEN` can fail the check. An `OUTAGE` ends once its system is back."
        ),
    ]
    count: Annotated[StrictInt, Field(description="Orders are counted up to 10000.")]
    subject: Annotated[
        StrictStr | None,
        Field(
            description="The service, system, feed, adapter or partner, if the kind has one."
        ),
    ] = None
    orders: Annotated[
        list[OrderName],
        Field(description="The first 10 of its orders, for the kinds that name them."),
    ]
    text: Annotated[StrictStr, Field(description="In plain words.")]


class ErasureOutlook(Model):
    """
    The customer's other orders, and what must end before erasing. It is absent once the order is erased.
    """

    other_order_count: Annotated[StrictInt, Field(alias="otherOrderCount")]
    other_orders: Annotated[
        list[OrderName], Field(alias="otherOrders", description="The newest 10.")
    ]
    open_orders: Annotated[
        list[OrderName],
        Field(
            alias="openOrders",
            description="The newest 10 of the customer's orders that are not closed, this one included.",
        ),
    ]
    open_requests: Annotated[
        list[OpenRequest],
        Field(
            alias="openRequests",
            description="The requests about the customer's orders that have not ended.",
        ),
    ]


class StockExplanation(Model):
    """
    One SKU at one store.
    """

    sku: StrictStr
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    on_hand: Annotated[StrictInt, Field(alias="onHand")]
    reserved: StrictInt
    sold_in_store: Annotated[
        StrictInt | None,
        Field(
            alias="soldInStore",
            description="Sold at a till, and subtracted until a count shows it.",
        ),
    ] = None
    feed: Annotated[
        StrictStr, Field(description="Empty if only files have counted it.")
    ]
    as_of: Annotated[AwareDatetime, Field(alias="asOf")]
    channels: list[ChannelStock]
    holds: Annotated[
        list[StockHold],
        Field(description="The reservations that make up `reserved`; the newest 200."),
    ]


class OverReservedList(Model):
    """
    The first of the levels that have promised more than they have.
    """

    items: list[OverReservedLevel]
    total: StrictInt


class ReconciliationPage(Model):
    """
    A page of reports.
    """

    items: list[ReconciliationSummary]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class KeyringState(Model):
    """
    The keys of one kind of data.
    """

    name: StrictStr
    keys: list[KeyState]


class FulfillmentRequest(Model):
    """
    Where the goods come from and go to. `PICKUP` needs a `storeId`. `DELIVERY` needs an address, and without a `storeId` the layer chooses among the locations that ship and that your token allows.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["DELIVERY", "PICKUP"]
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    address: Address | None = None


class PaymentRequest(Model):
    """
    How the order is paid. `amount` and the order's `prepaid` must add up to the lines, less their discounts, plus charges, plus tax where it is not included. A card needs a token unless `amount` is 0. `EXTERNAL` and `ON_DELIVERY` use no gateway, so they take no `token`, `details` or `onDecline: WAIT`. A mode, method or currency that the channel's gateway lacks is a 400.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    mode: Annotated[
        Literal["CAPTURE", "AUTHORIZE", "EXTERNAL", "ON_DELIVERY"],
        Field(
            description="`CAPTURE` charges now. `AUTHORIZE` holds the money, and captures it at the first dispatch. `EXTERNAL` is for money that you have collected. `ON_DELIVERY` has each parcel collect for its own units."
        ),
    ]
    method: Annotated[
        Literal["CARD", "CASH", "TRANSFER", "WALLET", "OTHER"] | None,
        Field(
            description="`CAPTURE` takes those that the channel's gateway has, and `AUTHORIZE` only `CARD`. The default is `CARD`, or `CASH` on delivery."
        ),
    ] = None
    token: Annotated[
        StrictStr | None,
        Field(
            description="The gateway's token for the card, never its number.",
            pattern="^[ -~]{1,255}$",
        ),
    ] = None
    details: PaymentDetails | None = None
    on_decline: Annotated[
        Literal["CANCEL", "WAIT"] | None,
        Field(
            alias="onDecline",
            description="With `WAIT`, a declined order keeps its stock until the reservation ends, and you can post another attempt to its `payments`. The default is `CANCEL`.",
        ),
    ] = None
    amount: Amount
    currency: Currency


class OrderSummary(Model):
    """
    An order in brief.
    """

    order_id: Annotated[OrderId, Field(alias="orderId")]
    external_order_id: Annotated[StrictStr, Field(alias="externalOrderId")]
    channel: StrictStr
    status: OrderStatus
    cancellation_reason: Annotated[
        CancellationReason | None, Field(alias="cancellationReason")
    ] = None
    reservation: Reservation
    total: Money
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    updated_at: Annotated[AwareDatetime, Field(alias="updatedAt")]
    links: OrderLinks


class OrderPage(Model):
    """
    A page of orders.
    """

    items: list[OrderSummary]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class PaymentAttempt(Model):
    """
    One attempt to pay through the gateway.
    """

    number: StrictInt
    method: PaymentMethod | None = None
    status: PaymentStatus
    reference: StrictStr | None = None
    decline_code: Annotated[StrictStr | None, Field(alias="declineCode")] = None
    surplus: Annotated[
        StrictStr | None,
        Field(
            description="It took money after another attempt had paid the order. This says how that is going back."
        ),
    ] = None


class Refund(Model):
    """
    Money going back. Refunds, pending ones included, never add up to more than was paid.
    """

    refund_id: Annotated[StrictStr, Field(alias="refundId")]
    amount: Amount
    status: RefundStatus
    lines: list[LineQuantity]
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    origin: RefundOrigin | None = None
    owed_by: Annotated[RefundPayer | None, Field(alias="owedBy")] = None
    prepaid: Annotated[
        list[Prepaid] | None,
        Field(
            description="Of a refund to gift cards and points, what goes back to each."
        ),
    ] = None
    goodwill: Annotated[
        StrictBool | None,
        Field(
            description="Of a `GATEWAY` refund: it was a gift, and pays nothing that is owed."
        ),
    ] = None


class Phrase(Model):
    """
    The sentence beside it as a message and its values, for translation. The wording may change in any release.
    """

    message: Annotated[
        StrictStr,
        Field(
            description="In English, with placeholders such as `{amount}`. It is also the gettext id."
        ),
    ]
    plural: Annotated[
        StrictStr | None,
        Field(
            description="Used in place of `message` when the value `count` is not 1."
        ),
    ] = None
    values: list[PhraseValue]


class ProductPage(Model):
    """
    A page of products.
    """

    items: list[Product]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class PriceChangePage(Model):
    """
    A stretch of the price feed.
    """

    items: list[PriceChange]
    next_cursor: Annotated[
        StrictStr,
        Field(
            alias="nextCursor", description="Store it once you have applied the items."
        ),
    ]
    has_more: Annotated[StrictBool, Field(alias="hasMore")]


class PriceList(Model):
    """
    The answer for each SKU asked.
    """

    items: list[Price]
    not_found: Annotated[
        list[StrictStr],
        Field(
            alias="notFound",
            description="SKUs that are unknown, inactive, without a price, or not sold in this channel.",
        ),
    ]


class Problem(Model):
    """
    An error, as RFC 9457 describes it.
    """

    type: Annotated[
        StrictStr, Field(description="The path of a page that explains it.")
    ]
    title: StrictStr
    status: StrictInt
    detail: StrictStr
    instance: Annotated[StrictStr, Field(description="Names this occurrence.")]
    code: Annotated[
        StrictStr,
        Field(
            description="What to branch on: a key of `x-problems`. New values may appear."
        ),
    ]
    correlation_id: Annotated[
        StrictStr,
        Field(alias="correlationId", description="Quote this when you ask for help."),
    ]
    errors: Annotated[
        list[FieldError],
        Field(
            description="Every invalid field, as far as they fit in a reply of 250,000 bytes. That is enough for each line of the largest order to be short of stock or unknown. Checks across fields run once each field is valid alone."
        ),
    ]
    errors_truncated: Annotated[
        StrictBool | None,
        Field(
            alias="errorsTruncated",
            description="Present, and true, if more is wrong than `errors` lists. Mend what is listed to see the rest.",
        ),
    ] = None


class RequestSummary(Model):
    """
    A request in brief.
    """

    request_id: Annotated[StrictStr, Field(alias="requestId")]
    type: StrictStr
    partner_id: Annotated[StrictStr, Field(alias="partnerId")]
    order_id: Annotated[StrictStr | None, Field(alias="orderId")] = None
    external_order_id: Annotated[
        StrictStr | None,
        Field(
            alias="externalOrderId",
            description="The partner's own number for that order.",
        ),
    ] = None
    flow_id: Annotated[
        StrictStr,
        Field(alias="flowId", description="The version that it started on and keeps."),
    ]
    flow_version: Annotated[StrictInt, Field(alias="flowVersion")]
    started_by_staff: Annotated[
        StrictBool | None,
        Field(
            alias="startedByStaff",
            description="Whether the retailer started it, and not the partner.",
        ),
    ] = None
    state: Annotated[StrictStr, Field(description="A state of its flow.")]
    status: RequestStatus
    failure: RequestFailure | None = None
    sequence: Annotated[
        StrictInt, Field(description="That of the last entry in its history.")
    ]
    erased: Annotated[
        StrictBool,
        Field(description="Whether its data and documents have been erased."),
    ]
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    updated_at: Annotated[AwareDatetime, Field(alias="updatedAt")]


class RequestWait(Model):
    """
    What a `RUNNING` request waits for, and whether its attempts are failing.
    """

    text: Annotated[StrictStr, Field(description="In plain words.")]
    phrase: Phrase | None = None


class Request(RequestSummary):
    """
    A request, whole.
    """

    data: JsonObject | None = None
    refusal: RequestRefusal | None = None
    tasks: Annotated[list[Task], Field(description="What it waits for, from any role.")]
    timer: RequestTimer | None = None
    documents: list[Document]
    wait: RequestWait | None = None
    history: Annotated[list[RequestHistoryEntry], Field(description="Oldest first.")]


class RequestPage(Model):
    """
    A page of requests.
    """

    items: list[RequestSummary]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class PriceSettings(Model):
    """
    Prices to set, in order.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    items: Annotated[list[PriceSetting], Field(max_length=10000)]


class StockSettings(Model):
    """
    Stock levels to set, in order.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    items: Annotated[list[StockSetting], Field(max_length=10000)]


class LocationSettings(Model):
    """
    Locations to set.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    items: Annotated[list[LocationSetting], Field(max_length=5000)]


class SegmentSettings(Model):
    """
    Segments to set, in order.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    items: Annotated[list[SegmentSetting], Field(max_length=1000)]


class DispatchRequest(Model):
    """
    What to ship. With `storeId` it all leaves from there, wherever it is allocated. With no `lines` that is the location's own share of the order, or all that is left if it has none.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    lines: Annotated[list[Units] | None, Field(max_length=2000, min_length=1)] = None
    stock_lag_seconds: Annotated[
        float | None,
        Field(
            alias="stockLagSeconds",
            description="Holds the stock feed back this long, so that the dispatch is heard of first.",
            ge=0.0,
            le=3600.0,
        ),
    ] = None


class ShortPick(Model):
    """
    Units that a store cannot find. `storeId` says which location of a split order, and with no `lines` means all that is left there.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    order_id: Annotated[Identifier, Field(alias="orderId")]
    store_id: Annotated[Identifier | None, Field(alias="storeId")] = None
    lines: Annotated[list[Units] | None, Field(max_length=2000, min_length=1)] = None


class CrmPurchaseList(Model):
    """
    What the CRM has been told.
    """

    items: list[CrmPurchase]


class Ledger(Model):
    """
    The gateway's own record.
    """

    items: list[LedgerEntry]


class OmsOrder(Model):
    """
    An order as the OMS received it, with its latest address and what has been cancelled or refunded since.
    """

    status: StrictStr
    oms_order_id: Annotated[StrictStr, Field(alias="omsOrderId")]
    order_id: Annotated[StrictStr, Field(alias="orderId")]
    external_order_id: Annotated[StrictStr, Field(alias="externalOrderId")]
    store_id: Annotated[StrictStr, Field(alias="storeId")]
    total: Money
    lines: list[OmsOrderLine]
    customer: Customer
    address: Address | None = None
    allocations: list[OmsOrderAllocation] | None = None
    payment: OmsOrderPayment | None = None
    refunds: list[OmsOrderRefund] | None = None


class LocationDetailsList(Model):
    """
    Every location.
    """

    items: list[LocationDetails]
    unlisted: Annotated[
        list[StrictStr],
        Field(
            description="The ids that only stock counts have named. They are in no pool."
        ),
    ]


class LocationStockPage(Model):
    """
    Some of a location's levels.
    """

    items: list[LocationStock]
    next_cursor: Annotated[StrictStr | None, Field(alias="nextCursor")] = None


class UnshownSaleList(Model):
    """
    The oldest lines of the sales that no count shows.
    """

    items: list[UnshownSale]
    truncated: Annotated[
        StrictBool, Field(description="True if there are more than `limit`.")
    ]


class ShortOrderList(Model):
    """
    The orders whose units a till has sold.
    """

    items: list[ShortOrder]
    truncated: Annotated[
        StrictBool, Field(description="True if there are more than `limit`.")
    ]


class SubscriptionRequest(Model):
    """
    Where to send which events.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    url: Annotated[
        StrictStr,
        Field(
            description="With no user name or password.",
            max_length=2000,
            pattern="^https?://[!-~]+$",
        ),
    ]
    event_types: Annotated[
        list[EventType], Field(alias="eventTypes", max_length=50, min_length=1)
    ]


class DeliveryAttempt(Model):
    """
    One request to your endpoint. The body of your reply is not kept.
    """

    at: AwareDatetime
    outcome: AttemptOutcome
    status_code: Annotated[StrictInt | None, Field(alias="statusCode")] = None
    duration_ms: Annotated[StrictInt, Field(alias="durationMs")]


class OrderEventData(Model):
    """
    The order as it was just after the event, and what the event's type adds.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    external_order_id: Annotated[StrictStr, Field(alias="externalOrderId")]
    channel: StrictStr
    status: OrderStatus
    sequence: Annotated[
        StrictInt,
        Field(description="Grows with each event of the order, by 1 or more."),
    ]
    total: Money | None = None
    reason: CancellationReason | None = None
    change_id: Annotated[StrictStr | None, Field(alias="changeId")] = None
    change: StrictStr | None = None
    lines: Annotated[
        list[LineQuantity] | None,
        Field(description="The units that the change cancelled."),
    ] = None
    decline_code: Annotated[StrictStr | None, Field(alias="declineCode")] = None
    next_action: Annotated[NextAction | None, Field(alias="nextAction")] = None
    refund_id: Annotated[StrictStr | None, Field(alias="refundId")] = None
    refund: Money | None = None
    owed_by: Annotated[RefundPayer | None, Field(alias="owedBy")] = None
    prepaid: list[Prepaid] | None = None
    amount: Money | None = None
    dispute: Dispute | None = None
    attempt: Annotated[
        StrictInt | None,
        Field(
            description="The number of the declined attempt, if the order may have several."
        ),
    ] = None
    shipment: Shipment | None = None
    collect_by: Annotated[AwareDatetime | None, Field(alias="collectBy")] = None


class FlowError(Model):
    """
    One error in a definition.
    """

    pointer: Annotated[
        StrictStr, Field(description="A JSON Pointer into the definition.")
    ]
    code: StrictStr
    message: StrictStr
    phrase: Phrase | None = None


class StockChangePage(Model):
    """
    A stretch of the stock feed.
    """

    items: list[Stock]
    next_cursor: Annotated[
        StrictStr,
        Field(
            alias="nextCursor", description="Store it once you have applied the items."
        ),
    ]
    has_more: Annotated[StrictBool, Field(alias="hasMore")]


class StockList(Model):
    """
    The answer for each SKU asked.
    """

    items: list[Stock]
    not_found: Annotated[
        list[StrictStr],
        Field(alias="notFound", description="SKUs that this store has never reported."),
    ]


class AvailabilityList(Model):
    """
    The answer for each SKU asked.
    """

    items: list[Availability]
    not_found: Annotated[
        list[StrictStr],
        Field(alias="notFound", description="SKUs that no location has ever reported."),
    ]


class InvariantResult(Model):
    """
    Whether one invariant held.
    """

    name: StrictStr
    claim: StrictStr
    ok: StrictBool
    violations: Annotated[list[StrictStr], Field(description="The first 20.")]
    unknown: Annotated[
        StrictStr | None, Field(description="Why it could not be judged.")
    ] = None
    order_ids: Annotated[
        list[StrictStr] | None,
        Field(alias="orderIds", description="The orders that `violations` are about."),
    ] = None
    claim_phrase: Annotated[Phrase | None, Field(alias="claimPhrase")] = None
    violation_phrases: Annotated[
        list[Phrase] | None,
        Field(
            alias="violationPhrases",
            description="Without the commands that `violations` suggest.",
        ),
    ] = None
    unknown_phrase: Annotated[Phrase | None, Field(alias="unknownPhrase")] = None


class OrderWait(Model):
    """
    What the saga waits for. An order that only waits to be shipped has none.
    """

    step: StrictStr
    since: AwareDatetime
    text: Annotated[StrictStr, Field(description="In plain words.")]
    phrase: Phrase | None = None


class TimelineEntry(Model):
    """
    One thing that happened to an order.
    """

    at: AwareDatetime
    area: StrictStr
    text: StrictStr
    phrase: Phrase | None = None
    trouble: Annotated[
        StrictBool, Field(description="Whether something failed or was refused.")
    ]
    after_ms: Annotated[
        StrictInt,
        Field(alias="afterMs", description="The time since the entry before."),
    ]
    reference: Annotated[
        StrictStr | None,
        Field(description="The id of the charge, parcel, refund, delivery or request."),
    ] = None


class StockExplanationList(Model):
    """
    One SKU, store by store.
    """

    items: list[StockExplanation]
    unknown_channel: Annotated[
        StrictBool | None,
        Field(
            alias="unknownChannel",
            description="No channel has the name that was asked for, so no item has `channels`.",
        ),
    ] = None
    known_channels: Annotated[
        list[StrictStr] | None,
        Field(alias="knownChannels", description="The channels that have a policy."),
    ] = None


class FailingEndpoint(Model):
    """
    A subscription whose webhooks are not getting through.
    """

    partner_id: Annotated[StrictStr, Field(alias="partnerId")]
    subscription_id: Annotated[StrictStr, Field(alias="subscriptionId")]
    enabled: Annotated[
        StrictBool,
        Field(
            description="If not, it answered 410, and only the partner can recover it."
        ),
    ]
    retrying: Annotated[
        StrictInt,
        Field(description="Deliveries that have failed, and will be tried again."),
    ]
    failed: Annotated[
        StrictInt,
        Field(
            description="Deliveries that will not be tried again unless they are resent."
        ),
    ]
    since: Annotated[
        AwareDatetime, Field(description="When the oldest of them was queued.")
    ]
    last_attempt: Annotated[DeliveryAttempt | None, Field(alias="lastAttempt")] = None


class DeadLetter(Model):
    """
    A message that one service could not handle.
    """

    service: StrictStr
    number: StrictInt
    topic: StrictStr
    key: Annotated[
        StrictStr, Field(description="Such as an order id or a SKU. It may be empty.")
    ]
    row: Annotated[
        StrictStr | None,
        Field(
            description="Which of a SKU's rows it is: a price's channel and segment, or a count's location."
        ),
    ] = None
    row_phrase: Annotated[Phrase | None, Field(alias="rowPhrase")] = None
    reason: StrictStr
    reason_phrase: Annotated[Phrase | None, Field(alias="reasonPhrase")] = None
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]


class ReconciliationFinding(Model):
    """
    One difference.
    """

    area: StrictStr
    subject: Annotated[
        StrictStr,
        Field(
            description="An order's id, or a SKU with its store, or with which of its prices is meant."
        ),
    ]
    difference: StrictStr
    repair: Annotated[
        StrictStr | None,
        Field(description="What was done. Absent if it needs a person."),
    ] = None
    subject_phrase: Annotated[Phrase | None, Field(alias="subjectPhrase")] = None
    difference_phrase: Annotated[Phrase | None, Field(alias="differencePhrase")] = None
    repair_phrase: Annotated[Phrase | None, Field(alias="repairPhrase")] = None


class KeyringList(Model):
    """
    Every keyring.
    """

    items: list[KeyringState]


class StaffAction(Model):
    """
    One thing that staff asked for. It is written before it is done.
    """

    number: StrictInt
    at: AwareDatetime
    actor: Annotated[StrictStr, Field(description="From the verified token.")]
    action: StrictStr
    subject: Annotated[
        StrictStr,
        Field(
            description="An order, a delivery, a partner, an adapter, `service:number`, `keyring:key`, a store, `store:sale`, or empty."
        ),
    ]
    reason: StrictStr | None = None
    about: Annotated[
        StrictStr | None,
        Field(
            description="Of a dead letter: its topic, its SKU or order, and which row it was."
        ),
    ] = None
    about_phrase: Annotated[Phrase | None, Field(alias="aboutPhrase")] = None
    outcome: Annotated[
        StrictStr,
        Field(
            description="`UNKNOWN`: it is under way, or its service gave no answer. `NO_CHANGE`: there was nothing to do."
        ),
    ]
    correlation_id: Annotated[StrictStr, Field(alias="correlationId")]


class OrderRequest(Model):
    """
    An order to place. Any optional field in it may be sent as `""` or `null`, which is the same as leaving it out.
    """

    model_config = ConfigDict(
        extra="forbid",
    )
    external_order_id: Annotated[ExternalOrderId, Field(alias="externalOrderId")]
    channel: Identifier | None = None
    customer: Customer
    fulfillment: FulfillmentRequest
    hold_id: Annotated[
        StrictStr | None,
        Field(
            alias="holdId",
            description="A hold of yours, whose units the order takes over. Any more that it needs are reserved, and the rest are freed. A hold that has expired is no error.",
            pattern="^hold_[A-Za-z0-9]{1,59}$",
        ),
    ] = None
    lines: Annotated[
        list[LineRequest],
        Field(
            description="A SKU may stand on several lines, at different accepted prices.",
            max_length=2000,
            min_length=1,
        ),
    ]
    charges: Annotated[list[ChargeRequest] | None, Field(max_length=20)] = None
    tax_included: Annotated[
        StrictBool,
        Field(
            alias="taxIncluded",
            description="Whether each `tax` is part of its price already. If false, it is added to the total.",
        ),
    ] = True
    payment: PaymentRequest
    prepaid: Annotated[
        list[PrepaidRequest] | None,
        Field(
            description="Gift cards and points that you have already collected. Your token needs the `EXTERNAL` mode. Refunds go to these first, in this order.",
            max_length=10,
        ),
    ] = None


class Payment(Model):
    """
    Where the money stands.
    """

    mode: PaymentMode
    method: PaymentMethod | None = None
    status: PaymentStatus
    amount: Annotated[
        Amount | None,
        Field(
            description="What the customer pays in this mode. It is the total, less `prepaid` and what was cancelled before it was collected."
        ),
    ] = None
    collected: Annotated[
        Amount | None,
        Field(
            description="How much of `amount` has been collected. Refunds do not lower it."
        ),
    ] = None
    reference: Annotated[
        StrictStr | None,
        Field(description="The gateway's id for the charge, kept for a decline too."),
    ] = None
    decline_code: Annotated[
        StrictStr | None,
        Field(
            alias="declineCode",
            description="The gateway's reason for a decline, such as `insufficient_funds`.",
        ),
    ] = None
    next_action: Annotated[NextAction | None, Field(alias="nextAction")] = None
    refunded: Amount
    owed: Annotated[
        Amount | None,
        Field(
            description="What the retailer must still pay back, because a refund failed or no gateway can make it. It is absent if nothing is owed."
        ),
    ] = None
    owed_by_customer: Annotated[
        Amount | None,
        Field(
            alias="owedByCustomer",
            description="What a failed capture has left the customer owing. It is absent if nothing is owed.",
        ),
    ] = None
    takes_another_attempt: Annotated[
        StrictBool | None,
        Field(
            alias="takesAnotherAttempt",
            description="It is true while a declined order waits for another attempt and has one left, and absent otherwise.",
        ),
    ] = None
    attempts: Annotated[
        list[PaymentAttempt] | None,
        Field(description="Each attempt at the gateway, oldest first."),
    ] = None


class OmsOrderList(Model):
    """
    What the OMS holds.
    """

    items: list[OmsOrder]


class WebhookEvent(Model):
    """
    A CloudEvent. Only `webhook.test` has no `data`. Answer 2xx to a type that you do not know.
    """

    specversion: StrictStr
    id: StrictStr
    source: StrictStr
    type: Annotated[
        StrictStr,
        Field(description="An `EventType`, or `webhook.test`. New values may appear."),
    ]
    subject: Annotated[
        StrictStr,
        Field(description="The order's id, or with `request.updated` the request's."),
    ]
    time: AwareDatetime
    datacontenttype: StrictStr
    correlationid: Annotated[
        StrictStr, Field(description="That of the request which placed the order.")
    ]
    traceparent: StrictStr | None = None
    partnerid: StrictStr | None = None
    data: OrderEventData | RequestEventData | None = None


class FlowReport(Model):
    """
    What the validator found.
    """

    valid: StrictBool
    errors: list[FlowError]


class CheckResult(Model):
    """
    The latest run of the check, whoever started it.
    """

    at: AwareDatetime
    ok: StrictBool
    orders: Annotated[StrictInt, Field(description="How many it read.")]
    invariants: list[InvariantResult]
    partial: Coverage | None = None


class FoundOrder(Model):
    """
    An order in brief, for staff.
    """

    order_id: Annotated[StrictStr, Field(alias="orderId")]
    external_order_id: Annotated[StrictStr, Field(alias="externalOrderId")]
    partner_id: Annotated[StrictStr, Field(alias="partnerId")]
    channel: StrictStr
    store_id: Annotated[StrictStr | None, Field(alias="storeId")] = None
    correlation_id: Annotated[StrictStr, Field(alias="correlationId")]
    status: OrderStatus
    total: Money
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    wait: OrderWait | None = None
    owed_to_customer: Annotated[Amount | None, Field(alias="owedToCustomer")] = None
    owed_by_customer: Annotated[Amount | None, Field(alias="owedByCustomer")] = None
    disputes: list[Dispute] | None = None


class FailingEndpointList(Model):
    """
    The failing endpoints, by partner.
    """

    items: list[FailingEndpoint]


class DeadLetterList(Model):
    """
    The oldest dead letters.
    """

    items: list[DeadLetter]
    total: StrictInt
    unavailable: Annotated[
        list[StrictStr], Field(description="Services that did not answer.")
    ]


class ReconciliationReport(ReconciliationSummary):
    """
    A comparison, with what it found.
    """

    findings: list[ReconciliationFinding]


class StaffActionPage(Model):
    """
    A page of the audit trail.
    """

    items: list[StaffAction]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class Order(OrderSummary):
    """
    An order, whole.
    """

    fulfillment: Fulfillment
    allocations: list[Allocation] | None = None
    tax_included: Annotated[StrictBool, Field(alias="taxIncluded")]
    lines: list[Line]
    charges: list[Charge]
    payment: Payment
    prepaid: list[Prepaid] | None = None
    oms_sync: Annotated[OmsSync, Field(alias="omsSync")]
    oms_order_id: Annotated[
        StrictStr | None,
        Field(alias="omsOrderId", description="The order's id in the retailer's OMS."),
    ] = None
    shipments: list[Shipment]
    pickup: Pickup | None = None
    refunds: list[Refund]
    disputes: list[Dispute] | None = None


class Delivery(Model):
    """
    One event on its way to one subscription. `event` is given only when one delivery is read.
    """

    delivery_id: Annotated[StrictStr, Field(alias="deliveryId")]
    subscription_id: Annotated[StrictStr, Field(alias="subscriptionId")]
    event_id: Annotated[
        StrictStr, Field(alias="eventId", description="Its `webhook-id`.")
    ]
    event_type: Annotated[StrictStr, Field(alias="eventType")]
    order_id: Annotated[StrictStr | None, Field(alias="orderId")] = None
    status: DeliveryStatus
    next_attempt_at: Annotated[AwareDatetime | None, Field(alias="nextAttemptAt")] = (
        None
    )
    created_at: Annotated[AwareDatetime, Field(alias="createdAt")]
    attempts: Annotated[
        list[DeliveryAttempt], Field(description="The last 30, oldest first.")
    ]
    event: WebhookEvent | None = None


class DeliveryPage(Model):
    """
    A page of deliveries.
    """

    items: list[Delivery]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class Overview(Model):
    """
    The layer at a glance.
    """

    at: AwareDatetime
    attention: Annotated[
        list[AttentionItem],
        Field(
            description="All that needs a person, the gravest first. `andes check` and the alerts use the same list."
        ),
    ]
    outcomes: Annotated[list[OutcomeCount], Field(description="Oldest first.")]
    stuck_orders: Annotated[
        StrictInt, Field(alias="stuckOrders", description="Counted up to 10000.")
    ]
    late_orders: Annotated[
        StrictInt | None,
        Field(
            alias="lateOrders",
            description="Those that are late to ship. Counted up to 10000.",
        ),
    ] = None
    short_orders: Annotated[
        StrictInt | None,
        Field(
            alias="shortOrders",
            description="Those whose promised units a till has sold.",
        ),
    ] = None
    unshown_sales: Annotated[
        StrictInt | None,
        Field(
            alias="unshownSales",
            description="Sales in stores that no count has shown within two days.",
        ),
    ] = None
    feeds: list[FeedFreshness]
    breakers: list[Breaker]
    backlogs: Annotated[
        list[Backlog],
        Field(
            description="Queues in which something has waited for more than 5 seconds."
        ),
    ]
    dead_letters: Annotated[StrictInt, Field(alias="deadLetters")]
    check: CheckResult | None = None
    unavailable: Annotated[
        list[StrictStr], Field(description="Services that did not answer.")
    ]


class FoundOrderPage(Model):
    """
    A page of orders.
    """

    items: list[FoundOrder]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class PartnerDelivery(Delivery):
    """
    A webhook delivery, and whose it is.
    """

    partner_id: Annotated[StrictStr, Field(alias="partnerId")]


class PartnerDeliveryPage(Model):
    """
    A page of deliveries.
    """

    items: list[PartnerDelivery]
    next_cursor: Annotated[
        StrictStr | None,
        Field(alias="nextCursor", description="Absent on the last page."),
    ] = None


class OrderTimeline(Model):
    """
    All that the layer knows of an order.
    """

    summary: FoundOrder
    order: Order
    customer: CustomerDetails | None = None
    unshipped: Annotated[
        StrictStr | None,
        Field(description="What an order that has partly shipped still waits for."),
    ] = None
    unshipped_phrase: Annotated[Phrase | None, Field(alias="unshippedPhrase")] = None
    erased: Annotated[
        StrictBool, Field(description="If not, `customer` is given, masked.")
    ]
    reservation: StrictStr | None = None
    actions: Annotated[
        list[StrictStr], Field(description="What the order's state allows now.")
    ]
    may_ship_unpaid: Annotated[
        StrictBool | None,
        Field(
            alias="mayShipUnpaid",
            description="Units are still to ship, though a refund made at the gateway may have been for them.",
        ),
    ] = None
    erasure: ErasureOutlook | None = None
    entries: Annotated[list[TimelineEntry], Field(description="Oldest first.")]
    deliveries: list[PartnerDelivery]
    unavailable: Annotated[
        list[StrictStr], Field(description="Services that did not answer.")
    ]
