from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.json_object import JsonObject


T = TypeVar("T", bound="RequestEvent")


@_attrs_define
class RequestEvent:
    """An event for a request. No `payload` is an empty one.

    Attributes:
        event (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is case-
            sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        payload (JsonObject | Unset): An object whose shape a flow decides. Its numbers are exact.
    """

    event: str
    payload: JsonObject | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        event = self.event

        payload: dict[str, Any] | Unset = UNSET
        if not isinstance(self.payload, Unset):
            payload = self.payload.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "event": event,
            }
        )
        if payload is not UNSET:
            field_dict["payload"] = payload

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.json_object import JsonObject  # noqa: PLC0415

        d = dict(src_dict)
        event = d.pop("event")

        _payload = d.pop("payload", UNSET)
        payload: JsonObject | Unset
        if isinstance(_payload, Unset):
            payload = UNSET
        else:
            payload = JsonObject.from_dict(_payload)

        request_event = cls(
            event=event,
            payload=payload,
        )

        return request_event
