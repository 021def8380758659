from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..decimals import decimal_text
from ..types import UNSET, Unset

T = TypeVar("T", bound="PriceChange")


@_attrs_define
class PriceChange:
    """A SKU as it is now. If it is `withdrawn`, it has no other fields, and you must stop selling it.

    Attributes:
        sku (str):
        withdrawn (bool):
        name (str | Unset):
        gtin (str | Unset):
        unit_price (Decimal | Unset): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals
            than the currency has is an error.
        currency (str | Unset): An ISO 4217 code.
        price_version (str | Unset):
    """

    sku: str
    withdrawn: bool
    name: str | Unset = UNSET
    gtin: str | Unset = UNSET
    unit_price: Decimal | Unset = UNSET
    currency: str | Unset = UNSET
    price_version: str | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        sku = self.sku

        withdrawn = self.withdrawn

        name = self.name

        gtin = self.gtin

        unit_price = decimal_text(self.unit_price)

        currency = self.currency

        price_version = self.price_version

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "sku": sku,
                "withdrawn": withdrawn,
            }
        )
        if name is not UNSET:
            field_dict["name"] = name
        if gtin is not UNSET:
            field_dict["gtin"] = gtin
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
        sku = d.pop("sku")

        withdrawn = d.pop("withdrawn")

        name = d.pop("name", UNSET)

        gtin = d.pop("gtin", UNSET)

        _unit_price = d.pop("unitPrice", UNSET)
        unit_price: Decimal | Unset
        if isinstance(_unit_price, Unset):
            unit_price = UNSET
        else:
            unit_price = Decimal(_unit_price)

        currency = d.pop("currency", UNSET)

        price_version = d.pop("priceVersion", UNSET)

        price_change = cls(
            sku=sku,
            withdrawn=withdrawn,
            name=name,
            gtin=gtin,
            unit_price=unit_price,
            currency=currency,
            price_version=price_version,
        )

        price_change.additional_properties = d
        return price_change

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
