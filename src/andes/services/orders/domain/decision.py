"""What a saga rule returns: the order's next state, and the messages that go with it."""

from dataclasses import dataclass
from typing import TypedDict

from andes.services.orders.domain.model import Order
from andes.shared.frozen import replace
from andes_contracts.base import Model
from andes_contracts.enums import OrderStatus
from andes_contracts.topics import OrderEventsData


class Impossible(Exception):
    """Raised for an input that the order's state rules out. Its message must not quote the order's data."""


class CommandRefused(Exception):
    """A command of flows that the order does not allow. Its argument is the code that flows gets as the reason."""


class EventHeader(TypedDict):
    """The fields that every event of an order has."""

    order_id: str
    external_order_id: str
    channel: str
    status: OrderStatus
    sequence: int


@dataclass(frozen=True, slots=True)
class Decision:
    order: Order
    messages: tuple[Model, ...] = ()

    def with_order(self, order: Order) -> "Decision":
        """The same messages, with this as the order's next state."""
        return Decision(order, self.messages)

    def send(self, *commands: Model) -> "Decision":
        return Decision(self.order, (*self.messages, *commands))

    def then(self, later: "Decision") -> "Decision":
        """Combines two decisions. `later` must have been made from this decision's order."""
        return Decision(later.order, self.messages + later.messages)

    def next_header(self) -> EventHeader:
        """The fields for the order's next event, with its status as it is now."""
        order = self.order
        return EventHeader(
            order_id=order.id,
            external_order_id=order.external_order_id,
            channel=order.purchase.channel,
            status=order.status,
            sequence=order.sequence + 1,
        )

    def announce(self, event: OrderEventsData) -> "Decision":
        """Publishes one of the order's own events, made with `next_header`.

        Saga step 9 starts here: the webhooks service reads these events and notifies the partner.
        """
        return Decision(replace(self.order, sequence=event.sequence), (*self.messages, event))
