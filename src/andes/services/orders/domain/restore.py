"""Rules that rebuild an order from its events in the log, after its database was restored from a backup."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from andes.platform.telemetry.trace import Trace
from andes.services.orders.domain import allocations, rules, sold_orders
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Allocation, Order
from andes.services.orders.domain.payments.payment import AttemptRecord, Prepaid
from andes.services.orders.domain.purchase import Charge, Line, ListPrice, Purchase, Sale
from andes.services.orders.domain.refunding import arrears, outside_refunds
from andes.services.orders.domain.requests import change_rules
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.shared.frozen import replace
from andes.shared.payment_methods import DEFAULT_GATEWAY, Method
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OrderStatus, PaymentMode, PaymentStatus
from andes_contracts.topics import OrderEventsData


@dataclass(slots=True)
class History:
    """What the log's events say of one order."""

    accepted: tuple[events.OrderAccepted, datetime, Trace] | None = None
    # Each attempt that payments was asked to make, by its number.
    attempts: dict[int, AttemptRecord] = field(default_factory=dict)
    was_confirmed: bool = False
    # The order's OMS id, if the order was imported after the backup.
    imported_as: str | None = None
    # Whether `OmsOrderRegistered` was published. For an imported order, only that shows that it got its stock.
    was_registered: bool = False
    # Kept only for an order that may have waited for stock, since it says where the units were found.
    registration: events.RegisterOrder | None = None
    cancelled_for: CancellationReason | None = None
    last_sequence: int = 0
    # The ids of the refunds that staff called goodwill.
    goodwill: list[str] = field(default_factory=list)
    # Each refund that reached the customer, among which are those that staff paid by hand.
    paid_refunds: list[tuple[str, Decimal, datetime]] = field(default_factory=list)
    settled_debts: list[tuple[arrears.DebtOutcome, datetime]] = field(default_factory=list)
    changes: list[events.OrderChanged] = field(default_factory=list)
    # The `content_digest` of each event that was published.
    published: set[bytes] = field(default_factory=set)

    @property
    def may_have_waited(self) -> bool:
        """Whether it may be restored as waiting for stock, from the backup or as a sale that was accepted since."""
        return self.was_confirmed and (self.accepted is None or self.accepted[0].sale is not None)

    def add(self, event: OrderEventsData, at: datetime, following: Trace) -> None:
        self.last_sequence = max(self.last_sequence, event.sequence)
        self.published.add(content_digest(event))
        if isinstance(event, events.OrderAccepted):
            self.accepted = event, at, following
        elif isinstance(event, events.OrderConfirmed):
            self.was_confirmed = True
        elif isinstance(event, events.OrderCancelled):
            self.cancelled_for = CancellationReason(event.reason)
        elif isinstance(event, events.OrderChanged):
            self.changes.append(event)
        elif isinstance(event, events.OrderRefundMarkedAsGoodwill):
            self.goodwill.append(event.refund_id)
        elif isinstance(event, events.OrderRefunded):
            self.paid_refunds.append((event.refund_id, Decimal(event.refund.amount), at))
        elif isinstance(event, events.OrderDebtSettled):
            self.settled_debts.append((event.outcome, at))

    def add_import(self, command: events.AdoptOmsOrder, at: datetime, following: Trace) -> None:
        """Records an import as the order's acceptance, since an imported order publishes no `OrderAccepted`."""
        accepted = events.OrderAccepted(
            order_id=command.order_id,
            external_order_id=command.external_order_id,
            channel=command.channel,
            status=OrderStatus.AWAITING_STOCK,
            sequence=1,
            total=command.total,
            payment_mode=PaymentMode.EXTERNAL,
            sale=command.sale,
        )
        self.accepted, self.imported_as = (accepted, at, following), command.oms_order_id

    def add_charge(self, command: events.ChargePayment) -> None:
        self.attempts[command.attempt or 1] = AttemptRecord(
            command.method or Method.CARD, command.gateway or DEFAULT_GATEWAY
        )


