from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.delivery_attempt import DeliveryAttempt
    from ..models.webhook_event import WebhookEvent


T = TypeVar("T", bound="Delivery")


@_attrs_define
class Delivery:
    """One event on its way to one subscription. `event` is given only when one delivery is read.

    Attributes:
        delivery_id (str):
        subscription_id (str):
        event_id (str): Its `webhook-id`.
        event_type (str):
        status (str): `FAILED` once its retries are spent, or its subscription is disabled. New values may appear.
        created_at (datetime.datetime):
        attempts (list[DeliveryAttempt]): The last 30, oldest first.
        order_id (str | Unset):
        next_attempt_at (datetime.datetime | Unset):
        event (WebhookEvent | Unset): A CloudEvent. Only `webhook.test` has no `data`. Answer 2xx to a type that you do
            not know.
    """

    delivery_id: str
    subscription_id: str
    event_id: str
    event_type: str
    status: str
    created_at: datetime.datetime
    attempts: list[DeliveryAttempt]
    order_id: str | Unset = UNSET
    next_attempt_at: datetime.datetime | Unset = UNSET
    event: WebhookEvent | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        delivery_id = self.delivery_id

        subscription_id = self.subscription_id

        event_id = self.event_id

        event_type = self.event_type

        status = self.status

        created_at = self.created_at.isoformat()

        attempts = []
        for attempts_item_data in self.attempts:
            attempts_item = attempts_item_data.to_dict()
            attempts.append(attempts_item)

        order_id = self.order_id

        next_attempt_at: str | Unset = UNSET
        if not isinstance(self.next_attempt_at, Unset):
            next_attempt_at = self.next_attempt_at.isoformat()

        event: dict[str, Any] | Unset = UNSET
        if not isinstance(self.event, Unset):
            event = self.event.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "deliveryId": delivery_id,
                "subscriptionId": subscription_id,
                "eventId": event_id,
                "eventType": event_type,
                "status": status,
                "createdAt": created_at,
                "attempts": attempts,
            }
        )
        if order_id is not UNSET:
            field_dict["orderId"] = order_id
        if next_attempt_at is not UNSET:
            field_dict["nextAttemptAt"] = next_attempt_at
        if event is not UNSET:
            field_dict["event"] = event

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.delivery_attempt import DeliveryAttempt  # noqa: PLC0415
        from ..models.webhook_event import WebhookEvent  # noqa: PLC0415

        d = dict(src_dict)
        delivery_id = d.pop("deliveryId")

        subscription_id = d.pop("subscriptionId")

        event_id = d.pop("eventId")

        event_type = d.pop("eventType")

        status = d.pop("status")

        created_at = datetime.datetime.fromisoformat(d.pop("createdAt"))

        attempts = []
        _attempts = d.pop("attempts")
        for attempts_item_data in _attempts:
            attempts_item = DeliveryAttempt.from_dict(attempts_item_data)

            attempts.append(attempts_item)

        order_id = d.pop("orderId", UNSET)

        _next_attempt_at = d.pop("nextAttemptAt", UNSET)
        next_attempt_at: datetime.datetime | Unset
        if isinstance(_next_attempt_at, Unset):
            next_attempt_at = UNSET
        else:
            next_attempt_at = datetime.datetime.fromisoformat(_next_attempt_at)

        _event = d.pop("event", UNSET)
        event: WebhookEvent | Unset
        if isinstance(_event, Unset):
            event = UNSET
        else:
            event = WebhookEvent.from_dict(_event)

        delivery = cls(
            delivery_id=delivery_id,
            subscription_id=subscription_id,
            event_id=event_id,
            event_type=event_type,
            status=status,
            created_at=created_at,
            attempts=attempts,
            order_id=order_id,
            next_attempt_at=next_attempt_at,
            event=event,
        )

        delivery.additional_properties = d
        return delivery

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
