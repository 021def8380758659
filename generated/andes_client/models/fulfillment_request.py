from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

from ..models.fulfillment_request_type import (
    FulfillmentRequestType,
    check_fulfillment_request_type,
)
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.address import Address


T = TypeVar("T", bound="FulfillmentRequest")


@_attrs_define
class FulfillmentRequest:
    """Where the goods come from and go to. `PICKUP` needs a `storeId`. `DELIVERY` needs an address, and without a
    `storeId` the layer chooses among the locations that ship and that your token allows.

        Attributes:
            type_ (FulfillmentRequestType):
            store_id (str | Unset): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is
                case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
            address (Address | Unset): Where to deliver. Give both `latitude` and `longitude`, or neither. They serve only
                to choose the nearest locations, and are not kept.
    """

    type_: FulfillmentRequestType
    store_id: str | Unset = UNSET
    address: Address | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        type_: str = self.type_

        store_id = self.store_id

        address: dict[str, Any] | Unset = UNSET
        if not isinstance(self.address, Unset):
            address = self.address.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "type": type_,
            }
        )
        if store_id is not UNSET:
            field_dict["storeId"] = store_id
        if address is not UNSET:
            field_dict["address"] = address

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.address import Address  # noqa: PLC0415

        d = dict(src_dict)
        type_ = check_fulfillment_request_type(d.pop("type"))

        store_id = d.pop("storeId", UNSET)

        _address = d.pop("address", UNSET)
        address: Address | Unset
        if isinstance(_address, Unset):
            address = UNSET
        else:
            address = Address.from_dict(_address)

        fulfillment_request = cls(
            type_=type_,
            store_id=store_id,
            address=address,
        )

        return fulfillment_request