def content_digest(event: OrderEventsData) -> bytes:
    """Equal for two events that tell a partner the same thing, wherever each stands in the order's sequence."""
    aside = {"sequence", "status", "reason", "customer_id", "refunded_total", "waived_total", "owed_by", "amount"}
    of_parcel = {"delivered_at", "amount_to_collect", "store_id"}
    gist = event.model_dump_json(exclude={**dict.fromkeys(aside, True), "shipment": of_parcel})
    return hashlib.sha256(f"{type(event).__name__} {gist}".encode()).digest()[:12]


def order_from(history: History, registration: events.RegisterOrder | None, reserved_until: datetime) -> Order:
    """Rebuilds the order as it was when it was accepted.

    Its lines come from `accepted.sale` for a sold order, and otherwise from its OMS registration. With neither, it has
    no lines.
    """
    assert history.accepted
    accepted, at, following = history.accepted
    total, bought = Decimal(accepted.total.amount), accepted.sale or registration
    # Older events have no payment mode. They date from when CAPTURE and EXTERNAL were the only modes.
    mode = PaymentMode(accepted.payment_mode or (PaymentMode.CAPTURE if history.attempts else PaymentMode.EXTERNAL))
    purchase = Purchase(
        channel=accepted.channel,
        customer_id=bought.customer_id if bought else None,
        fulfillment_type=bought.fulfillment_type if bought else "",
        store_id=(None if accepted.is_sourced else registration.location_id) if registration else "",
        payment_mode=mode,
        currency=accepted.total.currency,
        total=total,
        tax_included=bought.tax_included if bought else True,
        lines=tuple(
            Line(x.line_id, x.sku, x.quantity, Decimal(x.unit_price), None, Decimal(x.discount), Decimal(x.tax))
            for x in (bought.lines if bought else ())
        ),
        charges=tuple(Charge(x.type, Decimal(x.amount), Decimal(x.tax)) for x in (bought.charges if bought else ())),
        payment_method=accepted.payment_method,
        waits_after_decline=bool(accepted.waits_after_decline),
        prepaid=tuple(Prepaid(part.method, Decimal(part.amount)) for part in accepted.prepaid or ()),
    )
    order = Order(
        id=accepted.order_id,
        partner_id=following.partner_id or "",
        external_order_id=accepted.external_order_id,
        purchase=purchase,
        created_at=at,
        reservation_expires_at=reserved_until,
        updated_at=at,
        waiting_since=at,
        attempts=tuple(attempt for _, attempt in sorted(history.attempts.items())),
        sequence=accepted.sequence,
        allocations=_allocations(purchase, registration) if registration else (),
    )
    if accepted.sale:
        return _as_sold(order, accepted.sale, history.imported_as)
    if history.attempts:
        return order
    if purchase.uses_gateway or not (registration or accepted.payment_mode):
        # Nothing shows that any money was taken, so the payment is voided and no refund falls due.
        return replace(order, payment_status=PaymentStatus.VOIDED)
    return rules.without_a_gateway(order)


def _as_sold(order: Order, sale: events.Sale, imported_as: str | None) -> Order:
    """A sold order comes back waiting for its stock. `after_payment` confirms it if the log says that it got it."""
    listed = {x.line_id: ListPrice(Decimal(x.price.amount), x.price.currency) for x in sale.list_prices}
    purchase = replace(
        order.purchase,
        store_id=sale.store_id,
        lines=tuple(replace(line, list_price=listed.get(line.id)) for line in order.purchase.lines),
        sale=Sale(tuple(sale.stores), tuple(sale.unknown_skus), is_imported=imported_as is not None),
    )
    order = replace(order, purchase=purchase, allocations=())
    if imported_as:
        return sold_orders.imported(replace(order, sequence=0), imported_as)
    return replace(rules.without_a_gateway(order), status=OrderStatus.AWAITING_STOCK, unchecked_stock_changes=1)


