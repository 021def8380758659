"""The real orders service, over a repository in memory."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import get_args

from andes.platform.events.envelope import Undeliverable
from andes.services.orders import saga
from andes.services.orders.consumers import SagaConsumer
from andes.services.orders.domain.accounting import ledger
from andes.services.orders.domain.incoming_events import IncomingEvent
from andes.services.orders.domain.model import MONEY_OWED, Order, Step
from andes.services.orders.domain.payments.payment import AttemptRecord
from andes.services.orders.domain.requests import flow_commands
from andes.services.orders.domain.shipping import incoming_reports
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.jobs import OrderJobs
from andes.services.orders.repository.orders import SAGA_TIMER, NewOrder
from andes.shared.oms_capabilities import OmsCapabilities
from andes.shared.problems import Problem
from andes_contracts import events
from andes_contracts.rpc.andes.inventory import v1
from tests.simulation import invariants
from tests.simulation.process import POOL, TRACE, Process, at_once, envelope
from tests.simulation.world import Remote

HEARD_BY_ORDERS = get_args(IncomingEvent)


class OrdersInMemory:
    """Stands in for OrderRepository, and checks the invariants at each write."""

    def __init__(self, process):
        self._process = process
        self.orders = {}
        self.entries = defaultdict(list)

    def _booked(self, order):
        order, entries = ledger.book(order)
        self.entries[order.id] += entries
        return order

    async def insert(self, _tx, new, effects):
        self.orders |= {each.order.id: self._booked(each.order) for each in new}
        await self._carry_out(effects)

    async def find(self, order_id):
        return self.orders[order_id]

    async def waiting_for(self, order_id):
        return self.orders[order_id].waiting_for

    async def lock(self, _tx, order_ids):
        return {order_id: (self.orders[order_id], TRACE) for order_id in order_ids}

    async def update(self, _tx, orders, effects):
        for order in orders:
            before, self.orders[order.id] = self.orders[order.id], self._booked(order)
            self._process.world.note(
                "   ", order.id, "is", order.status, order.payment_status, order.cancellation_reason or ""
            )
            invariants.check_order(before, order)
            if order.oms_refusal and order.waiting_for is Step.OPERATOR:
                self._process.call_operator(order.id)
            if order.waiting_for in MONEY_OWED:
                self._process.tell_staff(order.id)
        await self._carry_out(effects)

    async def _carry_out(self, effects):
        await self._process.emit_all(effects.messages)
        await self._process.schedule_all(SAGA_TIMER, effects.timers)
        await self._process.drop(SAGA_TIMER, *effects.without_timer)


class Orders(Process):
    def __init__(self, world, inventory):
        super().__init__(world)
        repository = OrdersInMemory(self)
        self.orders = repository.orders
        self.entries = repository.entries
        self.announced = defaultdict(list)
        self.call_operator = self.tell_staff = self.tell_customer = None
        self._inventory = InventoryClient(Remote(world, "inventory", inventory.service))
        self._holds = inventory.holds
        self._saga = saga.Saga(self.clock, repository)
        self._consumer = SagaConsumer(self._saga)
        jobs = OrderJobs(
            self, repository, self._inventory, self._saga, waiting=None, oms=OmsCapabilities(allocations=True)
        )
        self.handlers = {SAGA_TIMER: jobs.on_timer, "place": self._place}

    async def _place(self, job):
        """As a job, because a partner repeats a request that fails."""
        purchase, token = job.payload
        purchase = replace(purchase, allowed_stores=() if purchase.store_id else tuple(POOL))
        sourcing = None if purchase.store_id else v1.Sourcing(list(POOL))
        hold = v1.HoldTakeover(hold_id, "shop", job.key) if (hold_id := f"hold_{job.key}") in self._holds else None
        try:
            expires_at, allocations = await self._inventory.reserve(job.key, purchase, sourcing, hold)
        except Problem as problem:
            self.world.seen[problem.code.name] += 1
            return
        if job.key not in self.orders and not self.world.fault("request abandoned", 0.1):
            now, attempts = self.now(), (AttemptRecord("CARD", "stripe"),) if token else ()
            order = Order(
                job.key, "shop", job.key, purchase, now, expires_at, now, now, sealed_token=token, attempts=attempts
            )
            await self._saga.begin(self, [NewOrder(replace(order, allocations=allocations), b"", TRACE)])

    def hear(self, message):
        at_once(self._consumer.handle(self, [envelope(message)]))

    def hear_report(self, report):
        """A repeat is applied again, which is more than the real service lets through."""
        rule = partial(incoming_reports.apply, report, timedelta(days=7))
        self.decide(report.order_id, "orders hears", report.type, rule=rule)

    def obey(self, command):
        rule = partial(flow_commands.execute, command)
        self.decide(command.order_id, "a partner sends", type(command).__name__, rule=rule)

    def decide(self, order_id, *words, rule):
        self.world.note(*words, order_id)
        at_once(self._saga.decide(self, [saga.Input(order_id, "", rule)]))

    def repair(self, order_id, rule):
        """Whether the order allowed it."""
        self.world.note("an operator calls", rule.__name__, order_id)
        try:
            at_once(self._saga.decide(self, [saga.Input(order_id, rule.__name__, lambda order, _: rule(order))]))
        except Undeliverable:
            return False
        return True

    def send(self, message):
        if type(message) in self.world.consumers:
            self.world.send(message)
        else:
            invariants.check_announcement(self.announced[message.order_id], message)
            self.announced[message.order_id].append(message)
            if isinstance(message, events.OrderPaymentRejected):
                self.tell_customer(message.order_id)
