"""One history: a few orders race for scarce stock through two hours of faults, and then all must settle."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import partial

from andes.services.orders.domain.model import Step
from andes.services.orders.domain.payments.payment import GATEWAY_MODES, Prepaid
from andes.services.orders.domain.purchase import Charge, Line, Purchase
from andes.services.orders.domain.shipping import fulfillment
from andes.shared.payment_gateway import Callback
from andes.shared.places import Place
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OrderStatus, PaymentMode
from tests.simulation import invariants
from tests.simulation.changes import Changes
from tests.simulation.inventory import Inventory
from tests.simulation.orders import HEARD_BY_ORDERS, Orders
from tests.simulation.outside import Gateway, Oms, Wms
from tests.simulation.payments import Payments
from tests.simulation.people import CARDS, POOR_CARDS, Customers, Staff
from tests.simulation.process import CHANNEL, DEPOT, POOL, STORE, at_once
from tests.simulation.world import FAULTS_END, HOUR, MINUTE, World

SEED_VARIABLE = "SIMULATION_SEED"
SKUS = ("A", "B")
MODES = (*[PaymentMode.CAPTURE] * 4, *[PaymentMode.AUTHORIZE] * 2, PaymentMode.ON_DELIVERY, PaymentMode.EXTERNAL)
GIFT_CARD = Prepaid("GIFT_CARD", Decimal("7.00"))
SHIPPING = Charge("SHIPPING", Decimal("5.00"), Decimal(0))


class HistoryFailed(AssertionError):
    pass


def play(seed):
    """Returns how often each fault and outcome came up."""
    history = History(seed)
    try:
        history.world.run()
        history.changes.check_rest()
        invariants.check_rest(history)
    except Exception as error:
        rerun = f"{SEED_VARIABLE}={seed} pytest tests/simulation/test_histories.py"
        raise HistoryFailed(f"seed {seed}: {error!r}\nRerun it with: {rerun}\n{history.world.story()}") from error
    finally:
        history.stop()
    history.count_outcomes()
    return history.world.seen


class History:
    def __init__(self, seed):
        world = self.world = World(seed)
        self.gateway = Gateway(world, self._check_ledger)
        # With the shorter time, an order may have to be captured before it ships.
        self.gateway.authorization_lasts = world.random.choice((*[7 * 24 * HOUR] * 3, 24 * HOUR + 5 * MINUTE))
        self.wms = Wms(world, self._shelf())
        self.oms = Oms(world, self.wms)
        self.inventory = Inventory(world)
        self.payments = Payments(world, self.gateway)
        self.orders = Orders(world, self.inventory)
        self.customers, self.staff = Customers(world, self.orders), Staff(world, self.orders)
        self.changes = Changes(world, self.orders, self.oms, self.wms)
        self._connect()
        self._plan_trade()
        self._plan_faults()

    def _shelf(self):
        units = {STORE: (2, 3), POOL[1]: (0, 2), DEPOT: (20, 20)}
        return Counter({Place(sku, at): self.world.random.randint(*units[at]) for sku in SKUS for at in units})

    def _check_ledger(self, gateway, order_id):
        invariants.check_ledger(gateway, order_id, attempts=1 + self.customers.further_attempts[order_id])

    def _connect(self):
        self.orders.tell_customer = self.customers.hear_of_decline
        self.orders.tell_staff = self.staff.hear_of_money_owed
        self.inventory.on_change = self.wms.on_ship = partial(invariants.check_stock, self.inventory, self.wms)
        self.orders.call_operator = partial(self.world.after, 10 * MINUTE, self._mend_refusal)
        self.world.consumers = {
            **dict.fromkeys(HEARD_BY_ORDERS, (self.orders.hear,)),
            **dict.fromkeys((events.ChargePayment, events.VoidPayment, events.RefundPayment), (self.payments.hear,)),
            **dict.fromkeys((events.RegisterOrder, events.CancelOmsOrder), (self.oms.hear,)),
            **dict.fromkeys((events.CancelOmsLines, events.ChangeOmsAddress), (self.changes.hear,)),
            events.CapturePayment: (self.payments.hear,),
            events.ChangeAmountToCollect: (self.oms.hear_of_amount,),
            events.DispatchStarted: (self.orders.hear, self.inventory.hear),
            events.FulfillmentReported: (self.orders.hear_report,),
            # It follows a loss that is heard of before its dispatch. Inventory gets that dispatch from the WMS anyway.
            events.ReportedStockChanged: (),
            events.StockLevelChanged: (self.inventory.count,),
            Callback: (self.payments.hear_callback,),
        }

    def _plan_trade(self):
        world = self.world
        world.note("on the shelf:", dict(self.wms.shelf))
        for place in self.wms.shelf:
            self.inventory.count(self.wms.level(place))
        for number in range(world.random.randint(2, 4)):
            order_id, arrival = f"ord_{number}", world.within(40 * MINUTE)
            world.after(arrival, self._place, order_id)
            self.changes.plan(order_id, arrival)
            if world.chance(0.15):
                units = {world.random.choice(SKUS): world.random.randint(1, 3)}
                world.after(max(0, arrival - world.within(25 * MINUTE)), self.inventory.hold, f"hold_{order_id}", units)
            if world.chance(0.25):
                world.after(arrival + world.within(20 * MINUTE), self._cancel, order_id)
            if world.chance(0.1):
                world.after(arrival + world.within(20 * MINUTE), self._partner_cancels, order_id)
        if world.chance(0.3):
            world.after(world.within(HOUR), self.wms.restock, Place(world.random.choice(SKUS), STORE))

    def _plan_faults(self):
        world = self.world
        if world.chance(0.3):
            system = world.random.choice(("gateway", "inventory", "oms"))
            world.after(world.within(30 * MINUTE), world.take_down, system, world.within(90 * MINUTE))
        if world.chance(0.3):
            process = world.random.choice((self.orders, self.inventory, self.payments))
            jump = world.within(2 * HOUR) - 30 * MINUTE
            world.after(world.within(HOUR), process.jump_clock, jump)
            world.after(FAULTS_END, process.jump_clock, -jump)
            if process is self.inventory:
                # A clock that is behind doubts every count, so only a later one sets the figure right.
                world.after(FAULTS_END + 1, self.wms.recount)

    def _place(self, order_id):
        pick, zero = self.world.random.choice, Decimal(0)
        lines = tuple(
            # The discount does not divide by three, so that refunds have to round.
            Line(str(n), pick(SKUS), pick((1, 1, 2, 3)), Decimal(10 * n), None, Decimal(pick((0, 1))), zero)
            for n in range(1, pick((2, 3)))
        )
        store, mode = pick((STORE, None)), pick(MODES)
        waits = mode in GATEWAY_MODES and self.world.chance(0.25)
        card = pick(POOR_CARDS if waits else CARDS) if mode in GATEWAY_MODES else None
        if mode is PaymentMode.AUTHORIZE and self.world.chance(0.5):
            self.world.after(self.world.within(10 * MINUTE), self.gateway.revoke, order_id)
        purchase = Purchase(CHANNEL, None, "DELIVERY", store, mode, "COP", zero, True, lines, pick(((), (SHIPPING,))))
        purchase = replace(purchase, waits_after_decline=waits, prepaid=pick(((), (), (), (GIFT_CARD,))))
        self.world.note("a partner places", order_id, card, purchase)
        payload = (replace(purchase, total=purchase.sum_of_parts()), card)
        at_once(self.orders.ensure("place", order_id, self.orders.now(), payload))

    def _cancel(self, order_id):
        if order_id in self.orders.orders:
            self.orders.repair(order_id, fulfillment.request_cancellation)

    def _partner_cancels(self, order_id):
        if order_id in self.orders.orders:
            self.orders.obey(events.CancelOrder.model_construct(command_id="cancel", order_id=order_id))

    def _mend_refusal(self, order_id):
        order = self.orders.orders[order_id]
        if order.waiting_for is Step.OPERATOR:
            # An order that has shipped cannot be cancelled, so it is always retried.
            retries = bool(order.shipments) or self.world.chance(0.7)
            retried = retries and self.orders.repair(order_id, fulfillment.retry_registration)
            if not retried:
                self._cancel(order_id)

    def stop(self):
        for process in (self.orders, self.inventory, self.payments, self.oms):
            process.crash()

    def count_outcomes(self):
        seen = self.world.seen
        for order in self.orders.orders.values():
            announced = set(map(type, self.orders.announced[order.id]))
            seen[(order.cancellation_reason or order.status).name] += 1
            seen["late refund"] += order.cancellation_reason is CancellationReason.PAYMENT_UNKNOWN and order.is_paid
            seen["short pick"] += order.status is OrderStatus.DELIVERED and bool(order.cancellations)
            seen["split order"] += order.status is OrderStatus.DELIVERED and len(order.store_ids - {DEPOT}) > 1
            seen["shipped from elsewhere"] += DEPOT in order.store_ids
            seen["some parcels failed"] += order.status is OrderStatus.DELIVERED and bool(order.failed_units())
            seen["several parcels"] += len(order.shipments) > 1
            seen["paid by 3-D Secure"] += order.is_paid and events.OrderAwaitsCustomer in announced
            seen[f"delivered as {order.purchase.payment_mode}"] += order.status is OrderStatus.DELIVERED
            seen["capture failed"] += events.OrderCaptureFailed in announced
            seen["amount to collect changed"] += order.oms_amount_revision > 0
            seen["paid by a second card"] += order.is_paid and len(order.attempts) > 1
            seen["surplus payment"] += bool(order.surplus_payments)
            seen["gift card refunded"] += order.balance.prepaid_left < order.balance.prepaid
            seen["refund due"] += events.OrderRefundDue in announced
