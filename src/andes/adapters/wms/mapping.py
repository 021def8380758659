"""The settings that map the WMS's tables and columns, and the translation of its rows into events."""

import json
import math
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import NonNegativeFloat, model_validator

from andes.adapters.kit import Fields, Undeliverable
from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.adapters.sources import times
from andes.adapters.sources.port import Selection
from andes.adapters.sources.settings import Fault, Origin, SourceSettings
from andes.adapters.wms.fulfillment_events import FulfillmentEvents
from andes.shared import vocabulary
from andes.shared.phrases import Phrase, phrase
from andes_contracts.events import DeliveryConfirmed, DispatchStarted, ShippedItem, StockLevelChanged

FEED = "wms"
# The raw field that holds a dispatch's lines, as JSON.
LINES = "(lines)"
# The raw field that says how many rows share one SKU and location, if more than one does.
ROWS = "(rows)"
_SETTING = "adapters.wms"


class Stock(Origin):
    sku: str
    location: str
    on_hand: str
    safety_buffer: str | None = None
    # The columns that tell apart the rows of one SKU and location, such as a bin or a lot. Those rows are added up.
    parts: tuple[str, ...] = ()

    @cached_property
    def selection(self) -> Selection:
        columns = self.mapped("sku", "location", "on_hand", "safety_buffer", "updated_at")
        return Selection(
            "stock",
            f"{_SETTING}.stock",
            self,
            columns | {f"parts.{number}": name for number, name in enumerate(self.parts)},
            keys=(self.sku, self.location),
            parts=self.parts,
            counts=tuple(self.mapped("on_hand", "safety_buffer").values()),
        )

    @property
    def raw_fields(self) -> list[str]:
        return [*self.selection.names, ROWS]

    def translate(self, row: Fields) -> Iterator[StockLevelChanged]:
        record, buffer = row.record, self.safety_buffer
        if record.deleted and not self._could_have_a_count(row):
            return
        if rows := row.optional(ROWS):
            # The summary leaves the number out, because two rows with one key are the same fault as three.
            summary = str(self._repeated_key(rows="")).lstrip()
            raise FaultyRow(RowFault.REPEATED_COUNT, self._repeated_key(rows), summary=summary)
        yield StockLevelChanged(
            sku=row.sku(self.sku),
            location_id=row.identifier(self.location),
            # Warehouses do count below zero, and then there is nothing to sell. Nor can part of a unit be sold.
            on_hand=0 if record.deleted else max(0, math.floor(row.number(self.on_hand))),
            safety_buffer=math.ceil(row.number(buffer)) if buffer and row.optional(buffer) else None,
            feed=FEED,
            wms_as_of=record.changed_at,
            sequence=record.sequence,
            doubtful_time=record.doubtful_time or None,
        )

    def _repeated_key(self, rows: str) -> Phrase:
        if self.parts:
            return phrase(
                "{rows} rows have the same SKU and location, and two have the same {columns}: delete the "
                "duplicates, or add the column that tells them apart to stock.parts",
                rows=rows,
                columns=", ".join(self.parts),
            )
        return phrase(
            "{rows} rows have the same SKU and location ({sku}, {location}): delete the duplicates, or name "
            "the bin's or lot's column in stock.parts",
            rows=rows,
            sku=self.sku,
            location=self.location,
        )

    def _could_have_a_count(self, row: Fields) -> bool:
        sku, location = self.selection.subject_of(row.record.fields)
        return vocabulary.is_sku(sku) and vocabulary.is_identifier(location)


class Deliveries(Origin):
    shipment: str
    order: str
    # When the parcel arrived, if that can be earlier than its row. A return window counts from it.
    delivered_at: str | None = None
    # The time zone of `delivered_at`. By default it is the WMS's `time_zone`.
    time_zone: ZoneInfo | None = None

    @property
    def selection(self) -> Selection:
        columns = self.mapped("shipment", "order", "delivered_at", "updated_at")
        return Selection("deliveries", f"{_SETTING}.deliveries", self, columns, (self.shipment,), is_state=False)

    def translate(self, row: Fields) -> Iterator[DeliveryConfirmed]:
        shipment_id = row.identifier(self.shipment)
        yield DeliveryConfirmed(order_id=row.record.key, shipment_id=shipment_id, occurred_at=self._arrival(row))

    def _arrival(self, row: Fields) -> datetime:
        recorded_at = row.record.changed_at
        if not (written := row.optional(self.delivered_at)):
            return recorded_at
        # A date alone means the end of that day.
        if (stamp := times.parse(written) or times.parse(f"{written}T23:59:59")) is None:
            raise Undeliverable(phrase("{field} is not a time", field=self.delivered_at or ""))
        # Some systems write a date such as 1900-01-01 or 9999-12-31 for "not known".
        if not 1970 < stamp.year <= recorded_at.year:
            return recorded_at
        return min(stamp.replace(tzinfo=stamp.tzinfo or self.time_zone), recorded_at).astimezone(UTC)


