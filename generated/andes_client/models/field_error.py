from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..decimals import decimal_text
from ..types import UNSET, Unset

T = TypeVar("T", bound="FieldError")


@_attrs_define
class FieldError:
    """What is wrong with one field.

    Attributes:
        field (str): A path like `lines[0].quantity`, a parameter's name, or `body`.
        code (str): A key of `x-field-problems`. New values may appear.
        message (str):
        pointer (str | Unset): With `INVALID_FLOW`: where in the definition. `code` is then the validator's.
        available (int | Unset): With `INSUFFICIENT_STOCK`: what you can order of this SKU.
        unit_price (Decimal | Unset): With `PRICE_MISMATCH`: the current price.
        currency (str | Unset): With `PRICE_MISMATCH`: its currency.
        price_version (str | Unset): With `PRICE_MISMATCH`: its version.
    """

    field: str
    code: str
    message: str
    pointer: str | Unset = UNSET
    available: int | Unset = UNSET
    unit_price: Decimal | Unset = UNSET
    currency: str | Unset = UNSET
    price_version: str | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        field = self.field

        code = self.code

        message = self.message

        pointer = self.pointer

        available = self.available

        unit_price = decimal_text(self.unit_price)

        currency = self.currency

        price_version = self.price_version

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "field": field,
                "code": code,
                "message": message,
            }
        )
        if pointer is not UNSET:
            field_dict["pointer"] = pointer
        if available is not UNSET:
            field_dict["available"] = available
        if unit_price is not UNSET:
            field_dict["unitPrice"] = unit_price
        if currency is not UNSET:
            field_dict["currency"] = currency
        if price_version is not UNSET:
            field_dict["priceVersion"] = price_version

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        field = d.pop("field")

        code = d.pop("code")

        message = d.pop("message")

        pointer = d.pop("pointer", UNSET)

        available = d.pop("available", UNSET)

        _unit_price = d.pop("unitPrice", UNSET)
        unit_price: Decimal | Unset
        if isinstance(_unit_price, Unset):
            unit_price = UNSET
        else:
            unit_price = Decimal(_unit_price)

        currency = d.pop("currency", UNSET)

        price_version = d.pop("priceVersion", UNSET)

        field_error = cls(
            field=field,
            code=code,
            message=message,
            pointer=pointer,
            available=available,
            unit_price=unit_price,
            currency=currency,
            price_version=price_version,
        )

        field_error.additional_properties = d
        return field_error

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
