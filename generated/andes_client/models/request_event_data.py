from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="RequestEventData")


@_attrs_define
class RequestEventData:
    """The request as it was just after a `request.updated`.

    Attributes:
        request_id (str):
        type_ (str):
        state (str):
        status (str): `RUNNING`: the layer is at work on it. `WAITING`: it needs an event, from you or from staff.
            `STUCK`: it waits for an operator. `COMPLETED`: its `state` is the outcome. `ABANDONED`: an operator ended it.
            New values may appear.
        sequence (int): Grows with each event of the request.
        order_id (str | Unset):
    """

    request_id: str
    type_: str
    state: str
    status: str
    sequence: int
    order_id: str | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        request_id = self.request_id

        type_ = self.type_

        state = self.state

        status = self.status

        sequence = self.sequence

        order_id = self.order_id

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "requestId": request_id,
                "type": type_,
                "state": state,
                "status": status,
                "sequence": sequence,
            }
        )
        if order_id is not UNSET:
            field_dict["orderId"] = order_id

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        request_id = d.pop("requestId")

        type_ = d.pop("type")

        state = d.pop("state")

        status = d.pop("status")

        sequence = d.pop("sequence")

        order_id = d.pop("orderId", UNSET)

        request_event_data = cls(
            request_id=request_id,
            type_=type_,
            state=state,
            status=status,
            sequence=sequence,
            order_id=order_id,
        )

        request_event_data.additional_properties = d
        return request_event_data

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
