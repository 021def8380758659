"""Publishes an event for each imported row that changed a price or a count, for users' own consumers.

Inventory and pricing say which rows those were, since only they know what a feed has said between two files.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import islice

from pydantic_core import to_jsonable_python

from andes.platform.db.database import Transaction
from andes.platform.events import envelope
from andes.platform.events.copies import CopyEncoder
from andes.platform.events.envelope import Event
from andes.platform.events.transport import Message
from andes.platform.host import Host
from andes.platform.runtime.loops import paced
from andes.shared.periods import utc_text
from andes_contracts import topics
from andes_contracts.base import Model
from andes_contracts.events import (
    PriceBatchApplied,
    PriceChanged,
    PriceWithdrawn,
    ProductListed,
    RawRecord,
    StockBatchApplied,
    StockLevelChanged,
)

_PUBLISHED_AT_ONCE = 500


class Copies:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def publish(self, _: Transaction, events: list[Event[topics.FileChangesData]]) -> None:
        """Publishes without the outbox. After a failure the batch is delivered again, and gives the same event ids."""
        for event in events:
            batch, copier = event.data, _Copier(self._host, event)
            copies = copier.counts(batch) if isinstance(batch, StockBatchApplied) else copier.prices(batch)
            while some := [copy async for copy in paced(islice(copies, _PUBLISHED_AT_ONCE))]:
                await self._host.transport.publish(some)


class _Copier:
    def __init__(self, host: Host, event: Event[topics.FileChangesData]) -> None:
        self._source, self._now, self._event = host.name, host.clock.now(), event
        self._as_of = to_jsonable_python(event.data.as_of)
        address = topics.RAW.address.format(system=host.name, entity=event.data.entity)
        self._raw_rows = self._encoder(replace(topics.RAW, address=address), RawRecord)

    def counts(self, batch: StockBatchApplied) -> Iterator[Message]:
        rows, levels = batch.rows, self._encoder(topics.STOCK_LEVELS, StockLevelChanged)
        for sku, store, on_hand, buffer, sequence in zip(
            rows.skus, rows.location_ids, rows.on_hand, rows.safety_buffers, rows.sequences, strict=True
        ):
            fields = {"sku": sku, "store": store, "on_hand": str(on_hand)}
            level = {"sku": sku, "locationId": store, "onHand": on_hand, "wmsAsOf": self._as_of, "sequence": sequence}
            if buffer is not None:
                fields["safety_buffer"], level["safetyBuffer"] = str(buffer), buffer
            yield self._raw_row(sku, sequence, fields)
            yield levels.encode(sku, sequence, level)

    def prices(self, batch: PriceBatchApplied) -> Iterator[Message]:
        rows = batch.rows
        listed, changed, withdrawn = (
            self._encoder(topics.PRICES, kind) for kind in (ProductListed, PriceChanged, PriceWithdrawn)
        )
        for n, (sku, sequence) in enumerate(zip(rows.skus, rows.sequences, strict=True)):
            scope = _given(channel=rows.channels[n], segment=rows.segments[n])
            start, end, version = _text(rows.valid_from[n]), _text(rows.valid_to[n]), rows.price_versions[n]
            fields = {"sku": sku, **scope, **_given(valid_from=start, valid_to=end), "version": version}
            change = {"sku": sku, **scope, **_given(validFrom=start, validTo=end), "priceVersion": version}
            order = {"changedAt": self._as_of, "sequence": sequence}
            if (price := rows.unit_prices[n]) is None:
                yield self._raw_row(sku, sequence, fields | {"withdraw": "t"})
                yield withdrawn.encode(sku, sequence, change | order)
                continue
            name, currency, is_correction = rows.names[n], rows.currencies[n], rows.corrections[n]
            fields |= _given(price=price, currency=currency, name=name, correction="t" if is_correction else None)
            terms = {"unitPrice": price, "currency": currency, "correction": is_correction}
            yield self._raw_row(sku, sequence, fields)
            yield listed.encode(sku, sequence, _given(sku=sku, name=name))
            yield changed.encode(sku, sequence, change | terms | order)

    def _raw_row(self, sku: str, sequence: int, fields: Mapping[str, str]) -> Message:
        record = {
            "system": self._source,
            "entity": self._event.data.entity,
            "key": sku,
            "fields": fields,
            "deleted": False,
            "changedAt": self._as_of,
            "doubtfulTime": False,
            "sequence": sequence,
        }
        return self._raw_rows.encode(sku, sequence, record)

    def _encoder(self, topic: topics.Topic[Model], kind: type[Model]) -> CopyEncoder:
        attributes = envelope.attributes(kind, self._source, self._now, self._event.trace)
        return CopyEncoder(topic.address, self._event.data.import_id, attributes)


def _given(**fields: str | None) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value is not None}


def _text(moment: datetime | None) -> str | None:
    return utc_text(moment) if moment else None
