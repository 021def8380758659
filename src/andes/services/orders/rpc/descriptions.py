"""The gRPC service that tells flows what staff need to know about the order of a request."""

from grpclib import GRPCError, Status

from andes.platform.runtime.clock import Clock
from andes.services.orders.domain.requests import lookup
from andes.services.orders.repository.orders import OrderRepository
from andes.services.pricebook.repository import PricebookRepository
from andes_contracts import events
from andes_contracts.rpc.andes.orders import v1


class OrderDescriptionService(v1.OrderDescriptionServiceBase):
    def __init__(self, clock: Clock, orders: OrderRepository, pricebook: PricebookRepository) -> None:
        self._clock = clock
        self._orders = orders
        self._pricebook = pricebook

    async def list_external_ids(self, message: v1.ListExternalIdsRequest) -> v1.ExternalIds:
        return v1.ExternalIds(await self._orders.external_ids(message.order_ids))

    async def quote_goods(self, message: v1.QuoteGoodsRequest) -> v1.GoodsQuote:
        order = await self._orders.find(message.order_id)
        if order is None:
            raise GRPCError(Status.NOT_FOUND)
        # This is the question that a flow asks, so staff see the figure that the flow would get.
        known = [line.id for line in order.purchase.lines if line.id in message.units]
        asked = [events.LineQuantity(line_id=line_id, quantity=message.units[line_id]) for line_id in known]
        question = events.LookUpOrder(
            command_id="quote", order_id=order.id, partner_id=order.partner_id, lines=asked, with_facts=True
        )
        found = lookup.look_up(order, question, self._clock.now())
        lines = [line for line in found.lines if line.line_id in message.units]
        names = await self._pricebook.product_names([line.sku for line in lines])
        return v1.GoodsQuote(
            currency=found.currency,
            total=found.total,
            refunded=found.refunded,
            refundable=found.refundable,
            amount=found.quote.amount,
            refusal=found.quote.refusal,
            lines=[
                v1.QuotedLine(
                    line_id=line.line_id,
                    sku=line.sku,
                    name=names.get(line.sku),
                    quantity=message.units[line.line_id],
                    unit_price=line.unit_price,
                    refunded=line.refunded,
                )
                for line in lines
            ],
        )
