"""The consumers of events that each hold many rows. A row that fails becomes a dead letter by itself."""

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic_core import from_json, to_json

from andes.platform.events import feed_batches
from andes.platform.events.consumer import Consumer, Data
from andes.platform.events.copies import is_copy
from andes.platform.events.transport import Message
from andes.shared import vocabulary
from andes_contracts.base import Model

Columns = TypeVar("Columns", bound=Model)

_LONGEST_REST_SECONDS = 0.5


class BatchConsumer(Consumer[Data]):
    """For a file's batches. Each has a transaction of its own, so that only one batch's rows are locked at a time."""

    async def apply(self, messages: Sequence[Message], *, again: bool = False) -> None:
        for message in messages:
            began = time.monotonic()
            await self._apply([message], again=again)
            # A load works only half of the time. Otherwise it takes every core that it can, and orders queue behind it.
            await asyncio.sleep(min(time.monotonic() - began, _LONGEST_REST_SECONDS))

    async def _set_aside(self, message: Message, error: Exception, *, again: bool) -> None:
        skus = _skus_in(message)
        if len(skus) > 1:
            for half in _halves(message, len(skus) // 2):
                await self._apply([half], again=again)
            return
        if skus and isinstance(sku := skus[0], str) and vocabulary.is_sku(sku):
            # Staff find a dead letter's row by its key.
            message = replace(message, key=sku)
        await super()._set_aside(message, error, again=again)


class CopySkippingConsumer(Consumer[Data]):
    """For a service that takes rows in batches, and so has no use for their copies."""

    async def apply(self, messages: Sequence[Message], *, again: bool = False) -> None:
        if again:
            # The copies are used here, since a dead letter is a copy, and must be cleared if it now succeeds.
            await super().apply(messages, again=True)
        else:
            await self._apply([message for message in messages if not is_copy(message)], again=False)

    async def _set_aside(self, message: Message, error: Exception, *, again: bool) -> None:
        if feed_batches.is_batch(message) and (copies := feed_batches.copies_of(message)):
            await self._apply(copies, again=again)
        else:
            await super()._set_aside(message, error, again=again)


def _skus_in(message: Message) -> list[object]:
    """The SKU of each row of a file's batch, which may be invalid. It is empty if the rows cannot be told apart."""
    try:
        event = from_json(message.payload)
        columns = event["data"]["rows"]
        is_table = all(isinstance(cells, list) and len(cells) == len(columns["skus"]) for cells in columns.values())
        return list(columns["skus"]) if is_table and "id" in event else []
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


def _halves(message: Message, middle: int) -> list[Message]:
    """Each has an id of its own, which is the same if the batch is delivered again, so that it is applied once."""
    event, halves = from_json(message.payload), []
    for number, rows in enumerate((slice(middle), slice(middle, None))):
        data = event["data"] | {"rows": {name: cells[rows] for name, cells in event["data"]["rows"].items()}}
        halves.append(replace(message, payload=to_json(event | {"id": f"{event['id']}.{number}", "data": data})))
    return halves


def only_rows(columns: Columns, positions: Collection[int]) -> Columns:
    """These columns, with only the rows at these positions, in their order in the batch."""
    if all(len(cells) == len(positions) for _, cells in columns):
        return columns
    kept = sorted(positions)
    return columns.model_copy(update={name: [cells[position] for position in kept] for name, cells in columns})
