from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..decimals import decimal_text

T = TypeVar("T", bound="Charge")


@_attrs_define
class Charge:
    """Something that an order pays for besides its goods.

    Attributes:
        type_ (str): As sent, such as `SHIPPING`.
        amount (Decimal): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than the
            currency has is an error.
        tax (Decimal): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than the
            currency has is an error.
    """

    type_: str
    amount: Decimal
    tax: Decimal
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        type_ = self.type_

        amount = decimal_text(self.amount)

        tax = decimal_text(self.tax)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "type": type_,
                "amount": amount,
                "tax": tax,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        type_ = d.pop("type")

        amount = Decimal(d.pop("amount"))

        tax = Decimal(d.pop("tax"))

        charge = cls(
            type_=type_,
            amount=amount,
            tax=tax,
        )

        charge.additional_properties = d
        return charge

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
