"""Typed events to and from CloudEvents."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from cloudevents.core.exceptions import BaseCloudEventException
from cloudevents.core.formats.json import JSONFormat
from cloudevents.core.v1.event import CloudEvent
from pydantic import ValidationError

from andes.messaging.transport import Message
from andes.runtime.faults import Mistake
from andes.runtime.ids import new_id
from andes.telemetry import trace
from andes.telemetry.trace import Trace
from andes_contracts import topics
from andes_contracts.base import Model
from andes_contracts.topics import Topic

Data = TypeVar("Data", bound=Model, covariant=True)

_FORMAT = JSONFormat()
_HOME = {model: (topic, name) for topic in topics.ALL for name, model in topic.events.items()}


class Undeliverable(Mistake):
    """A message that no retry will help."""


@dataclass(frozen=True, slots=True)
class Event(Generic[Data]):
    source: str
    id: str
    time: datetime
    trace: Trace
    data: Data
    message: Message


def encode(data: Model, source: str, now: datetime) -> Message:
    topic, type_name = _HOME[type(data)]
    key: str | None = getattr(data, topic.key, None)
    following = trace.current()
    attributes = {
        "id": new_id(),
        "source": f"/andes/{source}",
        "type": type_name,
        "subject": key,
        "time": now,
        "datacontenttype": "application/json",
        "correlationid": following.correlation_id,
        "traceparent": following.traceparent,
        "partnerid": following.partner_id,
    }
    event = CloudEvent(
        {name: value for name, value in attributes.items() if value is not None},
        data.model_dump(mode="json", exclude_none=True),
    )
    return Message(topic.address.format_map(vars(data)), key, _FORMAT.write(event))


def decode(topic: Topic[Data], message: Message) -> Event[Data]:
    try:
        event = _FORMAT.read(_require_identity, message.payload)
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError, BaseCloudEventException):
        raise Undeliverable("not a CloudEvent in JSON") from None
    if event.get_type() not in topic.events:
        raise Undeliverable("an event type that this topic does not have")
    try:
        data = topic.events[event.get_type()].model_validate(event.get_data(), by_name=False)
    except ValidationError as error:
        fields = sorted({".".join(map(str, ("data", *detail["loc"]))) for detail in error.errors()})
        raise Undeliverable(f"invalid {', '.join(fields[:5])}") from None
    attributes = event.get_attributes()
    following = trace.continue_from(str(attributes.get("correlationid", "")), str(attributes.get("traceparent")))
    if partner_id := attributes.get("partnerid"):
        following = following._replace(partner_id=str(partner_id))
    return Event(event.get_source(), event.get_id(), attributes["time"], following, data, message)


def _require_identity(attributes: dict[str, object], data: dict[str, object] | str | bytes | None) -> CloudEvent:
    # The library would make up a missing id, and a repeat would then pass for a new event.
    if "id" not in attributes:
        raise KeyError("id")
    return CloudEvent(attributes, data)
