from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

if TYPE_CHECKING:
    from ..models.json_object import JsonObject


T = TypeVar("T", bound="RequestStart")


@_attrs_define
class RequestStart:
    """A request to start.

    Attributes:
        type_ (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is case-
            sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        data (JsonObject): An object whose shape a flow decides. Its numbers are exact.
    """

    type_: str
    data: JsonObject

    def to_dict(self) -> dict[str, Any]:
        type_ = self.type_

        data = self.data.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "type": type_,
                "data": data,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.json_object import JsonObject  # noqa: PLC0415

        d = dict(src_dict)
        type_ = d.pop("type")

        data = JsonObject.from_dict(d.pop("data"))

        request_start = cls(
            type_=type_,
            data=data,
        )

        return request_start