def _allocations(purchase: Purchase, registration: events.RegisterOrder) -> tuple[Allocation, ...]:
    if registration.allocations is None:
        return allocations.at_one_store(purchase, registration.location_id)
    return tuple(Allocation(each.line_id, each.store_id, each.quantity) for each in registration.allocations)


def with_early_cancellations(history: History, order: Order, now: datetime) -> Decision:
    """Repeats the cancellations that a sold order made while it waited, so that their units do not count as missing."""
    decision = Decision(order)
    # The OMS had to agree to an imported order's cancellations, so those come back with its answers.
    if order.is_imported or not sold_orders.is_waiting(order):
        return decision
    for event in history.changes:
        if event.lines and event.status == OrderStatus.AWAITING_STOCK:
            change = OrderChange(event.change_id, now, {line.line_id: line.quantity for line in event.lines})
            decision = change_rules.follow_up(decision.then(change_rules.request(decision.order, change)), now)
    return decision


def has_lost_its_new_address(history: History, order: Order) -> bool:
    """Whether a change of address was lost in the restore. It cannot be replayed, since no event holds an address."""
    changed = [event.change_id for event in history.changes if not event.lines]
    if not changed or order.cancellation_reason:
        return False
    known = order.change(changed[-1])
    return known is None or known.status is not ChangeStatus.DONE


def after_payment(history: History, order: Order, now: datetime) -> Decision:
    """Repeats the order's confirmation or cancellation. Inventory's answers are not in the log, so the order's own
    events stand in for them.
    """
    if order.is_imported and history.was_registered and sold_orders.is_waiting(order):
        order = replace(order, allocations=allocations.at_one_store(order.to_serve, order.store_id))
        return rules.confirm(order) if history.was_confirmed else Decision(replace(order, status=OrderStatus.CONFIRMED))
    if history.registration and sold_orders.is_waiting(order):
        order = replace(order, allocations=_allocations(order.purchase, history.registration))
        decision = Decision(order)
        if order.missing_units():
            decision = sold_orders.cancel_missing_units(order, now, CancellationReason.CANCELLED_BY_RETAILER)
        return rules.confirm(decision.order).send(*decision.messages)
    if history.was_confirmed and order.purchase.lines:
        return rules.on_stock_confirmed(order)
    if history.cancelled_for in (CancellationReason.NOT_COLLECTED, CancellationReason.UNDELIVERED):
        # The reports that led to this are in the log, and are still to be replayed.
        return Decision(order)
    if history.cancelled_for or not order.purchase.lines:
        return rules.cancel_unconfirmed(order, history.cancelled_for or CancellationReason.CANCELLED_BY_RETAILER, now)
    return Decision(order)


def with_staff_actions(history: History, order: Order, now: datetime) -> Decision:
    """Repeats staff's payments, settlements and goodwill marks, so that money they paid is not owed and paid again."""
    decision, due = Decision(order), {refund.id for refund in order.refunds if refund.is_due_from_staff}
    for refund_id, amount, at in history.paid_refunds:
        if refund_id in due or refund_id.startswith(arrears.BY_STAFF):
            decision = arrears.record_payment_by_staff(decision, refund_id, amount, at)
    for outcome, at in history.settled_debts:
        decision = arrears.settle_debt(decision, outcome, at)
    for refund in order.outside_refunds:
        if refund.id in history.goodwill and not refund.failed:
            marked = outside_refunds.mark_as_goodwill(decision.order, refund.id, now)
            decision = Decision(marked.order, decision.messages + marked.messages)
    return decision


def finish_cancellation(history: History, order: Order, now: datetime) -> Decision:
    """Cancels the order if the log says that it ended cancelled."""
    if not history.cancelled_for:
        return Decision(order)
    decision = rules.cancel(Decision(order), history.cancelled_for, now)
    return rules.on_stock_released(decision.order).send(*decision.messages)
