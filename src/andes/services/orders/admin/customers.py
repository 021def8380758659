"""What staff may do with personal data: see it masked, reveal it, and erase it."""

import re
from collections.abc import Sequence

from grpclib import GRPCError, Status

from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Database
from andes.platform.rpc.conversions import to_message
from andes.platform.rpc.refusals import refused
from andes.services.orders.admin import actions
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.erasure import ErasureRepository, OrderProgress
from andes.services.orders.repository.orders import OrderRepository
from andes.shared.phrases import joined, phrase
from andes_contracts.models import CustomerDetails
from andes_contracts.rpc.andes.operations import v1
from andes_contracts.rpc.andes.views import v1 as view_messages

_HIDDEN = "•••"


def unmasked(data: PersonalData) -> CustomerDetails:
    details = CustomerDetails(**data.customer.model_dump(by_alias=False))
    if address := data.address:
        parts = (address.line1, address.line2, address.city, address.region, address.postal_code, address.country)
        details.recipient, details.address = address.recipient, ", ".join(filter(None, parts))
    return details


def masked(data: PersonalData) -> CustomerDetails:
    """Shows enough to check what a caller says about themselves, and hides the length of each value."""

    def initials(text: str) -> str:
        return " ".join(word[0] + _HIDDEN for word in text.split()[:2]) or _HIDDEN

    def ending(text: str | None) -> str | None:
        return text and _HIDDEN + (text[-2:] if len(text) > 5 else "")

    customer, address = data.customer, data.address
    return CustomerDetails(
        customer_id=ending(customer.customer_id),
        name=initials(customer.name),
        email=customer.email and "@".join(part[:1] + _HIDDEN for part in customer.email.split("@")),
        phone=ending(customer.phone and re.sub(r"\D", "", customer.phone)),
        tax_id=customer.tax_id and _HIDDEN,
        recipient=initials(address.recipient) if address and address.recipient else None,
        address=", ".join(filter(None, (_HIDDEN, address.city, address.region, address.country))) if address else None,
    )


class Customers(v1.CustomerServiceBase):
    def __init__(
        self, database: Database, orders: OrderRepository, erasure: ErasureRepository, keyring: Keyring
    ) -> None:
        self._database = database
        self._orders = orders
        self._erasure = erasure
        self._keyring = keyring

    async def reveal_customer(self, message: v1.OrderRequest) -> v1.RevealedCustomer:
        row = await self._orders.personal_data(message.order_id)
        if row is None:
            raise GRPCError(Status.NOT_FOUND, "there is no such order")
        if row.encrypted is None:
            raise refused(phrase("its personal data has been erased"))
        data = PersonalData.decrypt(row.encrypted, self._keyring, message.order_id).after(row.changes)
        return v1.RevealedCustomer(to_message(view_messages.CustomerDetails, unmasked(data)))

    async def list_customer_orders(self, message: v1.ListErasableOrdersRequest) -> v1.CustomerOrders:
        return v1.CustomerOrders(
            [
                v1.CustomerOrder(x.id, x.external_order_id, actions.is_closed(x.status, x.waiting_for), x.is_erased)
                for x in await self._find(message)
            ]
        )

    async def list_erasable_orders(self, message: v1.ListErasableOrdersRequest) -> v1.OrderIds:
        rows = await self._find(message)
        _require_closed(rows)
        return v1.OrderIds(sorted(row.id for row in rows))

    async def erase_orders(self, message: v1.OrderIds) -> v1.Done:
        async with self._database.transaction() as tx:
            _require_closed(await self._erasure.lock(tx, message.order_ids))
            await self._erasure.erase(tx, message.order_ids)
        return v1.Done()

    async def _find(self, wanted: v1.ListErasableOrdersRequest) -> list[OrderProgress]:
        customer_id = wanted.customer_id
        if wanted.order_id and wanted.whole_customer:
            customer_id = await self._erasure.customer_of(wanted.order_id)
        if not (rows := await self._erasure.find(customer_id, wanted.order_id)):
            raise GRPCError(Status.NOT_FOUND, "there is no such order")
        return rows


def _require_closed(rows: Sequence[OrderProgress]) -> None:
    if still_open := sorted(row.id for row in rows if not actions.is_closed(row.status, row.waiting_for)):
        named = joined([*still_open[:5], phrase("and more") if still_open[5:] else None], ", ")
        which = named if rows[1:] else phrase("this one")
        raise refused(
            phrase(
                "only closed orders can be erased: delivered or cancelled, with no task open and no money owed. "
                "Still open: {orders}",
                orders=which,
            )
        )
