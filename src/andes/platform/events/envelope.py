"""Typed events to and from CloudEvents, each in one pass. The tests read them back with the CloudEvents SDK."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError
from pydantic_core import to_json

from andes.platform.events.transport import Message
from andes.platform.runtime.ids import unique_hex
from andes.platform.telemetry import trace
from andes.platform.telemetry.trace import Trace
from andes.shared.errors import UserError
from andes.shared.phrases import phrase
from andes_contracts import topics
from andes_contracts.base import Model
from andes_contracts.topics import Topic

Data = TypeVar("Data", bound=Model, covariant=True)

_Name = Annotated[str, Field(min_length=1)]
_HOME = {model: (topic, name) for topic in topics.ALL for name, model in topic.events.items()}


class Undeliverable(UserError):
    """A message that no retry will help."""


@dataclass(frozen=True, slots=True)
class Event(Generic[Data]):
    source: str
    id: str
    time: datetime
    trace: Trace
    data: Data
    message: Message


class _Envelope(BaseModel):
    specversion: Literal["1.0"] = "1.0"
    id: _Name
    source: _Name
    type: str
    time: AwareDatetime = Field(strict=True, default_factory=lambda: datetime.now(UTC))
    # These extensions may have any type, so that a malformed one loses only the trace, and not the event.
    correlationid: object = ""
    traceparent: object = None
    partnerid: object = None
    data: object = None


def type_name(kind: type[Model]) -> str:
    return _HOME[kind][1]


def attributes(kind: type[Model], source: str, now: datetime, following: Trace) -> dict[str, object]:
    """All of an event but its id, its key and its data."""
    event: dict[str, object] = {
        "specversion": "1.0",
        "source": f"/andes/{source}",
        "type": type_name(kind),
        "time": now,
        "datacontenttype": "application/json",
        "correlationid": following.correlation_id,
        "traceparent": following.traceparent,
    }
    if following.partner_id is not None:
        event["partnerid"] = following.partner_id
    return event


def encode(data: Model, source: str, now: datetime, **extensions: str) -> Message:
    """The extension attributes come first, so that a reader can look for one without decoding the event."""
    topic, _ = _HOME[type(data)]
    key: str | None = getattr(data, topic.key, None)
    event = extensions | attributes(type(data), source, now, trace.current())
    # The id sorts by time, which keeps the consumers' index of ids compact.
    event["id"] = f"{time.time_ns():x}{unique_hex(16)}"
    if key is not None:
        event["subject"] = key
    event["data"] = data
    return Message(topic.address.format_map(vars(data)), key, to_json(event, exclude_none=True))


def decode(topic: Topic[Data], message: Message) -> Event[Data]:
    try:
        event = _Envelope.model_validate_json(message.payload)
    except ValidationError:
        raise Undeliverable(phrase("not a CloudEvent in JSON")) from None
    if event.type not in topic.events:
        raise Undeliverable(phrase("an event type that this topic does not have"))
    try:
        data = topic.events[event.type].model_validate(event.data, by_name=False)
    except ValidationError as error:
        fields = sorted({".".join(map(str, ("data", *detail["loc"]))) for detail in error.errors()})
        raise Undeliverable(phrase("invalid {fields}", fields=", ".join(fields[:5]))) from None
    partner_id = str(event.partnerid) if event.partnerid else None
    following = trace.continue_from(str(event.correlationid or ""), str(event.traceparent), partner_id)
    return Event(event.source, event.id, event.time, following, data, message)
