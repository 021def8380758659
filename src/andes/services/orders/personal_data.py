"""Who an order is for. It is encrypted at rest, and leaves only for the OMS and by an audited reveal."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from andes.platform.crypto.encryption import Keyring
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes_contracts.models import Address, Customer, OrderRequest


class PersonalData(BaseModel):
    customer: Customer
    address: Address | None = None
    # The addresses that changes have asked for, by change id. An address takes effect when its change is DONE on the
    # order, so nothing has to be written here when the OMS agrees.
    new_addresses: dict[str, Address] | None = None

    @classmethod
    def of(cls, request: OrderRequest) -> Self:
        email, phone = request.customer.email, request.customer.phone
        tidied = {"email": _tidy_email(email or "") or None, "phone": _as_typed(phone or "") or None}
        address = request.fulfillment.address and _without_coordinates(request.fulfillment.address)
        return cls(customer=request.customer.model_copy(update=tidied), address=address)

    def after(self, changes: Sequence[OrderChange]) -> Self:
        """With the address of the last change that is done, and only those new addresses that are still undecided."""
        asked = self.new_addresses or {}
        done = [asked[each.id] for each in changes if each.id in asked and each.status is ChangeStatus.DONE]
        undecided = {each.id: asked[each.id] for each in changes if each.id in asked and each.is_open}
        return self.model_copy(update={"address": (self.address, *done)[-1], "new_addresses": undecided or None})

    def with_new_address(self, change_id: str, address: Address) -> Self:
        asked = (self.new_addresses or {}) | {change_id: _without_coordinates(address)}
        return self.model_copy(update={"new_addresses": asked})

    def encrypt(self, keyring: Keyring, order_id: str) -> bytes:
        return keyring.encrypt(self.model_dump_json(exclude_none=True).encode(), order_id)

    @classmethod
    def decrypt(cls, stored: bytes, keyring: Keyring, order_id: str) -> Self:
        return cls.model_validate_json(keyring.decrypt(stored, order_id))


def _without_coordinates(address: Address) -> Address:
    """Drops the coordinates, which are needed only to choose the order's locations."""
    return address.model_copy(update={"latitude": None, "longitude": None})


def _as_typed(pasted: str) -> str:
    """Removes the direction marks and no-break spaces that pasted text can contain, since an OMS may refuse them."""
    spaced = (" " if character.isspace() else character for character in pasted)
    return "".join(character for character in spaced if unicodedata.category(character) not in ("Cc", "Cf")).strip()


def _tidy_email(pasted: str) -> str:
    """Tidies an email, unless the result would break the contract by having an inner space or an empty half."""
    typed = _as_typed(pasted)
    return typed if re.fullmatch("[^ @]+@[^ @]+", typed) else pasted.strip("\t\n\r ")
