"""Partners who cancel lines and change addresses while their orders are picked, and the OMS's answers to them."""

from collections import Counter, defaultdict

from andes.services.orders.domain.decision import CommandRefused
from andes.services.orders.domain.requests import change_rules
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes_contracts import events
from tests.simulation.invariants import require
from tests.simulation.process import at_once
from tests.simulation.world import MINUTE


class Changes:
    def __init__(self, world, orders, oms, wms):
        self._world, self._orders, self._oms, self._wms = world, orders, oms, wms
        self._answers = {}
        # For each order, the ids of the changes that the OMS has made, oldest first.
        self._made = defaultdict(list)
        oms.handlers["change"] = self._answer

    def plan(self, order_id, arrival):
        world = self._world
        for number in range(world.random.choice((0, 0, 0, 0, 1, 3))):
            world.after(arrival + world.within(12 * MINUTE), self._request, order_id, f"{order_id}_change_{number}")

    def _request(self, order_id, change_id):
        if order := self._orders.orders.get(order_id):
            random = self._world.random
            line = random.choice(order.purchase.lines)
            units = random.choice(({}, {line.id: 1}, {line.id: random.randint(1, line.quantity)}))
            try:
                self._orders.decide(
                    order_id,
                    "a partner asks for",
                    change_id,
                    units,
                    rule=lambda latest, now: change_rules.request(latest, OrderChange(change_id, now, units)),
                )
            except CommandRefused:
                self._world.seen["change refused at once"] += 1

    def hear(self, command):
        at_once(self._oms.ensure("change", command.change_id, self._oms.now(), command))

    async def _answer(self, job):
        self._world.send(await self._world.call("oms", self._once, job.payload))

    async def _once(self, command):
        if command.change_id not in self._answers:
            is_of_lines = isinstance(command, events.CancelOmsLines)
            answer = command.order_id not in self._oms.stopped and (self._cancel if is_of_lines else self._move)(
                command
            )
            if answer:
                self._made[command.order_id].append(command.change_id)
            self._answers[command.change_id] = answer or events.OmsChangeRefused(
                order_id=command.order_id, change_id=command.change_id, refusal_code="TOO_LATE"
            )
        return self._answers[command.change_id]

    def _move(self, command):
        if self._wms.shipped[command.order_id]:
            return None
        return events.OmsAddressChanged(order_id=command.order_id, change_id=command.change_id)

    def _cancel(self, command):
        order_id, units = command.order_id, Counter()
        stores = {store: list(waiting) for store, waiting in self._oms.to_pick[order_id].items()}
        for line in command.lines:
            for _ in range(line.quantity):
                there = stores[line.store_id or next(iter(stores))]
                unit = next((each for each in there if each.line_id == line.line_id), None)
                if unit is None or (len(stores) > 1 and not line.store_id):
                    return None
                there.remove(unit)
                units[line.line_id] += 1
        self._oms.to_pick[order_id] = stores
        if not any(stores.values()) and not self._wms.shipped[order_id]:
            self._oms.stopped.add(order_id)
        lines = [events.LineQuantity(line_id=line_id, quantity=quantity) for line_id, quantity in units.items()]
        answer = events.OmsLinesCancelled(order_id=order_id, cancellation_id=command.change_id, lines=lines)
        # Its status log says so too.
        self._world.send(answer, may_be_lost=False)
        return answer

    def check_rest(self):
        for order in self._orders.orders.values():
            require(order.open_change is None, "a change was never decided", order.id)
            done = [each.id for each in order.changes if each.status is ChangeStatus.DONE and each.oms_agreed]
            require(done == self._made[order.id], "the order and the OMS made different changes", order.id)
            for change in order.changes:
                if change.oms_agreed is not None:
                    self._world.seen[f"change of {'address' if change.is_of_address else 'lines'} {change.status}"] += 1
