from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="LineQuantity")


@_attrs_define
class LineQuantity:
    """Some units of one line of an order.

    Attributes:
        line_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is case-
            sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        quantity (int):
    """

    line_id: str
    quantity: int
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        line_id = self.line_id

        quantity = self.quantity

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "lineId": line_id,
                "quantity": quantity,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        line_id = d.pop("lineId")

        quantity = d.pop("quantity")

        line_quantity = cls(
            line_id=line_id,
            quantity=quantity,
        )

        line_quantity.additional_properties = d
        return line_quantity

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
