from __future__ import annotations

import datetime
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..decimals import decimal_text

T = TypeVar("T", bound="Price")


@_attrs_define
class Price:
    """The current price of one SKU.

    Attributes:
        sku (str):
        channel (str):
        unit_price (Decimal): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than
            the currency has is an error.
        currency (str): An ISO 4217 code.
        price_version (str): May be sent back on an order's line.
        as_of (datetime.datetime): The latest moment at which the ERP is known to have held it.
        stale (bool): True when `asOf` is older than the channel's threshold.
    """

    sku: str
    channel: str
    unit_price: Decimal
    currency: str
    price_version: str
    as_of: datetime.datetime
    stale: bool
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        sku = self.sku

        channel = self.channel

        unit_price = decimal_text(self.unit_price)

        currency = self.currency

        price_version = self.price_version

        as_of = self.as_of.isoformat()

        stale = self.stale

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "sku": sku,
                "channel": channel,
                "unitPrice": unit_price,
                "currency": currency,
                "priceVersion": price_version,
                "asOf": as_of,
                "stale": stale,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        sku = d.pop("sku")

        channel = d.pop("channel")

        unit_price = Decimal(d.pop("unitPrice"))

        currency = d.pop("currency")

        price_version = d.pop("priceVersion")

        as_of = datetime.datetime.fromisoformat(d.pop("asOf"))

        stale = d.pop("stale")

        price = cls(
            sku=sku,
            channel=channel,
            unit_price=unit_price,
            currency=currency,
            price_version=price_version,
            as_of=as_of,
            stale=stale,
        )

        price.additional_properties = d
        return price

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