class DispatchLines(Origin):
    shipment: str
    sku: str
    quantity: str

    @property
    def selection(self) -> Selection:
        return Selection(
            "dispatch lines",
            f"{_SETTING}.dispatches.lines",
            self,
            self.mapped("shipment", "sku", "quantity"),
            keys=(self.shipment,),
            parts=(self.sku,),
            is_state=False,
            is_detail=True,
            counts=(self.quantity,),
        )


class Dispatches(Origin):
    shipment: str
    order: str
    # Where the parcel left from, in the codes of the stock table.
    location: str | None = None
    carrier: str | None = None
    tracking_number: str | None = None
    lines: DispatchLines
    # How long after a dispatch the WMS's counts are sure to show it.
    posting_lag_seconds: NonNegativeFloat = 60

    @model_validator(mode="before")
    @classmethod
    def _lines_may_be_in_the_same_rows(cls, given: Any) -> Any:
        lines = given.get("lines") if isinstance(given, dict) else None
        if not isinstance(lines, dict) or lines.keys() & {"table", "query", "topic", "files"}:
            return given
        shared = given.keys() & {"table", "query", "topic", "files", "exported_at", "deleted", "shipment"}
        return given | {"lines": {key: given[key] for key in shared} | lines}

    @property
    def selection(self) -> Selection:
        columns = self.mapped("shipment", "order", "location", "carrier", "tracking_number", "updated_at")
        return Selection("dispatches", f"{_SETTING}.dispatches", self, columns, (self.shipment,), is_state=False)

    def translate(self, row: Fields) -> Iterator[DispatchStarted]:
        record, names = row.record, (self.lines.sku, self.lines.quantity)
        lines = [
            Fields(record.model_copy(update={"fields": {n: v for n, v in zip(names, line, strict=True) if v}}))
            for line in json.loads(row.optional(LINES) or "[]")
        ]
        items = [(line.sku(self.lines.sku), line.whole_number(self.lines.quantity)) for line in lines]
        if not any(quantity for _, quantity in items) or any(quantity < 0 for _, quantity in items):
            raise Undeliverable(phrase("a dispatch with no units, or a negative quantity"))
        yield DispatchStarted(
            order_id=record.key,
            shipment_id=row.identifier(self.shipment),
            location_id=row.identifier(self.location) if self.location and row.optional(self.location) else None,
            lines=[ShippedItem(sku=sku, quantity=quantity) for sku, quantity in items if quantity],
            carrier=row.optional(self.carrier),
            tracking_number=row.optional(self.tracking_number),
            occurred_at=record.changed_at,
            posted_by=record.changed_at + timedelta(seconds=self.posting_lag_seconds),
        )


# The mappings whose rows each tell of something that happened to an order.
ParcelRows = Dispatches | Deliveries | FulfillmentEvents


class Unposted(Origin):
    """The WMS's queue of movements that its counts do not show yet."""

    moved_at: str

    @property
    def selection(self) -> Selection:
        return Selection("unposted", f"{_SETTING}.unposted", self, self.mapped("moved_at"), (), is_state=False)


class WmsSettings(SourceSettings):
    SYSTEM = "the WMS"
    SETTING = _SETTING

    source: Literal["query", "debezium", "folder"] = "query"
    time_zone: ZoneInfo
    order_id: Literal["andes", "oms"]
    stock: Stock
    dispatches: Dispatches | None = None
    deliveries: Deliveries | None = None
    events: FulfillmentEvents | None = None
    unposted: Unposted | None = None

    @model_validator(mode="before")
    @classmethod
    def _deliveries_are_in_its_time_zone(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("deliveries"), dict) and "time_zone" in given:
            return given | {"deliveries": {"time_zone": given["time_zone"]} | given["deliveries"]}
        return given

    @property
    def origins(self) -> Mapping[str, Stock | ParcelRows | DispatchLines | Unposted]:
        origins: dict[str, Stock | ParcelRows | DispatchLines | Unposted | None] = {
            "stock": self.stock,
            "dispatches": self.dispatches,
            "dispatches.lines": self.dispatches.lines if self.dispatches else None,
            "deliveries": self.deliveries,
            "events": self.events,
            "unposted": self.unposted,
        }
        return {key: origin for key, origin in origins.items() if origin}

    @property
    def minds_open_transactions(self) -> bool:
        """Even a read of the whole table must wait for open transactions.

        Reporting progress stops shipped units being subtracted from counts, and an open transaction may be shipping
        some.
        """
        return True

    @property
    def must_see_transactions(self) -> bool:
        if self.watch_transactions is None:
            return self.has_stamps and self.address.startswith("postgres")
        return self.watch_transactions

    def _faults(self) -> Iterator[Fault]:
        yield from super()._faults()
        if self.unposted and self.source != "query":
            yield "unposted", 'this needs source = "query"'
        if self.folder and not self.folder.export_seconds:
            yield "folder.export_seconds", "say how often the WMS exports, so that we know when its counts are too old"
