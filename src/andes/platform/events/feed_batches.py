"""Carries many of a feed's rows in one event, in exactly the place that they would have had as single events.

A batch goes on its rows' own topic, and the relay splits it so that each part holds the rows of one partition. So it
keeps its order with each later change of those rows, and with the feed's progress, which goes to every partition.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b
from itertools import groupby
from typing import Any, cast

from pydantic_core import from_json, to_json

from andes.platform.events import envelope
from andes.platform.events.copies import CopyEncoder
from andes.platform.events.envelope import Data, Event
from andes.platform.events.transport import LARGEST_BATCH_BYTES, Message
from andes.platform.runtime.loops import paced
from andes_contracts import events, topics
from andes_contracts.base import Model

# For fewer rows than this, a batch and its copies would save little.
FEWEST_ROWS = 50
MOST_ROWS = 500

_Batch = events.RawRecordBatch | events.ProductBatch | events.PriceBatch | events.StockLevelBatch
_BATCH_OF: dict[type[Model], type[_Batch]] = {
    events.RawRecord: events.RawRecordBatch,
    events.ProductChanged: events.ProductBatch,
    events.PriceChanged: events.PriceBatch,
    events.StockLevelChanged: events.StockLevelBatch,
}
_KEY_FIELDS = {name: topic.key for topic in topics.ALL for name in topic.events}
# An event as JSON gives it.
_Document = dict[str, Any]
# See `Transport.partitions_for`.
PartitionsFor = Callable[[str, Sequence[str]], Awaitable[list[int]]]


def is_batch(message: Message) -> bool:
    return message.payload.startswith(b'{"rowtype":')


def encode(changes: Iterable[Model], source: str, now: datetime) -> Iterator[Message]:
    """Keeps their order. Each long run of one kind becomes batches, and the rest stay single."""
    for _, run in groupby(changes, type):
        rows = list(run)
        for start in range(0, len(rows), MOST_ROWS):
            yield from _encode_run(rows[start : start + MOST_ROWS], source, now)


def _encode_run(rows: Sequence[Model], source: str, now: datetime) -> Iterator[Message]:
    kind = type(rows[0])
    if kind not in _BATCH_OF or len(rows) < FEWEST_ROWS:
        yield from (envelope.encode(row, source, now) for row in rows)
        return
    # A batch's other fields are those that give its topic and its key, and it takes them from its first row.
    batch = _BATCH_OF[kind].model_validate(vars(rows[0]) | {"rows": rows})
    message = envelope.encode(batch, source, now, rowtype=envelope.type_name(kind))
    if len(message.payload) <= LARGEST_BATCH_BYTES:
        yield message
    else:
        yield from _encode_run(rows[: len(rows) // 2], source, now)
        yield from _encode_run(rows[len(rows) // 2 :], source, now)


async def for_publishing(message: Message, partitions_for: PartitionsFor) -> list[Message]:
    """What the relay publishes for a batch: for each partition, the copies of its rows, and a batch of those rows."""
    messages = []
    for part in await _parts(message, partitions_for):
        messages += [copy async for copy in paced(_copies(message.topic, part))]
        messages.append(Message(message.topic, part["subject"], to_json(part)))
    return messages


async def repartitioned(messages: Iterable[Message], partitions_for: PartitionsFor) -> list[Message]:
    """For published messages that move to another transport. Their batches are split again, and get no new copies."""
    moved = []
    for message in messages:
        if is_batch(message):
            parts = await _parts(message, partitions_for)
            moved += [Message(message.topic, part["subject"], to_json(part)) for part in parts]
        else:
            moved.append(message)
    return moved


async def _parts(message: Message, partitions_for: PartitionsFor) -> list[_Document]:
    batch = from_json(message.payload)
    key_field = _KEY_FIELDS[batch["type"]]
    keys = [row[key_field] for row in batch["data"]["rows"]]
    positions = defaultdict[int, list[int]](list)
    for position, partition in enumerate(await partitions_for(message.topic, keys)):
        positions[partition].append(position)
    return [batch] if len(positions) == 1 else [_part(batch, each, key_field) for each in positions.values()]


def _part(batch: _Document, positions: list[int], key_field: str) -> _Document:
    rows = [batch["data"]["rows"][position] for position in positions]
    key = rows[0][key_field]
    # The id depends on which rows these are. If a topic gains partitions before a batch is published again, a part with
    # other rows must not be dropped as a repeat.
    part_id = f"{batch['id']}.{blake2b(to_json(positions), digest_size=6).hexdigest()}"
    return batch | {"id": part_id, "subject": key, "data": batch["data"] | {key_field: key, "rows": rows}}


def _copies(address: str, batch: _Document) -> Iterator[Message]:
    shared = {name: value for name, value in batch.items() if name not in ("rowtype", "id", "subject", "data")}
    encoder = CopyEncoder(address, batch["id"], shared | {"type": batch["rowtype"]})
    key_field = _KEY_FIELDS[batch["type"]]
    for number, row in enumerate(batch["data"]["rows"]):
        yield encoder.encode(row[key_field], number, row)


def copies_of(message: Message) -> list[Message]:
    """The copies that were published with a batch, byte for byte. There are none if it is damaged."""
    try:
        copies = list(_copies(message.topic, from_json(message.payload)))
    except (ValueError, LookupError, TypeError):
        return []
    return [replace(message, key=copy.key, payload=copy.payload) for copy in copies]


def unpacked(received: Iterable[Event[Data]]) -> Iterator[Event[Data]]:
    """Puts each batch's rows in its place, so that a handler sees only single events."""
    for event in received:
        if isinstance(event.data, _Batch):
            for row in event.data.rows:
                yield Event(event.source, event.id, event.time, event.trace, cast(Data, row), event.message)
        else:
            yield event
