from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Address")


@_attrs_define
class Address:
    """Where to deliver. Give both `latitude` and `longitude`, or neither. They serve only to choose the nearest locations,
    and are not kept.

        Attributes:
            line1 (str): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an issuer's
                prefix and length, written together or in a card's groups.
            city (str): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an issuer's prefix
                and length, written together or in a card's groups.
            country (str): ISO 3166-1 alpha-2.
            recipient (str | Unset): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an
                issuer's prefix and length, written together or in a card's groups.
            line2 (str | Unset): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an
                issuer's prefix and length, written together or in a card's groups.
            region (str | Unset): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an
                issuer's prefix and length, written together or in a card's groups.
            postal_code (str | Unset): Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an
                issuer's prefix and length, written together or in a card's groups.
            latitude (float | Unset): Degrees north of the equator; negative for south.
            longitude (float | Unset): Degrees east of Greenwich; negative for west.
    """

    line1: str
    city: str
    country: str
    recipient: str | Unset = UNSET
    line2: str | Unset = UNSET
    region: str | Unset = UNSET
    postal_code: str | Unset = UNSET
    latitude: float | Unset = UNSET
    longitude: float | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        line1 = self.line1

        city = self.city

        country = self.country

        recipient = self.recipient

        line2 = self.line2

        region = self.region

        postal_code = self.postal_code

        latitude = self.latitude

        longitude = self.longitude

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "line1": line1,
                "city": city,
                "country": country,
            }
        )
        if recipient is not UNSET:
            field_dict["recipient"] = recipient
        if line2 is not UNSET:
            field_dict["line2"] = line2
        if region is not UNSET:
            field_dict["region"] = region
        if postal_code is not UNSET:
            field_dict["postalCode"] = postal_code
        if latitude is not UNSET:
            field_dict["latitude"] = latitude
        if longitude is not UNSET:
            field_dict["longitude"] = longitude

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        line1 = d.pop("line1")

        city = d.pop("city")

        country = d.pop("country")

        recipient = d.pop("recipient", UNSET)

        line2 = d.pop("line2", UNSET)

        region = d.pop("region", UNSET)

        postal_code = d.pop("postalCode", UNSET)

        latitude = d.pop("latitude", UNSET)

        longitude = d.pop("longitude", UNSET)

        address = cls(
            line1=line1,
            city=city,
            country=country,
            recipient=recipient,
            line2=line2,
            region=region,
            postal_code=postal_code,
            latitude=latitude,
            longitude=longitude,
        )

        return address
