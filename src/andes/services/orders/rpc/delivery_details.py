"""The gRPC service that gives the OMS adapter an order's name and address."""

from grpclib import GRPCError, Status

from andes.platform.crypto.encryption import Keyring
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.orders import OrderRepository
from andes_contracts.enums import OrderStatus
from andes_contracts.models import Address
from andes_contracts.rpc.andes.orders import v1


class DeliveryDetailsService(v1.OrdersServiceBase):
    def __init__(self, orders: OrderRepository, keyring: Keyring) -> None:
        self._orders = orders
        self._keyring = keyring

    async def get_delivery_details(self, message: v1.GetDeliveryDetailsRequest) -> v1.DeliveryDetails:
        """Part of saga step 8: gives the OMS adapter the name and address, which no event carries."""
        row = await self._orders.personal_data(message.order_id)
        if row is None:
            raise GRPCError(Status.NOT_FOUND)
        if row.status in (OrderStatus.PENDING_PAYMENT, OrderStatus.AWAITING_STOCK) or row.cancellation_reason:
            raise GRPCError(Status.FAILED_PRECONDITION, "the order is not confirmed")
        if row.encrypted is None:
            raise GRPCError(Status.FAILED_PRECONDITION, "its personal data has been erased")
        data = PersonalData.decrypt(row.encrypted, self._keyring, message.order_id).after(row.changes)
        return v1.DeliveryDetails(
            **data.customer.model_dump(by_alias=False, exclude={"customer_id"}),
            address=_for_oms(data.address) if data.address else None,
        )

    async def get_new_address(self, message: v1.GetNewAddressRequest) -> v1.Address:
        row = await self._orders.personal_data(message.order_id)
        asked = [each for each in row.changes if each.is_open and each.id_for_oms == message.change_id] if row else []
        if asked and row and row.encrypted:
            data = PersonalData.decrypt(row.encrypted, self._keyring, message.order_id).after(row.changes)
            if address := data.address if asked[0].is_being_undone else (data.new_addresses or {}).get(asked[0].id):
                return _for_oms(address)
        raise GRPCError(Status.FAILED_PRECONDITION, "no such change of address is open")


def _for_oms(address: Address) -> v1.Address:
    # Where there is no region the OMS gets empty text, since its API has always had text there.
    return v1.Address(**{"region": ""} | address.model_dump(by_alias=False, exclude_none=True))
