from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.order_event_data import OrderEventData
    from ..models.request_event_data import RequestEventData


T = TypeVar("T", bound="WebhookEvent")


@_attrs_define
class WebhookEvent:
    """A CloudEvent. Only `webhook.test` has no `data`. Answer 2xx to a type that you do not know.

    Attributes:
        specversion (str):
        id (str):
        source (str):
        type_ (str): An `EventType`, or `webhook.test`. New values may appear.
        subject (str): The order's id, or with `request.updated` the request's.
        time (datetime.datetime):
        datacontenttype (str):
        correlationid (str): That of the request which placed the order.
        traceparent (str | Unset):
        partnerid (str | Unset):
        data (OrderEventData | RequestEventData | Unset):
    """

    specversion: str
    id: str
    source: str
    type_: str
    subject: str
    time: datetime.datetime
    datacontenttype: str
    correlationid: str
    traceparent: str | Unset = UNSET
    partnerid: str | Unset = UNSET
    data: OrderEventData | RequestEventData | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.order_event_data import OrderEventData  # noqa: PLC0415

        specversion = self.specversion

        id = self.id

        source = self.source

        type_ = self.type_

        subject = self.subject

        time = self.time.isoformat()

        datacontenttype = self.datacontenttype

        correlationid = self.correlationid

        traceparent = self.traceparent

        partnerid = self.partnerid

        data: dict[str, Any] | Unset
        if isinstance(self.data, Unset):
            data = UNSET
        elif isinstance(self.data, OrderEventData):
            data = self.data.to_dict()
        else:
            data = self.data.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "specversion": specversion,
                "id": id,
                "source": source,
                "type": type_,
                "subject": subject,
                "time": time,
                "datacontenttype": datacontenttype,
                "correlationid": correlationid,
            }
        )
        if traceparent is not UNSET:
            field_dict["traceparent"] = traceparent
        if partnerid is not UNSET:
            field_dict["partnerid"] = partnerid
        if data is not UNSET:
            field_dict["data"] = data

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.order_event_data import OrderEventData  # noqa: PLC0415
        from ..models.request_event_data import RequestEventData  # noqa: PLC0415

        d = dict(src_dict)
        specversion = d.pop("specversion")

        id = d.pop("id")

        source = d.pop("source")

        type_ = d.pop("type")

        subject = d.pop("subject")

        time = datetime.datetime.fromisoformat(d.pop("time"))

        datacontenttype = d.pop("datacontenttype")

        correlationid = d.pop("correlationid")

        traceparent = d.pop("traceparent", UNSET)

        partnerid = d.pop("partnerid", UNSET)

        def _parse_data(data: object) -> OrderEventData | RequestEventData | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                data_type_0 = OrderEventData.from_dict(data)

                return data_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, dict):
                raise TypeError()
            data_type_1 = RequestEventData.from_dict(data)

            return data_type_1

        data = _parse_data(d.pop("data", UNSET))

        webhook_event = cls(
            specversion=specversion,
            id=id,
            source=source,
            type_=type_,
            subject=subject,
            time=time,
            datacontenttype=datacontenttype,
            correlationid=correlationid,
            traceparent=traceparent,
            partnerid=partnerid,
            data=data,
        )

        webhook_event.additional_properties = d
        return webhook_event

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
