"""What a saga rule returns: the order's next state, and the messages that go with it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from andes.orders.model import Order
from andes_contracts.base import Model


class Impossible(Exception):
    """An input that the order's state rules out. The message quotes no data."""


@dataclass(frozen=True, slots=True)
class Decision:
    order: Order
    messages: tuple[Model, ...] = ()

    def change(self, **changes: Any) -> Self:
        return replace(self, order=replace(self.order, **changes))

    def send(self, *commands: Model) -> Self:
        return replace(self, messages=(*self.messages, *commands))

    def announce(self, event: type[Model], **details: object) -> Self:
        """Publishes one of the order's own events, with its status and next sequence number."""
        order = replace(self.order, sequence=self.order.sequence + 1)
        header = {
            "order_id": order.id,
            "external_order_id": order.external_order_id,
            "channel": order.purchase.channel,
            "status": order.status,
            "sequence": order.sequence,
        }
        return replace(self, order=order, messages=(*self.messages, event.model_validate(header | details)))
