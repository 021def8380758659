"""The gRPC service that tells flows which partner an order belongs to."""

from andes.services.orders.repository.orders import OrderRepository
from andes_contracts.rpc.andes.orders import v1


class OwnershipService(v1.OwnershipServiceBase):
    def __init__(self, orders: OrderRepository) -> None:
        self._orders = orders

    async def check_owner(self, message: v1.CheckOwnerRequest) -> v1.Ownership:
        owner = await self._orders.partner_of(message.order_id)
        return v1.Ownership(owner == message.partner_id, owner)
