"""An order, and what follows from its state. It holds no personal data: that is stored beside it, encrypted."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import ROUND_DOWN, Decimal
from enum import StrEnum

from andes.services.orders.domain.payments.payment import (
    OPEN_STATUSES,
    AttemptRecord,
    Authorization,
    Booked,
    Collection,
    Collector,
    Prepaid,
    SurplusPayment,
    SurplusStatus,
)
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.domain.refunding.balance import ZERO, Balance, Dispute, OutsideRefund, Refund
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.services.orders.domain.shipping.records import ParcelTask, Pickup, Receipt
from andes.services.orders.domain.shipping.shipment import Notice, Shipment
from andes.shared import money
from andes.shared.frozen import replace
from andes.shared.payment_gateway import Voucher
from andes_contracts.enums import (
    CancellationReason,
    OmsSync,
    OrderStatus,
    PaymentMode,
    PaymentStatus,
    RefundStatus,
)


@dataclass(frozen=True, slots=True)
class Allocation:
    """Units of a line that were reserved at one location."""

    line_id: str
    store_id: str
    quantity: int
    # Why sourcing chose the location, as SourcingReason in inventory.proto names it. None if it did not.
    reason: str | None = None
    # How many of `quantity` were cancelled at this particular location, as in a short pick.
    not_found: int = 0


class Step(StrEnum):
    """What the saga waits for."""

    PAYMENT = "PAYMENT"
    CONFIRMATION = "CONFIRMATION"
    # A sold order waits for units to arrive, or for inventory to say which it has.
    STOCK = "STOCK"
    STOCK_CHECK = "STOCK_CHECK"
    RELEASE = "RELEASE"
    LINE_RELEASE = "LINE_RELEASE"
    OMS_CANCELLATION = "OMS_CANCELLATION"
    OMS_CHANGE = "OMS_CHANGE"
    CAPTURE = "CAPTURE"
    VOID = "VOID"
    OMS_AMOUNT = "OMS_AMOUNT"
    REFUND = "REFUND"
    # Staff must retry or pay a refund that failed, pay one that no gateway can make, or collect what the customer owes.
    REFUND_OWED = "REFUND_OWED"
    REFUND_DUE = "REFUND_DUE"
    DEBT = "DEBT"
    OMS = "OMS"
    OPERATOR = "OPERATOR"
    # Staff must look into a parcel. See ParcelTask.
    PARCEL_TASK = "PARCEL_TASK"


UNCONFIRMED = (OrderStatus.PENDING_PAYMENT, OrderStatus.AWAITING_STOCK)
# The key in `Order.cancellations` for the units that a sold order gave up waiting for.
MISSING_UNITS = "missing"
MONEY_OWED = (Step.REFUND_OWED, Step.REFUND_DUE, Step.DEBT)


@dataclass(frozen=True)
class Order:
    id: str
    partner_id: str
    external_order_id: str
    purchase: Purchase
    created_at: datetime
    reservation_expires_at: datetime
    updated_at: datetime
    waiting_since: datetime
    status: OrderStatus = OrderStatus.PENDING_PAYMENT
    # Set when cancelling is decided. The status follows once the stock is back.
    cancellation_reason: CancellationReason | None = None
    payment_status: PaymentStatus = PaymentStatus.PENDING
    payment_reference: str | None = None
    decline_code: str | None = None
    next_action_url: str | None = None
    voucher: Voucher | None = None
    # The encrypted payment token. It is kept only while the charge may have to be requested again.
    sealed_token: bytes | None = None
    void_requested: bool = False
    attempts: tuple[AttemptRecord, ...] = ()
    payment_authorization: Authorization | None = None
    collections: tuple[Collection, ...] = ()
    surplus_payments: tuple[SurplusPayment, ...] = ()
    # The latest `amount_revision` that the OMS has.
    oms_amount_revision: int = 0
    oms_sync: OmsSync = OmsSync.PENDING
    oms_order_id: str | None = None
    oms_refusal: str | None = None
    # The position, in the OMS's own log, of the last registration or refusal.
    oms_sequence: int = 0
    cancellation_requested: bool = False
    partner_asked_to_cancel: bool = False
    # The units of each partial cancellation, by its name and then by line id. `units_released` is how many of them
    # inventory has released.
    cancellations: dict[str, dict[str, int]] = field(default_factory=dict)
    units_released: int = 0
    # What requests have asked to change, oldest first.
    changes: tuple[OrderChange, ...] = ()
    # How often a waiting order's stock or needs have changed since it last asked inventory. Above 0, it must ask again.
    unchecked_stock_changes: int = 0
    allocations: tuple[Allocation, ...] = ()
    shipments: tuple[Shipment, ...] = ()
    # When each parcel was delivered, by shipment id. A delivery can be reported before its dispatch.
    deliveries: dict[str, datetime] = field(default_factory=dict)
    # Reported deliveries with no lines, which wait for the dispatch of their parcel.
    early_deliveries: tuple[Notice, ...] = ()
    pickup: Pickup | None = None
    receipts: tuple[Receipt, ...] = ()
    parcel_tasks: tuple[ParcelTask, ...] = ()
    refunds: tuple[Refund, ...] = ()
    outside_refunds: tuple[OutsideRefund, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    # What the ledger holds of each movement of money, by the movement's key.
    booked: dict[str, Booked] = field(default_factory=dict)
    # The sequence number of the last event published about the order.
    sequence: int = 0

    @property
    def store_id(self) -> str:
        """The order's first location, for APIs and systems that expect an order to have only one."""
        return self.allocations[0].store_id if self.allocations else self.purchase.store_id or ""

    @property
    def store_ids(self) -> set[str]:
        """Where its units were reserved, and where any have left from."""
        return {each.store_id for each in self.allocations} | {x.store_id for x in self.shipments if x.store_id}

    @property
    def is_imported(self) -> bool:
        return self.purchase.sale is not None and self.purchase.sale.is_imported

    @property
    def is_paid(self) -> bool:
        return self.payment_status is PaymentStatus.APPROVED

    @property
    def payment_is_open(self) -> bool:
        return self.payment_status in OPEN_STATUSES

    @property
    def awaits_another_attempt(self) -> bool:
        return self.payment_status is PaymentStatus.DECLINED and not self.cancellation_reason

    @property
    def current_attempt(self) -> AttemptRecord | None:
        """The attempt that has the money, which may be an earlier one, or else the latest."""
        named = [each for each in self.attempts if each.reference and each.reference == self.payment_reference]
        return (named or self.attempts)[-1] if self.attempts else None

    @property
    def payment_method(self) -> str | None:
        attempt = self.current_attempt
        return attempt.method if attempt else self.purchase.payment_method

    @property
    def untouched_authorization(self) -> Authorization | None:
        """The authorisation, until payments has been asked to capture or release it."""
        held = self.payment_authorization
        if held is None or self.payment_status is not PaymentStatus.AUTHORIZED:
            return None
        return None if held.capture_amount or held.release_requested else held

    @property
    def is_being_served(self) -> bool:
        return self.status not in UNCONFIRMED and self.cancellation_reason is None

    @property
    def takes_parcels(self) -> bool:
        """Whether parcel reports are accepted.

        They still are after a cancellation, if goods had left or awaited pickup.
        """
        return self.is_being_served or bool(self.shipments or self.pickup)

    @property
    def left_after_cancelling(self) -> bool:
        """Whether a customer was handed goods although their order had been cancelled and refunded."""
        return bool(self.shipments) and self.cancellation_reason not in (None, CancellationReason.UNDELIVERED)

    @property
    def balance(self) -> Balance:
        prepaid = self.purchase.prepaid_total
        return Balance(prepaid + self.collected, prepaid, self.refunds, self.outside_refunds, self.disputes)

    @property
    def amount_to_pay(self) -> Decimal:
        """The total to pay in the order's payment mode, including what has already been collected."""
        return self.purchase.amount - self.balance.waived

    @property
    def amount_revision(self) -> int:
        """How often the amount that is collected on delivery has changed."""
        is_on_delivery = self.purchase.payment_mode is PaymentMode.ON_DELIVERY
        return sum(bool(refund.waived) for refund in self.refunds) if is_on_delivery else 0

    @property
    def collected(self) -> Decimal:
        return sum((collection.amount for collection in self.collections), ZERO)

    @property
    def charged(self) -> Decimal:
        """The part of `collected` that a gateway took."""
        return sum((each.amount for each in self.collections if each.collector is Collector.GATEWAY), ZERO)

    @property
    def uncollected(self) -> Decimal:
        return ZERO if self.cancellation_reason else max(ZERO, self.amount_to_pay - self.collected)

    @property
    def debt(self) -> Decimal:
        """What the customer owes and nothing is about to collect, as after a failed capture."""
        if self.pickup and self.left_after_cancelling:
            taken = self.shipped_units() - self.failed_units()
            return max(ZERO, self.purchase.price_with_charges(taken) - self.pickup.repaid - self.pickup.written_off)
        is_in_debt = self.payment_status is PaymentStatus.DUE and self.purchase.payment_mode is PaymentMode.AUTHORIZE
        return self.uncollected if is_in_debt else ZERO

    @property
    def surplus_owed(self) -> Decimal:
        return sum((each.taken.amount for each in self.surplus_payments if each.status is SurplusStatus.OWED), ZERO)

    @property
    def owed_to_customer(self) -> Decimal:
        """All the money that staff must pay back to the customer."""
        return self.balance.unpaid + self.balance.due_from_staff + self.surplus_owed

    def prepaid_given_back_by(self, refund: Refund) -> tuple[Prepaid, ...]:
        """Splits a refund's `to_prepaid` over the prepaid parts. Each part is repaid in full before the next."""
        start = sum((earlier.to_prepaid for earlier in self.refunds[: self.refunds.index(refund)]), ZERO)
        end, shares = start + refund.to_prepaid, []
        for part in self.purchase.prepaid:
            if (share := min(end, part.amount) - max(start, ZERO)) > 0:
                shares.append(replace(part, amount=share))
            start, end = start - part.amount, end - part.amount
        return tuple(shares)

    @property
    def may_ship_unpaid(self) -> bool:
        """Whether units are still to ship although an unexplained outside refund may have paid them back."""
        balance = self.balance
        is_unexplained = balance.outside and balance.excess > balance.disputed
        return bool(is_unexplained and not self.cancellation_reason and self.open_units())

    @property
    def refund_failure_code(self) -> str | None:
        """The gateway's reason for the latest refund that it failed."""
        return next((refund.failure_code for refund in reversed(self.refunds) if refund.failure_code), None)

    @property
    def may_ship_disputed(self) -> bool:
        return bool(self.balance.disputed and not self.cancellation_reason and self.open_units())

    def ordered_units(self) -> Counter[str]:
        return Counter({line.id: line.quantity for line in self.purchase.lines})

    def refunded_units(self) -> Counter[str]:
        """The units of a failed refund count too, since the customer is still owed for them."""
        return sum((Counter(refund.units) for refund in self.refunds), Counter())

    def returned_units(self) -> Counter[str]:
        return sum((Counter(refund.units) for refund in self.refunds if refund.was_requested), Counter())

    def delivered_units(self) -> Counter[str]:
        """A parcel that turned up after it was refunded does not count, so its units cannot be returned for money."""
        arrived = (parcel for parcel in self.shipments if parcel.id in self.deliveries and not parcel.failure)
        return sum((Counter(parcel.units) for parcel in arrived), Counter())

    def failed_units(self) -> Counter[str]:
        return sum((Counter(parcel.units) for parcel in self.shipments if parcel.failure), Counter())

    def parcels_under_way(self) -> list[Shipment]:
        return [parcel for parcel in self.shipments if parcel.id not in self.deliveries and not parcel.failure]

    def open_tasks(self) -> list[ParcelTask]:
        return [task for task in self.parcel_tasks if task.closed_at is None]

    def shipped_units(self) -> Counter[str]:
        return sum((Counter(shipment.units) for shipment in self.shipments), Counter())

    def cancelled_units(self) -> Counter[str]:
        return sum(map(Counter, self.cancellations.values()), Counter())

    def change(self, change_id: str) -> OrderChange | None:
        return next((each for each in self.changes if each.id == change_id), None)

    @property
    def open_change(self) -> OrderChange | None:
        """The oldest undecided change. Changes are decided one at a time."""
        return next((each for each in self.changes if each.is_open), None)

    @property
    def asked_change(self) -> OrderChange | None:
        change = self.open_change
        return change if change and change.status is ChangeStatus.ASKED else None

    @property
    def cancellations_before_the_oms(self) -> set[str]:
        """The names of the cancellations whose units the OMS was never sent."""
        return self.cancellations.keys() & {MISSING_UNITS, *(each.id for each in self.changes if not each.oms_agreed)}

    def missing_units(self) -> Counter[str]:
        """The ordered units that are neither reserved nor cancelled, by line id."""
        missing = self.ordered_units() - self.cancelled_units()
        for allocation in self.allocations:
            missing[allocation.line_id] -= allocation.quantity
        return +missing

    @property
    def to_serve(self) -> Purchase:
        """The purchase without the units that were cancelled before the order went to the OMS."""
        if not self.cancellations:
            return self.purchase
        names = self.cancellations if self.is_imported else self.cancellations_before_the_oms
        if not (cancelled := sum((Counter(self.cancellations[name]) for name in names), Counter())):
            return self.purchase
        cent, lines = money.smallest_unit(self.purchase.currency), []
        for line in self.purchase.lines:
            if left := line.quantity - cancelled.get(line.id, 0):
                discount, tax = (
                    (x * left / line.quantity).quantize(cent, ROUND_DOWN) for x in (line.discount, line.tax)
                )
                lines.append(replace(line, quantity=left, discount=discount, tax=tax))
        smaller = replace(self.purchase, lines=tuple(lines))
        return replace(smaller, total=smaller.sum_of_parts())

    def open_units(self) -> Counter[str]:
        return self.ordered_units() - self.shipped_units() - self.cancelled_units()

    @property
    def has_units_to_ship(self) -> bool:
        return self.is_being_served and bool(self.open_units())

    def by_sku(self, by_line: Mapping[str, int]) -> Counter[str]:
        units: Counter[str] = Counter()
        for line in self.purchase.lines:
            units[line.sku] += by_line.get(line.id, 0)
        return +units

    @property
    def waiting_for(self) -> Step | None:
        if self.cancellation_reason and self.status is not OrderStatus.CANCELLED:
            return Step.RELEASE
        if self.payment_is_open or self.awaits_another_attempt:
            return Step.PAYMENT
        if self.status is OrderStatus.PENDING_PAYMENT:
            return Step.CONFIRMATION
        if self.status is OrderStatus.AWAITING_STOCK:
            return Step.STOCK_CHECK if self.unchecked_stock_changes else Step.STOCK
        if self.cancellations and self.is_being_served and self.cancelled_units().total() > self.units_released:
            return Step.LINE_RELEASE
        if self.is_being_served and self.cancellation_requested:
            return Step.OMS_CANCELLATION
        if step := self._money_waits_for():
            return step
        if self.changes and self.asked_change:
            return Step.OMS_CHANGE
        if self.is_being_served and self.oms_sync is not OmsSync.SYNCED:
            return Step.OPERATOR if self.oms_refusal else Step.OMS
        return Step.PARCEL_TASK if self.open_tasks() else None

    def _money_waits_for(self) -> Step | None:
        held = self.payment_authorization
        if held and self.payment_status is PaymentStatus.AUTHORIZED and not self.untouched_authorization:
            return Step.CAPTURE if held.capture_amount else Step.VOID
        if self.is_being_served and self.amount_revision > self.oms_amount_revision:
            return Step.OMS_AMOUNT
        if any(refund.status is RefundStatus.PENDING for refund in self.refunds):
            return Step.REFUND
        if self.refunds and self.balance.unpaid:
            return Step.REFUND_OWED
        if (self.refunds or self.surplus_payments) and self.owed_to_customer:
            return Step.REFUND_DUE
        return Step.DEBT if self.debt else None
