"""Asks the orders service what staff need to know about the order of a request."""

from dataclasses import asdict

from grpclib import GRPCError, Status

from andes.platform.rpc.client import calling
from andes.services.flows.domain import task_orders
from andes.services.flows.domain.request import Request
from andes.services.flows.repository.requests import RequestRepository
from andes.shared.problems import Problem
from andes_contracts import models
from andes_contracts.problems import Code
from andes_contracts.rpc.andes.orders import v1

_BATCH = 500


class OrderDescriptions:
    def __init__(self, orders: v1.OrderDescriptionServiceStub, requests: RequestRepository) -> None:
        self._orders = orders
        self._requests = requests

    async def external_id(self, order_id: str) -> str | None:
        return (await self._external_ids([order_id])).get(order_id)

    async def fill_in_external_ids(self) -> None:
        """Fills in the external order ids of requests that were stored before that column existed."""
        while order_ids := await self._requests.orders_without_external_id(_BATCH):
            # An order that a restore has lost gets empty text, so that it is not asked about again.
            await self._requests.set_external_ids(dict.fromkeys(order_ids, "") | await self._external_ids(order_ids))

    async def for_task(self, request: Request) -> models.TaskOrder:
        if request.order_id is None or request.data is None:
            raise Problem(Code.NOT_FOUND)
        asked = v1.QuoteGoodsRequest(request.order_id, dict(task_orders.units_named(request.data)))
        try:
            with calling("orders"):
                quote = await self._orders.quote_goods(asked)
        except GRPCError as error:
            if error.status is Status.NOT_FOUND:
                raise Problem(Code.NOT_FOUND) from None
            raise
        amount, obstacle = task_orders.worth_now(request.data, quote)
        return models.TaskOrder(
            currency=quote.currency,
            total=quote.total,
            refunded=quote.refunded,
            refundable=quote.refundable,
            goods=[models.TaskGoods(**asdict(line)) for line in quote.lines],
            amount=amount,
            obstacle=obstacle,
        )

    async def _external_ids(self, order_ids: list[str]) -> dict[str, str]:
        with calling("orders"):
            return dict((await self._orders.list_external_ids(v1.ListExternalIdsRequest(order_ids))).by_order_id)
