"""Decodes Debezium's change events, as Kafka Connect's JSON converter writes them with their schemas."""

import json
from base64 import b64decode
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from andes.adapters.kit import repository
from andes.adapters.sources import values
from andes.adapters.sources.port import Selection, SourceRow

# What Debezium sends for a large value that an update left alone.
UNCHANGED = "__debezium_unavailable_value"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DATES = ("io.debezium.time.Date", "org.apache.kafka.connect.data.Date")
# These stand for a time with no zone, counted from 1970 as if it were in UTC. Each value is its units in a second.
_LOCAL_TIMES = {
    "io.debezium.time.Timestamp": 10**3,
    "org.apache.kafka.connect.data.Timestamp": 10**3,
    "io.debezium.time.MicroTimestamp": 10**6,
    "io.debezium.time.NanoTimestamp": 10**9,
}
# These have no zone either, although their text ends in Z.
_LOCAL_TEXTS = ("io.debezium.time.IsoDate", "io.debezium.time.IsoTimestamp")


class Unreadable(Exception):
    """The message says why, and quotes no data."""


class ChangeEvent(NamedTuple):
    # c, u and d for a change; r for a row of a snapshot; t for a truncation.
    op: str
    # A hash of the row's primary key.
    id: bytes
    # None for a deletion.
    row: SourceRow | None
    # When the database made the change, and when the connector sent it, each on its own clock.
    made_at: datetime
    sent_at: datetime
    # For a row of a snapshot: true, incremental, or a word that begins with first or last.
    marker: str = ""
    # The mapped columns that the table did not have.
    lacks: tuple[str, ...] = ()

    @property
    def is_tombstone(self) -> bool:
        return self.made_at == _EPOCH


class Heartbeat(NamedTuple):
    sent_at: datetime
    # How far the connector had read the database's log. Only a change in a heartbeat table tells that.
    log_read_until: datetime | None


def decode(key: bytes | None, value: bytes | None, written_at: datetime, selection: Selection) -> ChangeEvent | None:
    """Returns None for a message that changes no row. `written_at` is the Kafka record's own time."""
    try:
        schema, payload = _schema_and_payload(value) if value else ({}, None)
        if payload is None:
            # A tombstone follows each deletion. Once the topic is compacted, it is all that is left of it.
            return ChangeEvent("d", _id_of(key), None, _EPOCH, written_at)
        op, source = payload["op"], payload["source"]
        made_at, sent_at = _time_in(source), _time_in(payload)
        if op == "t":
            return ChangeEvent(op, b"", None, made_at, sent_at)
        if op == "d":
            return ChangeEvent(op, _id_of(key), None, made_at, sent_at)
        if op not in ("c", "u", "r"):
            return None
        (table,) = (field["fields"] for field in schema["fields"] if field["field"] == "after")
        columns = {field["field"]: field for field in table}
        wanted = [name for name in columns if name in selection.names or (selection.also and selection.also(name))]
        row = values.row_of((name, _value(columns[name], payload["after"].get(name))) for name in wanted)
        lacks = tuple(name for name in selection.names if name not in columns)
        return ChangeEvent(op, _id_of(key), row, made_at, sent_at, str(source.get("snapshot")).lower(), lacks)
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError):
        raise Unreadable("it is not a whole change event; do not flatten events with ExtractNewRecordState") from None


def decode_heartbeat(value: bytes | None) -> Heartbeat | None:
    """Reads one of Debezium's own heartbeats, or a change to a heartbeat table."""
    try:
        payload = _schema_and_payload(value)[1] if value else None
        if payload is None or payload.get("op") == "r":
            return None
        return Heartbeat(_time_in(payload), _time_in(payload["source"]) if "op" in payload else None)
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError):
        raise Unreadable("it is neither a heartbeat nor a change event") from None


def _schema_and_payload(message: bytes) -> tuple[Any, Any]:
    try:
        document = json.loads(message, parse_float=Decimal)
    except ValueError:
        raise Unreadable("it is not JSON; use org.apache.kafka.connect.json.JsonConverter") from None
    if not isinstance(document, dict) or document.keys() != {"schema", "payload"}:
        # Without the schema, a decimal's bytes or a date's number of days could pass for a plain number.
        raise Unreadable("it has no schema; set value.converter.schemas.enable to true")
    return document["schema"], document["payload"]


def _id_of(key: bytes | None) -> bytes:
    try:
        document = json.loads(key or "null")
    except ValueError:
        raise Unreadable("its key is not JSON; use org.apache.kafka.connect.json.JsonConverter") from None
    payload = (
        document["payload"] if isinstance(document, dict) and document.keys() == {"schema", "payload"} else document
    )
    if payload is None:
        raise Unreadable("it has no key; give the table a primary key, or set message.key.columns")
    return repository.row_id([json.dumps(payload, sort_keys=True)])


def _time_in(block: Mapping[str, Any]) -> datetime:
    return _EPOCH + timedelta(microseconds=block.get("ts_us") or block["ts_ms"] * 1000)


def _value(schema: Mapping[str, Any], value: Any) -> object:
    name = schema.get("name", "")
    if value is None:
        return None
    if name == "org.apache.kafka.connect.data.Decimal":
        # It is a plain number if the converter's decimal.format is NUMERIC.
        return _decimal(value, int(schema["parameters"]["scale"])) if isinstance(value, str) else value
    if name == "io.debezium.data.VariableScaleDecimal":
        return _decimal(value["value"], value["scale"])
    if name in _DATES:
        return _local_time(value * 86_400 * 10**6).date()
    if name in _LOCAL_TIMES:
        return _local_time(value * 10**6 // _LOCAL_TIMES[name])
    if name in _LOCAL_TEXTS:
        return value.removesuffix("Z")
    if schema["type"] in ("float", "double"):
        return float(value)
    return b64decode(value) if schema["type"] == "bytes" else value


def _decimal(encoded: str, scale: int) -> Decimal:
    """The digits come as one big-endian number in two's complement."""
    return Decimal(f"{int.from_bytes(b64decode(encoded), signed=True)}e{-scale}")


def _local_time(microseconds: int) -> datetime:
    try:
        return _EPOCH.replace(tzinfo=None) + timedelta(microseconds=microseconds)
    except OverflowError:
        # The value is beyond Python's dates, as a database's "infinity" is.
        return datetime.max if microseconds > 0 else datetime.min  # noqa: DTZ901
