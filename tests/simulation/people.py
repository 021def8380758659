"""The customers who try another card, and the staff who settle what no gateway can."""

from collections import Counter

from andes.services.orders.domain.model import MONEY_OWED
from andes.services.orders.domain.payments import attempts
from andes.services.orders.domain.payments.payment import AttemptRecord
from andes.services.orders.domain.refunding import arrears
from tests.simulation.world import MINUTE

CARDS = (b"approve", b"approve", b"approve", b"decline", b"3ds", b"slow", b"slow")
# For the orders that wait after a decline. The last of these takes money after a second card may have paid.
POOR_CARDS = (b"decline", b"3ds", b"decline, then approve", b"decline, then approve")


class Customers:
    def __init__(self, world, orders):
        self._world = world
        self._orders = orders
        self.further_attempts = Counter()

    def hear_of_decline(self, order_id):
        """Some give up, and some click twice."""
        for _ in range(self._world.random.choice((0, 1, 1, 2))):
            self._world.after(self._world.within(6 * MINUTE), self._try_another_card, order_id)

    def _try_another_card(self, order_id):
        if attempts.why_not_another(self._orders.orders[order_id], self._orders.now()):
            return
        card = self._world.random.choice(CARDS)
        self.further_attempts[order_id] += 1
        self._orders.decide(
            order_id,
            "a customer tries",
            card,
            rule=lambda order, _: attempts.start_another(
                order, AttemptRecord("CARD", "stripe"), card, order.reservation_expires_at
            ),
        )


class Staff:
    def __init__(self, world, orders):
        self._world = world
        self._orders = orders
        # For each order, what they collected less what they paid out.
        self.settled = Counter()
        self.written_off = set()

    def hear_of_money_owed(self, order_id):
        self._world.after(self._world.within(30 * MINUTE), self._settle, order_id)

    def _settle(self, order_id):
        order = self._orders.orders[order_id]
        if order.waiting_for not in MONEY_OWED:
            return
        write_off = not order.owed_to_customer and self._world.chance(0.5)
        if write_off:
            self.written_off.add(order_id)
        else:
            self.settled[order_id] += -order.owed_to_customer or order.debt
        self._world.seen["money settled"] += 1
        self._orders.decide(
            order_id, "staff settle", rule=lambda order, now: arrears.settle(order, None, now, write_off=write_off)
        )
